// The golden vectors, read from the pages that publish them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { IDLE, encodeInputs } from "../dist/codec/inputs.js";
import { readSnapshot } from "../dist/codec/snapshot.js";
import * as throng from "../dist/index.js";
import { credential, prove, stretch } from "../dist/login/srp.js";
import { Connection } from "../dist/net/connection.js";
import { Dialer } from "../dist/net/dialer.js";
import { nextKey } from "../dist/net/keys.js";
import { readToken } from "../dist/net/token.js";
import { ROOT } from "./rig.js";

const { wire, keyOf } = throng;
const pages = ["protocol", "protocol-game", "login"]
  .map((name) => readFileSync(join(ROOT, `docs/reference/${name}.md`), "utf8"))
  .join("");
const golden = Object.fromEntries(
  [...pages.matchAll(/^(\w+) =([\s0-9a-f]+);/gm)].map(([, name, text]) => [name, text.replace(/\s/g, "")]),
);
const bytes = (text) => Uint8Array.from(Buffer.from(text, "hex"));
const hex = (source) => Buffer.from(source).toString("hex");
const counting = (from, length) => Uint8Array.from({ length }, (_, at) => from + at);

/** Reads a vector's messages, and checks that they are written as they came. */
function messages(name, type) {
  const all = [...wire.envelopes(bytes(golden[name]))].map(([, body]) => wire.decode(type, body));
  assert.equal(all.map((it) => hex(wire.envelop(type.tag, wire.encode(type, it)))).join(""), golden[name]);
  return all;
}

test("the handshake, its keys and the first datagrams", () => {
  const dialer = new Dialer(readToken(bytes(golden.token)), bytes("8877665544332211"), 0);
  assert.equal(hex(dialer.poll(0)), golden.hello);
  dialer.receive(0, bytes(golden.challenge));
  assert.equal(hex(dialer.poll(0)), golden.connect);
  const agreement = dialer.receive(0, bytes(golden.accept));
  const { client, server, proof } = agreement.keys;
  assert.deepEqual([client, server, proof, nextKey(client)].map(hex), [
    golden.client_key,
    golden.server_key,
    golden.proof_key,
    golden.next_client_key,
  ]);
  const connection = new Connection(0, agreement);
  connection.send(throng.Channel.ORDERED, Buffer.from("hi"));
  assert.deepEqual(connection.flush(0).map(hex), [golden.client_datagram]);
  assert.ok(connection.hasUnacknowledged);
  connection.receive(20, bytes(golden.server_datagram));
  assert.ok(!connection.hasUnacknowledged && !connection.closed);
});

test("inputs and a snapshot", () => {
  const east = { ...IDLE, east: 127 };
  assert.equal(hex(encodeInputs({ newest: 8, earlier: 3 }, 300, [east, east, { ...east, buttons: 1 }])), golden.inputs);
  const [[, body]] = wire.envelopes(bytes(golden.snapshot));
  const { own, updates } = readSnapshot(body);
  assert.deepEqual([own.number, own.visit, own.tick, own.body.position], [9, 255, 1000n, [40960, 81920, 0]]);
  const [leave, entry, move] = updates;
  assert.deepEqual(
    [leave.slot, leave.isLeave, entry.slot, entry.enter, hex(entry.fields[0][1])],
    [7, true, 300, 129n, "0200"],
  );
  assert.deepEqual(entry.changed, { x: 15, y: 20, z: 0.5, vx: 0, vy: -5, vz: 0, yaw: -Math.PI / 2, pitch: 0, mode: 0 });
  assert.deepEqual([move.slot, move.ageTicks, move.changed], [5, 1, { x: 15, y: 20 }]);
});

