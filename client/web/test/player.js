// A player at a real browser, who has only what the page shows.

import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

import { PATIENCE_MS, eventually } from "../sdk/test/rig.js";

const FLAGS = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--enable-unsafe-swiftshader",
];

/** What a machine without a graphics card can draw. */
export const MODEST = { fps: 1, resolution: 0.25, shadows: "off", grass: "off", antialias: "off", view: 40 };

export function launch() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: FLAGS });
}

export class Player {
  /** Errors on the console, and requests to other hosts. */
  faults = [];

  static async open(browser, url, variables = MODEST, viewport = { width: 1280, height: 720 }) {
    const localStorage = Object.entries(variables).map(([name, value]) => ({
      name: `throng.set.${name}`,
      value: String(value),
    }));
    const context = await browser.newContext({
      viewport,
      storageState: { cookies: [], origins: [{ origin: url, localStorage }] },
    });
    const player = Object.assign(new Player(), { page: await context.newPage() });
    context.setDefaultTimeout(PATIENCE_MS);
    player.page.on("console", (message) => message.type() === "error" && player.faults.push(message.text()));
    player.page.on("pageerror", (error) => player.faults.push(error.stack));
    player.page.on(
      "request",
      (request) =>
        request.url().startsWith(url) || /^(data|blob):/.test(request.url()) || player.faults.push(request.url()),
    );
    player.page.on("dialog", (dialog) => dialog.accept());
    await player.page.goto(url);
    return player;
  }

  part(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** The first button of that name, within what has a label or a text. */
  click(name, within = this.page) {
    return (typeof within === "string" ? this.part(within) : within)
      .getByRole("button", { name, exact: true })
      .first()
      .click();
  }

  row(text) {
    return this.page.getByRole("listitem").filter({ hasText: text });
  }

  sees(text, label) {
    return (label ? this.part(label) : this.page).getByText(text).first().waitFor();
  }

  press(key) {
    return this.page.keyboard.press(key);
  }

  async fill(fields) {
    for (const [label, text] of Object.entries(fields)) await this.part(label).first().fill(text);
  }

  async create(name, calling) {
    await this.click(calling);
    await this.fill({ "Character name": name });
    await this.click("Enter the world");
    await this.sees(name, "You");
  }

  async say(line) {
    await this.press("Enter");
    await this.page.keyboard.insertText(line);
    await this.press("Enter");
  }

  async target(name) {
    await eventually(async () => {
      await this.say(`/target ${name}`);
      return (await this.part("Target").allInnerTexts()).join().includes(name);
    });
  }

  /** Walks up to somebody, with nothing else open. */
  async approach(name) {
    await this.press("Escape");
    await this.target(name);
    await this.press("f");
  }

  /** Where a player stands, as this one sees it. */
  async placeOf(name) {
    await this.say("/who");
    const text = await this.part("Chat").innerText();
    return [...text.matchAll(new RegExp(`${name}, level \\d+, at (\\S+) (\\S+)`, "g"))].at(-1)?.slice(1).map(Number);
  }

  /** The names and counts in the bags, and the gold. */
  async belongings() {
    if (!(await this.part("Bags").isVisible())) await this.press("b");
    const cells = await this.part("Bags")
      .locator("button.cell")
      .evaluateAll((all) => all.map((it) => `${it.ariaLabel} ${it.innerText}`.trim()));
    return [...cells.sort(), await this.part("Bags").locator(".gold").innerText()];
  }

  has(...belongings) {
    return eventually(async () => `${await this.belongings()}` === `${belongings}`).catch(async () => {
      throw new Error(`the bags hold ${await this.belongings()}, and not ${belongings}`);
    });
  }
}
