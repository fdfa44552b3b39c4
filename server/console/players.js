// The second page: finding, inspecting and moderating players.

import { call } from "./api.js";
import { badge, button, byId, clock, element, table } from "./dom.js";

/** @typedef {{id: number, name: string, map: string | null, frozen: boolean, deleted: boolean}} Found */
/** @typedef {{id: number, template: string, count: number, rarity: string, area: string}} Item */
/** @typedef {{from: string, to: string, currency?: string, amount?: number, item?: number}} Move */

let toastTimer = 0;

/**
 * Says how it has gone, and shows the result.
 * @param {() => Promise<unknown>} work @param {string} [success]
 * @returns {Promise<void>}
 */
export async function attempt(work, success = "") {
  const [tone, text] = await work().then(() => ["good", success], (error) => ["bad", error.message]);
  if (!text) return;
  Object.assign(byId("toast"), { className: tone, textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 6000);
}

/** @returns {Promise<void>} */
export async function search() {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  const start = box.value;
  const { players } = /** @type {{players: Found[]}} */ (await call(`players?search=${encodeURIComponent(start)}`));
  if (start !== box.value) return;
  const rows = players.map((it) => [
    button(it.name, () => attempt(() => inspect(it.id)), "link"),
    it.map === null ? element("span", "faint", it.deleted ? "deleted" : "offline") : badge("good", it.map),
    it.frozen ? badge("c1", "frozen") : "",
  ]);
  byId("found").replaceChildren(table(["Name", "Where", ""], rows, "No name begins so."));
}

/** @param {boolean} isAdministrator @returns {Promise<void>} */
export async function drawPlayers(isAdministrator) {
  await search();
  /** @type {{id: number, said_s: number, text: string, remark: string, speaker: {name: string}, reporter: {name: string}}[]} */
  const reports = await call("reports");
  const close = (/** @type {number} */ id) => attempt(() => call(`reports/${id}`, "DELETE").then(() => drawPlayers(isAdministrator)), "The report is closed.");
  const rows = reports.map((it) => [clock(it.said_s), it.speaker.name, it.text, it.reporter.name, it.remark, button("Close", () => close(it.id))]);
  byId("reports").replaceChildren(table(["Said at", "Speaker", "Line", "Reporter", "Remark", ""], rows, "There is no open report."));

  byId("audit-card").hidden = !isAdministrator;
  /** @type {{entries: {at_s: number, who: string, method: string, route: string, body: string, status: number | null}[]}} */
  const { entries } = isAdministrator ? await call("audit") : { entries: [] };
  const changes = entries.map((it) => [clock(it.at_s), it.who, `${it.method} ${it.route}`, it.body, String(it.status ?? "")]);
  byId("audit").replaceChildren(table(["Time", "Who", "Request", "Body", "Status"], changes, "Nothing has been changed."));
}

/** @param {number} id @returns {Promise<void>} */
export async function inspect(id) {
  const [player, owner] = [`players/id:${id}`, `accounts/player:id:${id}`];
  const { character, body, account, muted_until_s: mutedUntil, holdings } = await call(player);
  /**
   * A button, after a box for each thing that it asks for.
   * @param {string} name @param {string[]} asks @param {(answers: string[]) => Promise<unknown>} work
   * @returns {HTMLElement}
   */
  const action = (name, asks, work) => {
    const boxes = asks.map((placeholder) => Object.assign(element("input", ""), { placeholder, ariaLabel: placeholder, required: true }));
    const form = Object.assign(element("form", "row", ...boxes, element("button", "", name)), { name });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(() => work(boxes.map((it) => it.value)).then(() => Promise.all([inspect(id), search()])), `${name}: done.`);
    });
    return form;
  };
  const sentence = (/** @type {string[]} */ [reason, hours]) => ({ reason, seconds: Math.round(3600 * Number(hours)) || 0 });
  // It is made once, so that a form which is sent twice grants once.
  const grant = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const actions = [
    mutedUntil ? action("Unmute", [], () => call(`${owner}/mute`, "DELETE")) : action("Mute", ["Reason", "Hours"], (it) => call(`${owner}/mute`, "PUT", sentence(it))),
    account.ban ? action("Unban", [], () => call(`${owner}/ban`, "DELETE")) : action("Ban", ["Reason", "Hours"], (it) => call(`${owner}/ban`, "PUT", sentence(it))),
    action("Pay", ["Currency", "Amount"], ([name, count]) => call(`${player}/grant`, "POST", { id: grant, currencies: { [name]: Number(count) } })),
    action("Give", ["Item", "Count"], ([name, count]) => call(`${player}/grant`, "POST", { id: grant, items: { [name]: Number(count) } })),
    action("Teleport", ["Place"], ([place]) => call(`${player}/teleport`, "POST", { place })),
    element("div", "row",
      action("Kick", [], () => call(`${player}/kick`, "POST")),
      action(account.frozen ? "Thaw" : "Freeze", [], () => call(`${owner}/freeze`, account.frozen ? "DELETE" : "PUT"))),
  ];

  const history = element("div", "scroll");
  const items = holdings.items.map((/** @type {Item} */ it) => {
    return [it.template, it.count, it.rarity, it.area, button("History", () => attempt(() => drawHistory(history, `items/${it.id}`)), "link")];
  });
  const balances = Object.entries(holdings.balances).map(([name, amount]) => `${amount.toLocaleString("en")} ${name}`);
  const where = body ? `on ${body.map} at ${body.position_m.slice(0, 2).join(", ")}, shard ${body.shard}` : "offline";
  byId("player").replaceChildren(
    element("h2", "", character.name, account.ban ? badge("bad", "banned") : "", mutedUntil ? badge("warn", "muted") : "", account.frozen ? badge("c1", "frozen") : ""),
    element("p", "faint", [`Level ${character.level} ${character.race ?? ""} ${character.class ?? ""}`, where, `account ${account.id} (${account.name ?? account.external_id ?? "guest"})`, ...balances].join("  ·  ")),
    element("div", "actions", ...actions),
    element("h3", "", "Items"),
    element("div", "scroll", table(["Template", "Count", "Rarity", "Where", ""], items, "It has no items.")),
    element("h3", "", "Transactions"),
    history,
  );
  await drawHistory(history, `holders/character:${id}`);
}

/** @param {HTMLElement} holder @param {string} subject @returns {Promise<void>} */
async function drawHistory(holder, subject) {
  /** @type {{transactions: {transaction: number, committed_at: number, reason: string, moves: Move[]}[]}} */
  const { transactions } = await call(`ledger/${subject}/history`);
  const describe = (/** @type {Move} */ it) => `${it.currency ? `${it.amount} ${it.currency}` : `item ${it.item}`}: ${it.from} → ${it.to}`;
  const rows = transactions.map((it) => [String(it.transaction), clock(it.committed_at), it.reason, element("div", "", ...it.moves.map((move) => element("div", "", describe(move))))]);
  holder.replaceChildren(table(["Number", "Time", "Reason", "Moves"], rows, "The journal has none."));
}
