// Reads a compressed message. A client never compresses, so there is no other half.

import { DecodeError, Reader } from "./bytes.js";

export const MAX_MESSAGE_BYTES = 1 << 20;

/** Takes the size, and then one LZ4 block that must give exactly that. */
export function decompress(source: Uint8Array): Uint8Array {
  const reader = new Reader(source);
  const out = new Uint8Array(reader.varint(MAX_MESSAGE_BYTES));
  let at = 0;
  const lengthFrom = (nibble: number, least: number): number => {
    let length = least + nibble;
    for (let more = nibble === 15 ? 255 : 0; more === 255; length += more) more = reader.u8();
    if (at + length > out.length) throw new DecodeError("a compressed message is longer than it says");
    return length;
  };
  for (;;) {
    const token = reader.u8();
    const literals = reader.take(lengthFrom(token >> 4, 0));
    out.set(literals, at);
    at += literals.length;
    if (reader.isEmpty) break;
    const offset = reader.u16();
    if (offset === 0 || offset > at) throw new DecodeError("a compressed message refers to nothing");
    for (const end = at + lengthFrom(token & 15, 4); at < end; at++) out[at] = out[at - offset];
  }
  if (at !== out.length) throw new DecodeError("a compressed message is shorter than it says");
  return out;
}