test("the generated messages", () => {
  const holds = (name, type, wanted) => {
    const [message] = messages(name, type);
    assert.deepEqual(message, { ...message, ...wanted });
    return message;
  };
  const [fireball, wolf] = [keyOf("fireball"), keyOf("wolf")];
  holds("welcome", throng.Welcome, { entity: 64n, map: "field", mapCells: [256, 64], visit: 255 });
  assert.deepEqual(
    messages("names", throng.Name).map(({ name }) => name),
    [
      { number: 0, text: "wolf" },
      { number: 0, text: undefined },
    ],
  );
  const give = wire.decode(throng.Give, holds("give", throng.Request, { tag: throng.Give.tag }).body);
  assert.deepEqual(give, { fromAccount: false, to: "Bo", currency: "gold", amount: 30n, items: [5n] });
  assert.equal(holds("holdings", throng.Holdings, { transaction: 77n, by: "Ada", reason: "gift" }).items[0].id, 5n);
  holds("outcome", throng.Outcome, { transaction: 77n, refusal: undefined });
  holds("cast", throng.Cast, { spell: fireball, target: undefined, point: [61440, 81920, 2048], seenTick: 1000n });
  holds("denied", throng.Denied, { subject: fireball, reason: throng.Denial.OUT_OF_RANGE });
  holds("hit", throng.Hit, {
    source: 64n,
    target: 129n,
    amount: 150,
    damageKind: keyOf("fire"),
    isCritical: true,
    isFatal: true,
  });
  holds("sheet", throng.Sheet, {
    level: 2,
    nextLevel: 115n,
    attributes: [{ key: keyOf("strength"), value: 12 }],
    stats: [150_500_000n],
  });
  holds("conditions", throng.Conditions, {
    conditions: [{ condition: keyOf("burning"), stacks: 2, absorbs: 0, remainingMs: 3000 }],
  });
  holds("template", throng.Template, {
    version: 7n,
    shelf: throng.Shelf.CREATURES,
    key: wolf,
    name: "Wolf",
    details: "{}",
  });
  assert.deepEqual(wire.decode(throng.Status, bytes(golden.status)), {
    faction: keyOf("wild"),
    health: 255,
    level: 3,
    team: 0,
    flags: throng.StatusBits.FIGHTING,
  });
});

test("the walk and the swim", () => {
  const rows = [...pages.matchAll(/^\| (\d+) \| (\[.*\]) \| (\[.*\]) \| (\d) \|$/gm)].map((row) =>
    row.slice(1).map((cell) => JSON.parse(cell)),
  );
  const run = (floors, water, start, expected, act) => {
    const terrain = new throng.Terrain([floors.length, 40], 12);
    const plane = (row) =>
      Int16Array.from(
        { length: 1024 },
        (_, at) => (32 * row + (at >> 5) < 40 ? floors[at % 32] : undefined) ?? throng.BLOCKED,
      );
    for (const row of [0, 1]) terrain.insert([0, row], new Uint8Array(plane(row).buffer));
    const { physics } = messages("welcome", throng.Welcome)[0];
    const body = {
      position: [2048, 2048, 0],
      velocity: [0, 0, 0],
      mode: 0,
      speed: 341,
      gait: 0,
      push: [0, 0],
      pushTicks: 0,
      ...start,
    };
    const states = Array.from({ length: 200 }, (_, done) => {
      throng.step(body, { ...IDLE, east: 100, ...act(done + 1, body) }, terrain, { ...physics, water });
      return [done + 1, body.position, body.velocity, body.mode];
    });
    assert.deepEqual(
      expected.map(([tick]) => states[tick - 1]),
      expected,
    );
  };
  assert.equal(rows.length, 11);
  run([0, 8, 40, throng.BLOCKED], -(2 ** 31), {}, rows.slice(0, 4), () => ({ south: 90, buttons: 1 }));
  run([0, -96, -96, -96, 0], 0, { push: [3000, 300], pushTicks: 3 }, rows.slice(4), (tick, body) => {
    body.gait = tick > 160 && tick <= 190 ? throng.Gait.FLIES : 0;
    return { south: 20, buttons: tick > 80 ? 1 : tick > 40 ? 2 : 0 };
  });
});

test("a password", async () => {
  const [password, salt] = ["cafe\u0301 horse", counting(0, 16)];
  assert.equal(hex(await stretch(password, salt)), golden.P);
  assert.equal((await credential(password, salt)).verifier, golden.v);
  const challenge = { challenge: "", scheme: 1, salt: hex(salt), serverPublic: golden.B };
  const { proof, serverProof } = await prove(challenge, password, counting(32, 32));
  assert.deepEqual([proof.client_public, proof.client_proof, serverProof], [golden.A, golden.M1, golden.M2]);
  await assert.rejects(prove({ ...challenge, serverPublic: golden.N }, password), { code: "impostor" });
});
