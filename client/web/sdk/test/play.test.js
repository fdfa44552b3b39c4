// The SDK against the real server.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import * as throng from "../dist/index.js";
import { Server, eventually } from "./rig.js";

let server, portal;

before(async () => {
  server = await Server.start("guests = true\nshards = 2");
  portal = new throng.Portal(server.url);
});
after(() => server.stop());

async function play(t, account, name) {
  const client = await throng.Client.play(account, (await account.create({ name })).id);
  t.after(() => client.close());
  await eventually(() => client.me);
  return client;
}

const gold = (client) => client.character.balances.get("gold");
const gift = (to, amount) => ({ fromAccount: false, to, currency: "gold", amount, items: [] });

test("a password lets in, and a wrong one does not", async () => {
  const { profile } = await portal.register("ada", "correct horse");
  await assert.rejects(portal.logIn("ada", "wrong horse"), { code: "wrong_password", isFinal: true });
  const account = await portal.logIn("ada", "correct horse");
  assert.deepEqual((await portal.continueSession(account.session)).profile, profile);
});

test("a walk across a border is seen by another", async (t) => {
  const [walker, watcher] = [
    await play(t, await portal.registerGuest(), "Walker"),
    await play(t, await portal.registerGuest(), "Watcher"),
  ];
  walker.send(throng.BordersRequest, {});
  const { regions } = await eventually(() => walker.latest(throng.Borders));
  const { min, max } = regions.find(({ shard }) => shard !== walker.stats.shard);
  // The town square is the middle of the map, and a road leads from it to the middle of either half.
  const heading = Math.atan2(...[1, 0].map((axis) => (min[axis] + max[axis]) / 2 - 128 * throng.UNITS_PER_METRE));
  const first = walker.stats.shard;
  walker.update(throng.walking(heading));
  await eventually(() => walker.stats.shard !== first);
  walker.update(throng.IDLE);
  await eventually(() => Math.abs(watcher.entities.get(walker.me.id).pose.x - walker.me.pose.x) < 0.02);
  assert.equal(await eventually(() => watcher.nameOf(walker.me.id)), "Walker");
  assert.deepEqual([regions.length, walker.stats.badMessages], [2, 0]);
});

test("a request is refused with its reason, and one that a crash interrupts takes place once", async (t) => {
  const [giver, taker] = [
    await play(t, await portal.registerGuest(), "Giver"),
    await play(t, await portal.registerGuest(), "Taker"),
  ];
  const [had, events] = [gold(giver), []];
  await assert.rejects(giver.request(throng.Give, gift("Taker", had + 1n)), {
    name: "Refused",
    refusal: throng.Refusal.NOT_ENOUGH,
  });
  for (const name of ["interrupted", "joined", "closed"]) giver.on(name, () => events.push(name));
  const gifts = Array.from({ length: 20 }, () => giver.request(throng.Give, gift("Taker", 1n)));
  giver.update();
  await server.crash();
  gifts.push(giver.request(throng.Give, gift("Taker", 1n)));
  await server.serve();
  assert.equal(new Set(await Promise.all(gifts)).size, 21);
  await eventually(() => giver.me && gold(taker) === had + 21n);
  assert.deepEqual([gold(giver), events], [had - 21n, ["interrupted", "joined"]]);
});

test("the wrong kind of message is refused, and so is a command that nothing takes", async (t) => {
  const account = await portal.registerGuest();
  const client = await play(t, account, "Muddler");
  const line = { room: throng.Room.NEARBY, to: "", text: "/tell Ada secret" };
  assert.throws(() => client.send(throng.Say, line), TypeError);
  assert.throws(() => client.on(throng.Say, () => {}), TypeError);
  await assert.rejects(client.request(throng.BordersRequest, {}), TypeError);
  await assert.rejects(client.request(throng.Say, line), { refusal: throng.Refusal.NO_SUCH_COMMAND });
  const [{ id, eraseAtS }] = await account.characters();
  assert.deepEqual([id, eraseAtS, account.profile.isGuest], [client.character.id, null, true]);
});

test("a second login ends the first for good", async (t) => {
  const account = await portal.registerGuest();
  const client = await play(t, account, "Twin");
  await portal.logInAsGuest(account.guestKey);
  assert.equal((await eventually(() => client.closed)).reason, throng.CloseReason.REPLACED);
  await assert.rejects(client.request(throng.ListMail, { after: new Uint8Array() }), throng.Unanswered);
});

test("over UDP that loses, repeats and reorders, large messages arrive whole, once and in order", async (t) => {
  const session = new throng.Session(Buffer.from(server.run("token").trim(), "hex"));
  const [host, port] = JSON.parse(readFileSync(join(server.folder, "throng-data/node.json"))).local_addr.split(":");
  const [socket, pongs] = [createSocket("udp4"), []];
  const unreliably = (pass) => {
    let [count, held] = [0, []];
    return (datagram) => {
      if (++count % 5 === 0) held.push(datagram, datagram);
      else if (count % 7 !== 0) [datagram, ...held.splice(0)].forEach(pass);
    };
  };
  const send = unreliably((datagram) => socket.send(datagram, port, host));
  socket.on(
    "message",
    unreliably((datagram) => session.receive(performance.now(), datagram)),
  );
  const timer = setInterval(() => session.advance(performance.now(), throng.IDLE).forEach(send), 10);
  t.after(() => [clearInterval(timer), socket.close()]);
  session.on(throng.Pong, ({ payload }) => pongs.push(payload));
  await eventually(() => session.me);
  // The first kind compresses, and the second does not.
  const pings = [1, 600, 1116, 1119, 5000, 40_000].flatMap((length) => [
    Uint8Array.from({ length }, (_, at) => at % 11),
    Uint8Array.from({ length }, (_, at) => Math.sin(at) * 1e9),
  ]);
  for (const payload of pings) assert.ok(session.send(throng.Ping, { payload }));
  await eventually(() => pongs.length >= pings.length);
  assert.deepEqual(pongs, pings);
});
