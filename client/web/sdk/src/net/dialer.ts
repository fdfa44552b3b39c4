// The client's side of the handshake.

import { equalBytes } from "@noble/ciphers/utils.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes } from "@noble/hashes/utils.js";

import { Reader, Writer } from "../codec/bytes.js";
import { Close } from "../messages.js";
import { Flag, type Keys, deriveKeys } from "./keys.js";
import type { Token } from "./token.js";

const PROTOCOL_VERSION = 1;
const REPEAT_MS = 250;
const COOKIE_BYTES = 56;
const [HELLO, CHALLENGE, CONNECT, ACCEPT, REFUSE, RETRY] = [1, 2, 3, 4, 5, 6];

/** What a handshake settles. */
export interface Agreement {
  id: number;
  route: number;
  keys: Keys;
  rttMs: number;
}

export class Dialer {
  refusal?: Close;
  private challenged?: { cookie: Uint8Array; keys: Keys };
  private sentMs = -Infinity;

  /** `attempt` is eight bytes, fresh from the system's random source. */
  constructor(
    private readonly token: Token,
    private readonly attempt: Uint8Array,
    private readonly build: number,
  ) {}

  /** The current step, if it is due. */
  poll(nowMs: number): Uint8Array | undefined {
    if (nowMs < this.sentMs + REPEAT_MS) return undefined;
    this.sentMs = nowMs;
    const writer = new Writer()
      .u32(this.token.route << 24)
      .u8(0)
      .u8(Flag.HANDSHAKE)
      .bytes(this.attempt);
    writer.u16(PROTOCOL_VERSION).u32(this.build).u32(0);
    if (this.challenged) {
      writer.u8(CONNECT).bytes(this.challenged.cookie).prefixed(this.token.sealed);
      writer.bytes(hmac(sha256, this.challenged.keys.proof, writer.finish()));
    } else {
      writer.u8(HELLO).bytes(new Uint8Array(64));
    }
    return writer.u32(crc32c(writer.finish())).finish();
  }

  /** Make only one connection from what this returns: a second would repeat the first one's nonces. */
  receive(nowMs: number, datagram: Uint8Array): Agreement | undefined {
    const checked = datagram.subarray(0, -4);
    const reader = new Reader(checked);
    const [id, flags, attempt] = [reader.u32(), reader.u16() >> 8, reader.take(8)];
    const isIntact = crc32c(checked) === new Reader(datagram.subarray(-4)).u32();
    if (flags !== Flag.HANDSHAKE || !isIntact || !equalBytes(attempt, this.attempt)) return undefined;
    reader.take(2 + 4 + 4);
    const [step, held] = [reader.u8(), this.challenged];
    // The token may be spent on the cookie that we hold, so only the server's word on that one replaces it.
    if (held ? step === RETRY && equalBytes(reader.take(COOKIE_BYTES), held.cookie) : step === CHALLENGE) {
      const cookie = reader.take(COOKIE_BYTES);
      this.challenged = { cookie, keys: deriveKeys(this.token.secret, concatBytes(cookie, this.attempt)) };
      this.sentMs = -Infinity;
    } else if (step === REFUSE) {
      this.refusal = Close.read(reader);
    } else if (step === ACCEPT && held) {
      if (!equalBytes(checked.subarray(-32), hmac(sha256, held.keys.proof, checked.subarray(0, -32)))) return undefined;
      return { id: id & 0xffffff, route: id >>> 24, keys: held.keys, rttMs: Math.min(nowMs - this.sentMs, REPEAT_MS) };
    }
    return undefined;
  }
}

function crc32c(bytes: Uint8Array): number {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (0x82f63b78 & -(sum & 1));
  }
  return ~sum >>> 0;
}
