// Passwords: SRP-6a on a password that has been stretched with Argon2id. The password never leaves the client.

import { argon2idAsync } from "@noble/hashes/argon2.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, randomBytes } from "@noble/hashes/utils.js";

import { utf8 } from "../codec/bytes.js";
import { LoginError } from "./http.js";

const SCHEME = 1;

/** The 2048-bit group of RFC 5054. */
const N = BigInt(
  "0xac6bdb41324a9a9bf166de5e1389582faf72b6651987ee07fc3192943db56050a37329cbb4a099ed8193e0757767a13dd52312ab" +
    "4b03310dcd7f48a9da04fd50e8083969edb767b0cf6095179a163ab3661a05fbd5faaae82918a9962f0b93b855f97993ec975eea" +
    "a80d740adbf4ff747359d041d5c33ea71d281e446b14773bca97b43a23fb801676bd207a436c6481f1d2b9078717461a5b9d32e6" +
    "88f87748544523b524b0d57d5ea77a2775d2ecfa032cfbdbf52fb3786160279004e57ae6af874e7303ce53299ccc041c7bc308d8" +
    "2a5698f3a8d0c38271ae35f8e9dbfbb694b5c803d89f7ae435de236d525f54759b65e372fcd68ef20fa7111f9e4aff73",
);
const G = 2n;

export interface Challenge {
  challenge: string;
  scheme: number;
  salt: string;
  serverPublic: string;
}

const hash = (...parts: Uint8Array[]) => sha256(concatBytes(...parts));
const numberOf = (bytes: Uint8Array) => BigInt(`0x0${bytesToHex(bytes)}`);
const padded = (number: bigint) => hexToBytes(number.toString(16).padStart(512, "0"));
const bytesOf = (number: bigint) => padded(number).slice(-Math.ceil(number.toString(16).length / 2));

function power(base: bigint, exponent: bigint): bigint {
  let result = 1n;
  for (; exponent > 0n; exponent >>= 1n, base = (base * base) % N) if (exponent & 1n) result = (result * base) % N;
  return result;
}

export function stretch(password: string, salt: Uint8Array): Promise<Uint8Array> {
  return argon2idAsync(utf8(password.normalize("NFKC")), salt, { m: 65536, t: 3, p: 4, dkLen: 32, asyncTick: 50 });
}

async function exponentOf(password: string, salt: Uint8Array): Promise<bigint> {
  return numberOf(hash(salt, hash(utf8(":"), await stretch(password, salt))));
}

/** What the server stores in place of a password. */
export async function credential(password: string, salt: Uint8Array = randomBytes(16)) {
  const verifier = power(G, await exponentOf(password, salt));
  return { scheme: SCHEME, salt: bytesToHex(salt), verifier: bytesToHex(bytesOf(verifier)) };
}

/** The answer to a challenge, and the proof that a server which knows the password gives in return. */
export async function prove(
  { challenge, scheme, ...offer }: Challenge,
  password: string,
  secret: Uint8Array = randomBytes(32),
) {
  const [salt, a, B] = [hexToBytes(offer.salt), numberOf(secret), numberOf(hexToBytes(offer.serverPublic))];
  if (scheme !== SCHEME || B === 0n || B >= N)
    throw new LoginError("impostor", "the server's challenge cannot be used; update the game");
  const [x, A, k] = [await exponentOf(password, salt), power(G, a), numberOf(hash(bytesOf(N), padded(G)))];
  const u = numberOf(hash(padded(A), padded(B)));
  const key = hash(bytesOf(power((B + N - ((k * power(G, x)) % N)) % N, a + u * x)));
  const group = hash(bytesOf(N)).map((byte, at) => byte ^ hash(padded(G))[at]);
  const clientProof = hash(group, hash(), salt, bytesOf(A), bytesOf(B), key);
  return {
    proof: { challenge, client_public: bytesToHex(bytesOf(A)), client_proof: bytesToHex(clientProof) },
    serverProof: bytesToHex(hash(bytesOf(A), clientProof, key)),
  };
}

export function verify(given: string | undefined, expected: string): void {
  if (given !== expected)
    throw new LoginError("impostor", "the server does not know this account's password; check the address");
}
