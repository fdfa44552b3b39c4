// Two players in Chromium, against the real server and the client that is built into it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { Server, eventually } from "../sdk/test/rig.js";
import { Player, launch } from "./player.js";

const HOSTILE = `<img src=x onerror="console.error('ran')"> & <b>bold</b>`;

/** Prey on the town square, which needs a zone that is not safe. Its model is a glTF file. */
const ADDITIONS = `
[zones.yard]
map = "vale"
at = [119, 128]
size = [5, 5]
[creatures.rat]
name = "Giant rat"
model = "models/person.gltf"
wanders = false
stats = { health = 30 }
attack = "bite"
loot = "rat"
corpse_s = 600
[loot.rat]
gold = [7, 7]
rows = [{ item = "wolf_fang", count = [2, 2] }]
[spawns.rat]
map = "vale"
creature = "rat"
at = [121, 130]
`;

let server, browser, ada, bo;
const both = (act) => Promise.all([ada, bo].map(act));

before(async () => {
  server = await Server.start(
    "guests = true\nshards = 2\nview_m = 400\nstarting_gold = 2000\ntimeout_s = 60",
    ADDITIONS,
  );
  server.spawn("bots", "--players", "1", "--seconds", "3600");
  browser = await launch();
  [ada, bo] = [await Player.open(browser, server.url), await Player.open(browser, server.url)];
});
after(async () => {
  await browser?.close();
  await server?.stop();
});

/** Each step builds on those before, so none runs after one has failed. */
let hasFailed = false;
function step(name, run) {
  test(name, async (t) => {
    if (hasFailed) return t.skip();
    try {
      await run();
      assert.deepEqual(await both(({ faults }) => faults), [[], []]);
    } catch (error) {
      hasFailed = true;
      throw new Error(
        (
          await both(async ({ page, faults }) =>
            [(await page.innerText("body")).replace(/.*, level .*|\s+/g, " "), ...faults].join("\n"),
          )
        ).join("\n----\n"),
        { cause: error },
      );
    }
  });
}

step("two players register and enter the world", () =>
  both(async (player, place) => {
    await player.fill({ "Account name": ["ada", "bob"][place], Password: "correct horse" });
    await player.click("Register");
    await player.create(["Ada", "Bo"][place], "Warrior");
    await player.has("Healing potion 3", "2,000");
  }),
);

step("they see each other move, and a bot that comes over UDP", async () => {
  for (const [mover, watcher, name] of [
    [ada, bo, "Ada"],
    [bo, ada, "Bo"],
  ]) {
    const [, before] = await eventually(() => watcher.placeOf(name));
    await mover.page.keyboard.down("s");
    await eventually(async () => (await watcher.placeOf(name))[1] < before - 1);
    await mover.page.keyboard.up("s");
    await eventually(async () => `${await watcher.placeOf(name)}` === `${await mover.placeOf(name)}`);
    const bot = await eventually(() => watcher.placeOf("player"));
    await eventually(async () => `${await watcher.placeOf("player")}` !== `${bot}`);
  }
});

step("they chat, and text stays text", async () => {
  await ada.say(HOSTILE);
  await bo.sees(`Ada: ${HOSTILE}`, "Chat");
  await bo.say("/w Ada psst");
  await ada.sees("[whisper] Bo: psst", "Chat");
  assert.equal(await bo.part("Chat").locator("img").count(), 0);
});

step("one kills and loots", async () => {
  await ada.approach("Giant rat");
  await ada.sees("Dead", "Target");
  await ada.press("f");
  await ada.click("Take all");
  await ada.has("Healing potion 3", "Wolf fang 2", "2,007");
});

step("they trade", async () => {
  await ada.target("Bo");
  await ada.click("Trade");
  await bo.click("Accept");
  await both((it) => it.part("Trade").waitFor());
  await ada.click("Wolf fang", "Bags");
  await bo.sees("Wolf fang", "Trade");
  await bo.fill({ Gold: "25" });
  await bo.click("Offer gold");
  await ada.sees("25", "Trade");
  await both((it) => it.click("Confirm"));
  await ada.has("Healing potion 3", "2,032");
  await bo.has("Healing potion 3", "Wolf fang 2", "1,975");
});

