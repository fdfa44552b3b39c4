// The console's editor in Chromium, and a player who sees what it has made.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { Server, eventually } from "../sdk/test/rig.js";
import { Player, launch } from "./player.js";

let server, browser, editor, page;
const inFolder = (path) => join(server.folder, path);
const read = (path) => readFileSync(inFolder(path), "utf8");

before(async () => {
  [server, browser] = await Promise.all([Server.start("guests = true\nshards = 1\ntimeout_s = 60", "\n"), launch()]);
  const address = JSON.parse(read("throng-data/node.json")).admin_addr;
  editor = await Player.open(browser, `http://${address}`, {}, { width: 1500, height: 900 });
  page = editor.page;
  await page.locator("#token").fill(read("throng-data/admin.token").trim());
  await editor.click("Sign in");
  await editor.click("Editor");
  await page.locator("#entry h2").waitFor();
});
after(async () => {
  await browser?.close();
  await server?.stop();
});

/** Waits until the form has been made anew. */
async function edit(act) {
  const old = await page.locator("#entry > :last-child").elementHandle();
  await act();
  await old.waitForElementState("hidden");
}

async function enter(fields) {
  for (const [name, text] of Object.entries(fields)) {
    const control = page.locator(`#entry [name="${name}"]`);
    await eventually(async () => {
      if (await control.evaluate((it) => it.tagName === "SELECT")) await control.selectOption(text);
      else await control.fill(text).then(() => editor.press("Tab"));
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 20)));
      return (await control.inputValue()) === text;
    });
  }
}

async function add(table, id) {
  await edit(() => editor.part("Table").selectOption(table));
  await editor.fill({ "New id": id });
  await editor.click("Add");
  await editor.sees(`${table}.${id}`);
}

/** The vale has 256 cells a side, and fills the board. */
async function drag(tool, from, to = from) {
  await page.locator("#tools").getByText(tool, { exact: true }).click();
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  view ??= Math.min(width, height) / 256;
  const point = ([column, row]) => [x + width / 2 + (column - 127.5) * view, y + height / 2 + (row - 127.5) * view];
  await page.mouse.move(...point(from));
  await page.mouse.down();
  await page.mouse.move(...point(to));
  await page.mouse.up();
}
let view;

/** Saves, and returns the lines that have come and gone. */
async function save(news = "Saved and reloaded.") {
  cpSync(inFolder("world"), inFolder("before"), { recursive: true });
  await editor.sees(/\d unsaved/);
  await editor.click("Save");
  await editor.sees(news);
  const { stdout } = spawnSync("diff", ["-rN", "before", "world"], { cwd: server.folder, encoding: "utf8" });
  return stdout.split("\n").filter((line) => /^[<>] ./.test(line));
}

test("a creature and a quest appear in the running game, and the files gain only them", async () => {
  const ada = await Player.open(browser, server.url);
  await ada.click("Play as a guest");
  await ada.create("Ada", "Mage");

  await add("creatures", "miller");
  await enter({ name: "Miller Oda", wanders: "false", faction: "millers" });
  await page.locator(".field.bad", { hasText: "faction" }).getByText("millers").waitFor();
  await enter({ faction: "town" });
  await page.locator("#tools").getByText("Spawn").click();
  await editor.part("What to place").selectOption("miller");
  await drag("Spawn", [126, 131]);
  await editor.sees("spawns.miller");
  await add("quests", "flour");
  await page.locator('#entry [name="name"]').fill("Rabbits in the flour");
  // Straight from the field to a button, which was made before the name was there.
  await edit(() => editor.click("Add to after"));
  await edit(() => editor.click("Remove after.0"));
  await enter({ "giver.creature": "miller" });
  if (!(await editor.part("objectives.0.type").isVisible())) await edit(() => editor.click("Add to objectives"));
  await enter({ "objectives.0.type": "kill", "objectives.0.creature": "rabbit", "objectives.0.count": "4" });

  assert.deepEqual(await save(), [
    "> [quests.flour]",
    '> name = "Rabbits in the flour"',
    '> giver = { creature = "miller" }',
    '> objectives = [{ type = "kill", creature = "rabbit", count = 4 }]',
    '> miller = { map = "vale", at = [126, 131], size = [1, 1], creature = "miller" }',
    "> [creatures.miller]",
    '> name = "Miller Oda"',
    '> faction = "town"',
    "> wanders = false",
  ]);
  await ada.approach("Miller");
  await ada.click("Accept");
  await ada.sees("Defeat Rabbit 0/4");
  assert.deepEqual([ada.faults, editor.faults], [[], []]);
  await ada.page.close();
});

test("undo and redo reach across a save, and a change from outside is noticed", async () => {
  await edit(() => editor.part("Table").selectOption("levels"));
  await enter({ growth: "1.2" });
  assert.deepEqual(await save(), ["< growth = 1.15", "> growth = 1.2"]);
  for (const step of ["Undo", "Redo", "Undo"]) await edit(() => editor.click(step));
  assert.equal(await editor.part("growth").inputValue(), "1.15");

  writeFileSync(
    inFolder("world/world.toml"),
    read("world/world.toml").replace("growth = 1.2", "growth = 1.1 # gentler"),
  );
  await editor.click("Keep mine");
  assert.deepEqual(await save(), ["< growth = 1.1 # gentler", "> growth = 1.15 # gentler"]);

  writeFileSync(inFolder("world/world.toml"), read("world/world.toml").replace("points = 5", "points = 4"));
  await editor.sees("changed outside");
  await editor.click("Redo");
  assert.deepEqual(await save(), ["< growth = 1.15 # gentler", "> growth = 1.2 # gentler"]);
});

test("a warp, collision and heights are written", async () => {
  await drag("Warp", [122, 136], [123, 136]);
  await drag("Warp", [128, 160]);
  await editor.sees("spawns.warp");
  assert.ok((await save()).includes('> warp = { map = "vale", at = [122, 136], size = [2, 1], object = "warp" }'));

  await page.locator("#tools").getByText("Block").click();
  await page.locator("#brush").fill("1");
  await drag("Block", [140, 170], [144, 170]);
  await drag("Floor", [140, 172], [141, 172]);
  await drag("Raise", [141, 172]);
  const lines = await save("Restart now");
  assert.deepEqual(lines.slice(-3), ["> 170 140 5 blocked", "> 172 140 1 0.25", "> 172 141 1 0.5"]);
  // A check is refused if it comes just after the files have changed.
  assert.deepEqual(
    editor.faults.filter((it) => !it.includes("409")),
    [],
  );
});
