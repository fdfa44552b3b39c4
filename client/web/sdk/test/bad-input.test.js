// Wrong values from the game, and wrong bytes from the network.

import assert from "node:assert/strict";
import { test } from "node:test";

import { decompress } from "../dist/codec/lz4.js";
import { readSnapshot } from "../dist/codec/snapshot.js";
import * as throng from "../dist/index.js";

const { wire } = throng;

test("a value that a field cannot hold is refused by name", () => {
  const wrong = (fields, message) =>
    assert.throws(() => wire.encode(throng.Sell, { lot: { item: 1n, count: 1, ...fields } }), {
      name: "RangeError",
      message,
    });
  for (const count of [-1, 0.5, NaN, 2 ** 32, "1", undefined]) wrong({ count }, /^lot: count: /);
  for (const item of [1, -1n, 2n ** 64n]) wrong({ item }, /^lot: item: .* bigint/);
});

test("any bytes are read, or refused with a DecodeError", () => {
  const types = Object.values(throng).filter((it) => it.read);
  const readers = [
    decompress,
    readSnapshot,
    ...types.map((type) => (bytes) => wire.encode(type, wire.decode(type, bytes))),
  ];
  let [state, read, refused] = [1, 0, 0];
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 24;
  for (let round = 0; round < 300; round++) {
    const bytes = Uint8Array.from({ length: next() }, () => next() >> (round % 8));
    for (const reader of readers) {
      try {
        reader(bytes);
        read++;
      } catch (error) {
        assert.ok(error instanceof throng.DecodeError, error);
        refused++;
      }
    }
  }
  assert.ok(types.length > 200 && read > 10_000 && refused > 10_000, `${[types.length, read, refused]}`);
});
