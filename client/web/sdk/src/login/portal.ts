// The ways into an account. Each ends the account's earlier session, and fails with a `LoginError`.

import { Account, type Grant, type Profile } from "./account.js";
import { call } from "./http.js";
import { type Challenge, credential, prove, verify } from "./srp.js";

export interface Realm {
  /** Its number in its cluster. */
  id: number;
  /** Where its routes and its browser client are on this host: empty, or like `/realms/1`. */
  path: string;
  name: string;
  players: number;
  queued: number;
  capacity: number;
  load: string;
  registrationOpen: boolean;
  guestsAllowed: boolean;
}

export interface Choice {
  id: string;
  name: string;
  description: string;
  icon: string;
  model: string;
}

/** What a new character can choose from. */
export interface Creation {
  classes: Choice[];
  races: (Choice & { classes: string[]; starts: Choice[] })[];
  /** `slot` is the byte of a `Look`'s appearance that has the option's place. */
  features: (Choice & { slot: number; options: string[] })[];
}

/** A server's player address. */
export class Portal {
  readonly url: string;

  /** Takes a URL such as `https://play.example.com`. */
  constructor(url: string) {
    if (!/^https?:\/\/[^?#]+$/.test(url))
      throw new TypeError(`${JSON.stringify(url)} is not a URL; write it like https://play.example.com`);
    this.url = url.replace(/\/+$/, "");
  }

  get gatewayUrl(): string {
    return `${this.url.replace("http", "ws")}/api/v1/gateway`;
  }

  /** Where the file is that a template's `icon` or `model` names. */
  assetUrl(path: string): string {
    return `${this.url}/world/${path.split("/").map(encodeURIComponent).join("/")}`;
  }

  async realms(): Promise<Realm[]> {
    return (await call<{ realms: Realm[] }>(this.url, "GET", "/realms")).realms;
  }

  /** The portal of one of those. Each realm has accounts of its own. */
  enterRealm(realm: Realm): Portal {
    return new Portal(this.url.replace(/\/realms\/\d+$/, "") + realm.path);
  }

  creation(language = ""): Promise<Creation> {
    return call(this.url, "GET", `/creation?language=${encodeURIComponent(language)}`);
  }

  /** The server cannot judge a password that it never sees, so that is up to the game. */
  async register(name: string, password: string): Promise<Account> {
    return this.#enter("/accounts", { name, credential: await credential(password) });
  }

  /** It also checks that the server knows the account. */
  async logIn(name: string, password: string): Promise<Account> {
    const { proof, serverProof } = await prove(
      await call<Challenge>(this.url, "POST", "/challenges", { name }),
      password,
    );
    const grant = await call<Grant>(this.url, "POST", "/sessions/password", proof);
    verify(grant.serverProof, serverProof);
    return new Account(this, grant);
  }

  /** Store the account's `guestKey`. */
  registerGuest(): Promise<Account> {
    return this.#enter("/guests");
  }

  logInAsGuest(guestKey: string): Promise<Account> {
    return this.#enter("/sessions/guest", { guest_key: guestKey });
  }

  /** With a ticket from the studio's back end. */
  logInWithTicket(ticket: string): Promise<Account> {
    return this.#enter("/sessions/ticket", { ticket });
  }

  /** With the one-time code from an operator. */
  async resetPassword(code: string, password: string): Promise<Account> {
    return this.#enter("/sessions/reset", { code: code.trim(), credential: await credential(password) });
  }

  /** Takes up an account's `session`, and does not end it. */
  async continueSession(session: string): Promise<Account> {
    return new Account(this, {
      session,
      account: await call<Profile>(this.url, "GET", "/account", undefined, session),
    });
  }

  async #enter(route: string, body?: object): Promise<Account> {
    return new Account(this, await call(this.url, "POST", route, body));
  }
}
