// The movement step against the server's own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import { Reader } from "../dist/codec/bytes.js";
import { IDLE, Physics, Terrain, step, wire } from "../dist/index.js";
import { BUILT } from "./rig.js";

const STEPS = 100_000;

test("100,000 seeded steps are bit-equal", () => {
  const lines = execFileSync(join(BUILT, "examples/trace"), [STEPS], { encoding: "utf8", maxBuffer: 1 << 26 })
    .trim()
    .split("\n");
  const [modes, pair] = [[0, 0, 0, 0], wire.array(wire.u16, 2)];
  let terrain, physics, body;
  for (const [number, line] of lines.entries()) {
    const [word, values] = line.split(" ");
    const reader = new Reader(Buffer.from(values, "hex"));
    if (word === "map") {
      [terrain, physics] = [new Terrain([32, 32], reader.u8()), Physics.read(reader)];
      terrain.insert([0, 0], reader.prefixed());
      terrain.barriers = [{ at: pair.read(reader), size: pair.read(reader), floor: reader.zigzag() }];
    } else if (word === "put") {
      body = wire.body.read(reader);
    } else {
      step(body, { ...IDLE, east: reader.i8(), south: reader.i8(), buttons: reader.u16() }, terrain, physics);
      assert.deepEqual(body, wire.body.read(reader), `line ${number + 1}`);
      modes[body.mode]++;
    }
  }
  assert.equal(
    modes.reduce((sum, count) => sum + count),
    STEPS,
  );
  assert.ok(
    modes.every((count) => count > STEPS / 50),
    `too few steps in some mode: ${modes}`,
  );
});
