// The right to open one connection.

import { DecodeError, Reader } from "../codec/bytes.js";

export interface Token {
  route: number;
  secret: Uint8Array;
  sealed: Uint8Array;
}

/** It skips the server's UDP addresses, which a WebSocket has no use for. */
export function readToken(bytes: Uint8Array): Token {
  const reader = new Reader(bytes);
  if (reader.u8() !== 1) throw new DecodeError("the connect token is of an unknown version; update the SDK");
  reader.text();
  return { route: reader.u8(), secret: reader.take(32), sealed: reader.prefixed() };
}
