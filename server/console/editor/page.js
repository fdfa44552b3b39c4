// The editor's page: checks after each edit, saves, and follows changes to the files.

import { Refusal, call } from "../api.js";
import { button, byId, element } from "../dom.js";
import { attempt } from "../players.js";
import { drawBoard } from "./board.js";
import { conflicts, draft, edits, load, settle, travel, unsaved } from "./draft.js";
import { choose, chooseTable, create, drawForm, drawList, input } from "./entries.js";
import { root } from "./form.js";
import { refetch, repaint } from "./terrain.js";
import { drawTools, listen } from "./tools.js";

const CHECK_AFTER_MS = 300;

const state = { isOpen: false, isSaving: false, isPressed: false, isStale: false, news: "", checked: "", timer: 0 };

/** @param {string} tone @param {import("../dom.js").Child[]} parts @returns {HTMLElement} */
const notice = (tone, ...parts) => element("p", `notice ${tone}`, ...parts);

function drawNotices() {
  const restart = button("Restart now", () => attempt(() => call("restart", "POST"), "The server restarts, and players resume."));
  const problems = draft.problems.map(({ file, line, cause, suggestion, path }) => {
    const place = `${file}${line ? `:${line}` : ""}`;
    return notice("bad", path.length > 0 ? button(place, () => choose(path), "link") : place, ` ${cause}; ${suggestion}`);
  });
  const clashes = conflicts().map((it) => {
    const ways = [button("Keep mine", () => settle(it, true)), button("Take the file's", () => settle(it, false))];
    return notice("warn", `${it.path.join(".")} has also been changed outside the editor.`, ...ways);
  });
  const terrain = draft.world.needs_restart ? [notice("warn", "The terrain differs from the running world's, which takes nothing on until it restarts.", restart)] : [];
  byId("notices").replaceChildren(...clashes, ...terrain, ...problems);
  byId("unsaved").textContent = unsaved() > 0 ? `${unsaved()} unsaved` : state.news;
  [input("undo").disabled, input("redo").disabled] = [draft.past.length === 0, draft.future.length === 0];
}

/** What is being clicked or typed in must not be replaced meanwhile. */
function draw() {
  const typed = /** @type {HTMLElement | null} */ (byId("entry").querySelector("[data-typing]:focus"));
  state.isStale = state.isPressed || typed !== null;
  if (!state.isStale) [drawList, drawForm, drawNotices, drawTools].forEach((it) => it());
  drawBoard();
}

/** @returns {Promise<void>} */
async function check() {
  const asked = JSON.stringify(edits());
  if (asked === state.checked || state.isSaving || conflicts().length > 0) return;
  const verdict = await call("editor/check", "POST", JSON.parse(asked)).catch(async (error) => {
    // It may be about a change to the files that has not been noticed yet.
    if (error instanceof Refusal) await followFiles();
    if (conflicts().length === 0 && asked === JSON.stringify(edits()) && !state.isSaving) throw error;
  });
  if (!verdict || asked !== JSON.stringify(edits())) return;
  [draft.problems, state.checked] = [verdict.problems, asked];
  draw();
}

draft.onEdit = () => {
  repaint();
  // By then the focus has moved to where a key or a click has sent it.
  setTimeout(draw);
  clearTimeout(state.timer);
  state.timer = setTimeout(() => attempt(check), CHECK_AFTER_MS);
};

/** @returns {Promise<void>} */
async function reload() {
  await load();
  await refetch();
  const [maps, main] = [input("board-map"), draft.world.maps[0]?.[0]];
  maps.replaceChildren(...draft.world.maps.map(([it]) => new Option(it, it, false, it === (maps.value || main))));
  byId("files").replaceChildren(...draft.world.files.map((it) => new Option(it)));
  state.checked = "";
  draft.onEdit();
}

/** @returns {Promise<void>} */
async function save() {
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  if (state.isSaving) return;
  [state.isSaving, byId("editor").inert] = [true, true];
  try {
    const verdict = await call("editor/save", "POST", edits());
    draft.problems = verdict.problems;
    if (verdict.problems.length > 0) throw new Error("Nothing is saved while the world has a problem.");
    draft.changes.clear();
    draft.paint.clear();
    await reload();
    state.news = verdict.not_reloaded ? `Saved, and not reloaded: ${verdict.not_reloaded}` : "Saved and reloaded.";
  } finally {
    [state.isSaving, byId("editor").inert] = [false, false];
    draw();
  }
}

/** @param {KeyboardEvent} event */
function obey(event) {
  const [key, isTyping] = [event.key.toLowerCase(), /** @type {HTMLElement} */ (event.target).hasAttribute("data-typing")];
  if (byId("editor").hidden || !(event.ctrlKey || event.metaKey) || !(key === "s" || ("zy".includes(key) && !isTyping))) return;
  event.preventDefault();
  if (key === "s") attempt(save);
  else if (!state.isSaving) travel(key === "y" || event.shiftKey ? "redo" : "undo");
}

/** @returns {Promise<void>} */
export async function openEditor() {
  if (state.isOpen) return draw();
  Object.assign(root, await call("editor/schema"));
  await load();
  state.isOpen = true;
  byId("editor").classList.add("ready");
  byId("table").append(...Object.keys(root.properties).sort().map((it) => new Option(it)));
  byId("table").addEventListener("change", () => chooseTable(input("table").value));
  byId("entry-filter").addEventListener("input", drawList);
  byId("new-entry").addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(async () => (create(input("new-id").value), (input("new-id").value = "")));
  });
  byId("undo").addEventListener("click", () => travel("undo"));
  byId("redo").addEventListener("click", () => travel("redo"));
  byId("save").addEventListener("click", () => attempt(save));
  for (const type of ["input", "change"]) {
    byId("editor").addEventListener(type, (event) => /** @type {HTMLElement} */ (event.target).toggleAttribute("data-typing", type === "input"));
  }
  addEventListener("pointerdown", (event) => (state.isPressed = !(event.target instanceof HTMLSelectElement)), true);
  addEventListener("pointerup", () => setTimeout(() => ((state.isPressed = false), state.isStale && draw())), true);
  addEventListener("keydown", obey);
  addEventListener("resize", drawBoard);
  addEventListener("beforeunload", (event) => unsaved() > 0 && event.preventDefault());
  listen();
  await reload();
  chooseTable("creatures");
}

/** Notices a change that has been made outside, and a restart. @returns {Promise<void>} */
export async function followFiles() {
  if (!state.isOpen || state.isSaving) return;
  const [known, { revision }] = [draft.world.revision, await call("editor/revision")];
  if (state.isSaving || known !== draft.world.revision || (revision === known && !draft.world.needs_restart)) return;
  if (revision !== known) state.news = "The files have changed outside the editor. Save puts them into force.";
  else if ((await call("editor/world")).needs_restart) return;
  else state.news = "The server has restarted.";
  await reload();
}
