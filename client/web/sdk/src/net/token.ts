// The right to open one connection.

import { DecodeError, Reader } from "../codec/bytes.js";

export interface Token {
  /** The first of the server's UDP addresses, which tells a cluster's gateway where to lead. */
  server: string;
  route: number;
  secret: Uint8Array;
  sealed: Uint8Array;
}

export function readToken(bytes: Uint8Array): Token {
  const reader = new Reader(bytes);
  if (reader.u8() !== 1) throw new DecodeError("the connect token is of an unknown version; update the SDK");
  return { server: reader.text(), route: reader.u8(), secret: reader.take(32), sealed: reader.prefixed() };
}
