// Signs in, switches between the pages, and keeps the open one up to date.

import { Refusal, call, chooseNode, hasToken, setToken } from "./api.js";
import { byId } from "./dom.js";
import { followFiles, openEditor } from "./editor/page.js";
import { characterAt, drawMap } from "./map.js";
import { drawNodes } from "./nodes.js";
import { drawOverview } from "./overview.js";
import { attempt, drawPlayers, inspect, search } from "./players.js";

const tabs = [...document.querySelectorAll("nav button")].map((it) => /** @type {HTMLElement} */ (it));
let operator = { name: "", role: "" };

/** @param {string} page */
function show(page) {
  for (const tab of tabs) {
    tab.ariaCurrent = String(tab.dataset.page === page);
    byId(tab.dataset.page ?? "").hidden = tab.dataset.page !== page;
  }
  if (page === "players") attempt(() => drawPlayers(operator.role === "administrator"));
  if (page === "editor") attempt(openEditor);
}

/** @param {string} why */
function signOut(why) {
  setToken("");
  [byId("sign-in").hidden, byId("console").hidden, byId("refusal").textContent] = [false, true, why];
}

/** @returns {Promise<void>} */
async function signIn() {
  try {
    operator = await call("me");
  } catch (error) {
    return signOut(error instanceof Refusal ? "The server does not know that token." : "The server does not answer.");
  }
  [byId("sign-in").hidden, byId("console").hidden, tabs[1].hidden] = [true, false, operator.role === "viewer"];
  tabs[2].hidden = operator.role !== "administrator";
  show("overview");
}

/** @returns {Promise<void>} */
async function refresh() {
  const status = await call("status");
  const health = status.checks.length > 0 ? status.health : "unknown";
  const name = status.cluster?.node ?? status.realm;
  document.title = `${health} · ${name}`;
  byId("realm").textContent = name;
  drawNodes(status.cluster);
  Object.assign(byId("health"), { className: `badge ${health}`, textContent: status.entry === "open" ? health : `${health}, ${status.entry}` });
  byId("facts").textContent = `throng ${status.version} · content ${status.content.slice(0, 8)} · up ${Math.floor(status.uptime_s / 60)} min · ${operator.name}`;
  if (!byId("editor").hidden) await followFiles();
  // A shard that is stuck answers no census, and the rest must go on.
  if (!byId("overview").hidden) await Promise.all([drawOverview(status), Promise.race([followMap(), pause(500)])]);
}

/** @type {Promise<unknown> | undefined} */
let mapping;

/** @returns {Promise<unknown>} */
function followMap() {
  return (mapping ??= drawMap().catch(() => {}).finally(() => (mapping = undefined)));
}

/** @param {number} ms @returns {Promise<void>} */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {string} id @param {(text: string) => void} take */
function onSubmit(id, take) {
  const form = /** @type {HTMLFormElement} */ (byId(id));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    take(form.querySelector("input")?.value ?? "");
    form.reset();
  });
}

onSubmit("sign-in", (token) => (setToken(token), signIn()));
onSubmit("announce", (text) => attempt(() => call("announcements", "POST", { text }), "It is announced."));
tabs.forEach((tab) => tab.addEventListener("click", () => show(tab.dataset.page ?? "")));
byId("sign-out").addEventListener("click", () => (setToken(""), location.reload()));
byId("search").addEventListener("input", () => attempt(search));
byId("instance").addEventListener("change", followMap);
byId("map").addEventListener("click", (click) => {
  const character = characterAt(click);
  if (character === undefined || tabs[1].hidden) return;
  show("players");
  attempt(() => inspect(character));
});

// A link may bring a token after its #, which no request carries.
if (location.hash.length > 1) {
  setToken(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
await (hasToken() ? signIn() : signOut(""));
for (;;) {
  const wait = pause(byId("console").hidden ? 100 : 1000);
  if (!byId("console").hidden && !document.hidden) {
    await refresh().catch((error) => {
      if (error instanceof Refusal && error.status === 401) return signOut("The token has been revoked.");
      if (error instanceof Refusal && error.status === 404) chooseNode("");
      Object.assign(byId("health"), { className: "badge critical", textContent: "no answer" });
    });
  }
  await wait;
}
