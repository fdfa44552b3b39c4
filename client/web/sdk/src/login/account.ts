// An account that has logged in. The shapes are those of the login protocol's JSON.

import { hexToBytes } from "@noble/hashes/utils.js";

import { call } from "./http.js";
import type { Portal } from "./portal.js";
import { type Challenge, credential, prove, verify } from "./srp.js";

export interface Profile {
  id: number;
  name: string | null;
  role: string;
  is_guest: boolean;
}

export interface Grant {
  session: string;
  account: Profile;
  guest_key?: string;
  server_proof?: string;
}

export interface CharacterSummary {
  id: number;
  name: string;
  created_s: number;
  /** A deleted character can be restored until then. */
  erase_at_s: number | null;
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

export class Account {
  /** @internal */
  constructor(
    readonly portal: Portal,
    private grant: Grant,
  ) {}

  get profile(): Profile {
    return this.grant.account;
  }

  /** For `Portal.continueSession`. It outlasts restarts of the server. */
  get session(): string {
    return this.grant.session;
  }

  /** A new guest's only way back in. */
  get guestKey(): string | undefined {
    return this.grant.guest_key;
  }

  async characters(): Promise<CharacterSummary[]> {
    return (await this.call<{ characters: CharacterSummary[] }>("GET", "/characters")).characters;
  }

  create(character: NewCharacter): Promise<CharacterSummary> {
    return this.call("POST", "/characters", character);
  }

  rename(character: number, name: string): Promise<CharacterSummary> {
    return this.call("PATCH", `/characters/${character}`, { name });
  }

  delete(character: number): Promise<CharacterSummary> {
    return this.call("DELETE", `/characters/${character}`);
  }

  restore(character: number): Promise<CharacterSummary> {
    return this.call("POST", `/characters/${character}/restore`);
  }

  /** A connect token. It ends the account's connection, if it has one. */
  async select(character: number): Promise<Uint8Array> {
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
    verify(grant.server_proof, serverProof);
    this.grant = grant;
  }

  async logOut(): Promise<void> {
    await this.call("DELETE", "/session");
  }

  private call<T>(method: string, route: string, body?: object): Promise<T> {
    return call(this.portal.url, method, route, body, this.session);
  }
}
