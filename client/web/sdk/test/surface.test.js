// What the package exports, held to its snapshot.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import * as throng from "../dist/index.js";

function* names(path, value, depth) {
  yield path;
  const members = value?.prototype ?? {};
  for (const name of Object.getOwnPropertyNames(members)) if (name !== "constructor") yield `${path}#${name}`;
  if (depth === 0 || !["object", "function"].includes(typeof value)) return;
  for (const [name, inner] of Object.entries(value)) yield* names(`${path}.${name}`, inner, depth - 1);
}

test("the exports are those of surface.txt; THRONG_UPDATE_DOCS=1 rewrites that", () => {
  const file = new URL("surface.txt", import.meta.url);
  const now = Object.entries(throng).flatMap(([name, value]) => [...names(name, value, 1)]);
  if (process.env.THRONG_UPDATE_DOCS) writeFileSync(file, `${now.sort().join("\n")}\n`);
  assert.deepEqual(now.sort(), readFileSync(file, "utf8").trimEnd().split("\n"));
});