step("a reload keeps it all, and what the console has set", async () => {
  await ada.press("`");
  for (const line of ["set fov 500", "set overlay on"]) {
    await ada.fill({ Command: line });
    await ada.press("Enter");
  }
  await ada.sees("Use 30 to 100", "Console");
  await ada.press("`");
  const place = await ada.placeOf("Ada");
  await both(({ page }) => page.reload());
  await both((it) => it.part("You").waitFor());
  await ada.has("Healing potion 3", "2,032");
  await bo.has("Healing potion 3", "Wolf fang 2", "1,975");
  await ada.sees(/^[01] of 2$/, "Overlay");
  assert.deepEqual(await ada.placeOf("Ada"), place);
});

step("a vendor, crafting and equipment", async () => {
  await bo.approach("Pell");
  await bo.click("Show me your wares");
  await bo.click("Buy", bo.row("Leather cap"));
  await bo.sees("You receive Leather cap");
  await bo.press("Escape");
  await bo.press("b");
  await bo.click("Leather cap", "Bags");
  await bo.click("Equip");
  await bo.press("c");
  await bo.sees("Leather cap", "Character");
  await bo.press("c");
  await bo.press("k");
  await bo.click("Make", bo.row("Whetstone"));
  await bo.sees("You receive Whetstone");
});

step("an auction, and the mail", async () => {
  await bo.approach("Maud");
  await bo.click("Show me the auctions");
  await bo.click("Sell");
  await bo.click("Whetstone", "Bags");
  await bo.fill({ "Opening bid": "10", Buyout: "32" });
  await bo.click("List");
  await bo.sees("Your auctions");
  await ada.approach("Maud");
  await ada.click("Show me the auctions");
  await ada.click("Buy 32");
  await both((it) => it.approach("Mailbox"));
  await bo.click("Write");
  await bo.fill({ To: "Ada", Subject: "<i>Thanks</i>", Text: HOSTILE, Gold: "5" });
  await bo.click("Send");
  for (const subject of ["Auction won: Whetstone", "<i>Thanks</i>"]) {
    await ada.page.getByText(subject).click();
    await ada.click("Take all");
  }
  await ada.has("Healing potion 3", "Whetstone", "2,005");
});

step("a quest, a mercenary, a party and a guild", async () => {
  await ada.approach("Warden");
  await ada.click("Accept");
  await ada.sees("Defeat Wolf 0/3");
  await ada.approach("Captain");
  await ada.click("Who is for hire?");
  await ada.click("Hire", ada.row("Sellsword"));
  await ada.click("defensive");
  await ada.sees("aggressive");
  await ada.press("Escape");
  await ada.say("/invite Bo");
  await bo.click("Accept");
  await bo.page.locator(".frames").getByText("Ada").first().waitFor();
  await bo.say("/p ready");
  await ada.sees("[party] Bo: ready");
  await ada.press("g");
  await ada.fill({ Name: "Lantern" });
  await ada.click("Found");
  await ada.sees("Wars", "Guild");
  await ada.fill({ Name: "Bo" });
  await ada.click("Invite", "Guild");
  await bo.click("Accept");
  await ada.sees("Bo", "Guild");
});

step("a lost connection shows, and resumes by itself", async () => {
  const had = await bo.belongings();
  await server.crash();
  await both((it) => it.sees("Reconnecting"));
  await server.serve();
  await both((it) => it.part("You").waitFor());
  await bo.has(...had);
  // The browser itself reports each attempt that found nobody there.
  await both((it) => (it.faults = it.faults.filter((fault) => !/ERR_CONNECTION_(REFUSED|RESET)|503/.test(fault))));
});

step("a guest plays, and is the same guest after leaving", async () => {
  await bo.say("/logout");
  await bo.click("Log out");
  await bo.click("Play as a guest");
  await bo.create("Cleo", "Mage");
  await bo.say("/logout");
  await bo.click("Log out");
  await bo.click("Play as a guest");
  await bo.sees("Level 1 Human Mage");
});
