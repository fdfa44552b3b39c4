// An account that has logged in.

import { hexToBytes } from "@noble/hashes/utils.js";

import { call } from "./http.js";
import type { Portal } from "./portal.js";
import { type Challenge, credential, prove, verify } from "./srp.js";

export interface Profile {
  id: bigint;
  name: string | null;
  role: string;
  isGuest: boolean;
}

export interface Grant {
  session: string;
  account: Profile;
  guestKey?: string;
  serverProof?: string;
}

export interface CharacterSummary {
  id: bigint;
  name: string;
  createdS: number;
  /** A deleted character can be restored until then. */
  eraseAtS: number | null;
  class: string | null;
  race: string | null;
  level: number;
  appearance: Record<string, string>;
}

/** The choices are ids of `Portal.creation`. The world chooses what is left out. */
export interface NewCharacter {
  name: string;
  class?: string;
  race?: string;
  start?: string;
  appearance?: Record<string, string>;
}

/** JSON has only numbers, and the game's messages have the same ids as `bigint`. */
const withId = <T extends { id: bigint }>(record: T): T => ({ ...record, id: BigInt(record.id) });

export class Account {
  /** @internal */
  constructor(
    readonly portal: Portal,
    private grant: Grant,
  ) {}

  get profile(): Profile {
    return withId(this.grant.account);
  }

  /** For `Portal.continueSession`. It outlasts restarts of the server. */
  get session(): string {
    return this.grant.session;
  }

  /** A new guest's only way back in. */
  get guestKey(): string | undefined {
    return this.grant.guestKey;
  }

  async characters(): Promise<CharacterSummary[]> {
    return (await this.call<{ characters: CharacterSummary[] }>("GET", "/characters")).characters.map(withId);
  }

  create(character: NewCharacter): Promise<CharacterSummary> {
    return this.call<CharacterSummary>("POST", "/characters", character).then(withId);
  }

  rename(character: bigint, name: string): Promise<CharacterSummary> {
    return this.call<CharacterSummary>("PATCH", `/characters/${character}`, { name }).then(withId);
  }

  delete(character: bigint): Promise<CharacterSummary> {
    return this.call<CharacterSummary>("DELETE", `/characters/${character}`).then(withId);
  }

  restore(character: bigint): Promise<CharacterSummary> {
    return this.call<CharacterSummary>("POST", `/characters/${character}/restore`).then(withId);
  }

  /** A connect token. It ends the account's connection, if it has one. */
  async select(character: bigint): Promise<Uint8Array> {
    return hexToBytes((await this.call<{ token: string }>("POST", `/characters/${character}/select`)).token);
  }

  /** Gives a guest's account a name and a password. */
  async takeName(name: string, password: string): Promise<void> {
    this.grant = await this.call("POST", "/account/name", { name, credential: await credential(password) });
  }

  async changePassword(old: string, password: string): Promise<void> {
    const replacement = await credential(password);
    const { proof, serverProof } = await prove(
      await this.call<Challenge>("POST", "/challenges", { name: this.profile.name }),
      old,
    );
    const grant = await this.call<Grant>("POST", "/account/password", { proof, credential: replacement });
    verify(grant.serverProof, serverProof);
    this.grant = grant;
  }

  async logOut(): Promise<void> {
    await this.call("DELETE", "/session");
  }

  private call<T>(method: string, route: string, body?: object): Promise<T> {
    return call(this.portal.url, method, route, body, this.session);
  }
}
