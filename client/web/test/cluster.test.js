// A browser and the console, against the cluster that the local script starts.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { BUILT, ROOT, eventually } from "../sdk/test/rig.js";
import { Player, launch } from "./player.js";

const [folder, THRONG] = [mkdtempSync(join(tmpdir(), "throng-")), join(BUILT, "throng")];
const read = (path) => readFileSync(join(folder, path), "utf8");
const admin = (...words) =>
  JSON.parse(execFileSync(THRONG, ["admin", "--json", "--data", "login", ...words], { cwd: folder }));
const nodeOf = (name) => admin("--realm", "1", "inspect", name).body?.node;

let script, browser, login;

before(async () => {
  chmodSync(folder, 0o755);
  const env = { ...process.env, THRONG, HTTP: "127.0.0.1:0", ADMIN: "127.0.0.1:0" };
  script = spawn(join(ROOT, "server/local-cluster.sh"), [folder], { env, stdio: ["ignore", "pipe", "inherit"] });
  let said = "";
  script.stdout.on("data", (text) => (said += text));
  await eventually(() => said.includes("throng bots") || assert.equal(script.exitCode, null));
  [browser, login] = [await launch(), JSON.parse(read("login/node.json"))];
});
after(async () => {
  await browser?.close();
  if (script.kill()) await once(script, "exit");
  rmSync(folder, { recursive: true });
});

test("a browser chooses a realm, and follows its map to another node", async () => {
  const ada = await Player.open(browser, `http://${login.http_addr}`);
  await ada.page.waitForURL("**/realms/0/");
  await ada.page.getByRole("button", { name: "Borealis" }).click();
  await ada.page.waitForURL("**/realms/1/");
  await ada.click("Play as a guest");
  await ada.create("Ada", "Mage");
  const [first, belongings] = [nodeOf("Ada"), await ada.belongings()];

  admin("--node", first, "drain");
  await eventually(() => ![first, undefined].includes(nodeOf("Ada")));
  await eventually(async () => {
    admin("--realm", "1", "announce", "Welcome back");
    return (await ada.part("Chat").innerText()).includes("Welcome back");
  });
  assert.deepEqual([await ada.belongings(), ada.faults], [belongings, []]);
  await ada.page.close();
});

test("the console lists the nodes, and shows the one that is chosen", async () => {
  const operator = await Player.open(browser, `http://${login.admin_addr}`, {});
  await operator.page.locator("#token").fill(read("login/admin.token").trim());
  await operator.click("Sign in");
  const nodes = operator.page.locator("#nodes");
  await nodes.getByText("realm 1, Borealis: standby").waitFor();
  await operator.click("world-3", nodes);
  await nodes.locator("b", { hasText: "world-3" }).waitFor();
  assert.deepEqual(operator.faults, []);
});
