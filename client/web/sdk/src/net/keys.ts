// A connection's keys, and the seal of its datagrams.

import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes } from "@noble/hashes/utils.js";

import { utf8 } from "../codec/bytes.js";

export const HEADER_BYTES = 14;
export const Flag = { SEALED: 0x03, PHASE: 0x04, FRAGMENT: 0x08, ACKS: 0x20, HANDSHAKE: 0x40 } as const;

export interface Keys {
  client: Uint8Array;
  server: Uint8Array;
  proof: Uint8Array;
}

export function deriveKeys(secret: Uint8Array, salt: Uint8Array): Keys {
  const derive = (label: string) => hkdf(sha256, secret, salt, utf8(`throng ${label}`), 32);
  return { client: derive("client to server"), server: derive("server to client"), proof: derive("proof") };
}

export const nextKey = (key: Uint8Array): Uint8Array => hkdf(sha256, key, undefined, utf8("throng next key"), 32);

function cipher(key: Uint8Array, header: Uint8Array) {
  return chacha20poly1305(key, concatBytes(header.subarray(0, 4), header.subarray(6)), header);
}

export function seal(key: Uint8Array, header: Uint8Array, payload: Uint8Array): Uint8Array {
  return concatBytes(header, cipher(key, header).encrypt(payload));
}

/** Follows the server's key as it rotates. */
export class Opener {
  private previous?: Uint8Array;
  private next: Uint8Array;
  private phase = 0;
  /** The sequence that began this phase. */
  private since = 0;

  constructor(private current: Uint8Array) {
    this.next = nextKey(current);
  }

  /** The payload, unless the tag is wrong. */
  open(datagram: Uint8Array, sequence: number): Uint8Array | undefined {
    const phase = datagram[5] & Flag.PHASE;
    const key = phase === this.phase ? this.current : sequence < this.since ? this.previous : this.next;
    try {
      const payload = key && cipher(key, datagram.subarray(0, HEADER_BYTES)).decrypt(datagram.subarray(HEADER_BYTES));
      if (key === this.next) {
        [this.previous, this.current, this.next] = [this.current, key, nextKey(key)];
        [this.phase, this.since] = [phase, sequence];
      }
      return payload;
    } catch {
      return undefined;
    }
  }
}
