// The world as the files have it, the edits that are not saved, and their history.

import { call } from "../api.js";

/** @typedef {any} Value What TOML can say. Null stands for no entry. */
/** @typedef {{path: string[], file: string, value: Value}} Entry */
/** @typedef {{path: string[], before: Value, after: Value, file: string}} Change */
/** @typedef {{file: string, line: number | null, cause: string, suggestion: string, path: string[], key: string | null}} Problem */
/** @typedef {{revision: string, files: string[], assets: string[], entries: Entry[], problems: Problem[], maps: [string, number, number][], needs_restart: boolean}} World */
/** @typedef {{undo: () => void, redo: () => void}} Act */

export const BLOCKED = 32767;
export const MAX_SIDE = 16384;
const MAX_STEPS = 1000;

export const draft = {
  /** @type {World} */
  world: { revision: "", files: [], assets: [], entries: [], problems: [], maps: [], needs_restart: false },
  /** @type {Map<string, Entry>} */
  saved: new Map(),
  /** @type {Map<string, Change>} */
  changes: new Map(),
  /** @type {Map<string, Map<number, number>>} For each map, the floors of painted cells by `row * MAX_SIDE + column`. */
  paint: new Map(),
  /** @type {Problem[]} */
  problems: [],
  /** @type {Act[][]} */
  past: [],
  /** @type {Act[][]} */
  future: [],
  /** Hears of every edit. */
  onEdit: () => {},
};

/** @type {Act[]} */
let open = [];

/** @param {string[]} path @returns {string} */
export const keyOf = (path) => JSON.stringify(path);

/** @param {Value} one @param {Value} other @returns {boolean} Whatever the order of keys. */
export function isSame(one, other) {
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return one === other;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => isSame(one[key], other[key]));
}

/**
 * An edit may have been made to an older value: a form is not made anew while it is in use.
 * @param {Value} shown The older value. @param {Value} edited That with one edit. @param {Value} current
 * @returns {Value} `current` with the same edit.
 */
export function rebase(shown, edited, current) {
  if (isSame(shown, edited)) return current;
  if (isSame(shown, current) || ![shown, edited, current].every((it) => it && typeof it === "object")) return edited;
  if (!Array.isArray(edited)) {
    const keys = Object.keys({ ...edited, ...current });
    return Object.fromEntries(keys.map((key) => [key, rebase(shown[key], edited[key], current[key])]).filter((it) => it[1] !== undefined));
  }
  if (shown.length !== current.length || edited.length < shown.length - 1) return edited;
  if (edited.length >= shown.length) return edited.map((it, place) => rebase(shown[place], it, current[place]));
  const gone = shown.findIndex((/** @type {Value} */ it, /** @type {number} */ place) => !isSame(it, edited[place]));
  return [...current.slice(0, gone), ...current.slice(gone + 1)];
}

/** @param {string[]} path @returns {Value} */
export const savedValue = (path) => draft.saved.get(keyOf(path))?.value ?? null;

/** @param {string[]} path @returns {Value} */
export function valueOf(path) {
  const change = draft.changes.get(keyOf(path));
  return change ? change.after : savedValue(path);
}

/** @param {string} table @returns {string[][]} The paths of its entries. */
export function pathsIn(table) {
  const paths = [...new Map([...draft.saved, ...draft.changes].map(([key, it]) => [key, it.path])).values()];
  return paths.filter((path) => path[0] === table && valueOf(path) !== null);
}

/** @param {string[]} path @returns {string} A new entry goes where most of its table is, or for a map where that is. */
export function fileOf(path, map = "") {
  const known = draft.saved.get(keyOf(path)) ?? draft.changes.get(keyOf(path)) ?? draft.saved.get(keyOf(["maps", map]));
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const it of draft.world.entries) if (it.path[0] === path[0]) counts.set(it.file, 1 + (counts.get(it.file) ?? 0));
  return known?.file ?? [...counts].sort((one, other) => other[1] - one[1])[0]?.[0] ?? `rules/${path[0]}.toml`;
}

/** @param {string[]} path @param {Value} after @param {string} file */
function put(path, after, file) {
  const known = draft.changes.get(keyOf(path));
  if (isSame(after, savedValue(path))) draft.changes.delete(keyOf(path));
  else draft.changes.set(keyOf(path), { path, before: known ? known.before : savedValue(path), after, file });
}

/** @param {Act} act */
function perform(act) {
  act.redo();
  open.push(act);
}

/** Part of the step that `commit` ends. @param {string[]} path @param {Value} after */
export function set(path, after, file = fileOf(path)) {
  const [before, oldFile] = [valueOf(path), fileOf(path)];
  // What somebody else has changed in the entry meanwhile stays.
  const redo = () => put(path, rebase(before, after, valueOf(path)), file);
  if (!isSame(before, after) || file !== oldFile) perform({ redo, undo: () => put(path, rebase(after, before, valueOf(path)), oldFile) });
}

/** @param {string} map @returns {Map<number, number>} */
export function paintOf(map) {
  const cells = draft.paint.get(map) ?? new Map();
  draft.paint.set(map, cells);
  return cells;
}

/** Like `set`. @param {string} map @param {number} cell @param {number} floor @param {() => number} savedFloor */
export function setFloor(map, cell, floor, savedFloor) {
  const before = paintOf(map).get(cell) ?? savedFloor();
  const to = (/** @type {number} */ it) => () => void (it === savedFloor() ? paintOf(map).delete(cell) : paintOf(map).set(cell, it));
  if (before !== floor) perform({ redo: to(floor), undo: to(before) });
}

export function commit() {
  if (open.length > 0) [draft.past, draft.future, open] = [[...draft.past.slice(-MAX_STEPS), open], [], []];
  draft.onEdit();
}

/** @param {"undo" | "redo"} way */
export function travel(way) {
  const [from, to] = way === "undo" ? [draft.past, draft.future] : [draft.future, draft.past];
  const step = from.pop();
  if (!step) return;
  (way === "undo" ? [...step].reverse() : step).forEach((act) => act[way]());
  to.push(step);
  draft.onEdit();
}

/** @returns {number} The entries and the maps with edits. */
export const unsaved = () => draft.changes.size + [...draft.paint.values()].filter((it) => it.size > 0).length;

/** @returns {Change[]} Those whose entry has also been changed in its file. */
export const conflicts = () => [...draft.changes.values()].filter((it) => !isSame(it.before, savedValue(it.path)));

/** @param {Change} change @param {boolean} keepsOwn */
export function settle(change, keepsOwn) {
  change.before = savedValue(change.path);
  if (!keepsOwn) set(change.path, change.before);
  commit();
}

/** @param {Map<number, number>} cells @returns {(number | null)[][]} */
function strokesOf(cells) {
  /** @type {number[][]} */
  const runs = [];
  for (const [cell, floor] of [...cells].sort((one, other) => one[0] - other[0])) {
    const [row, column, last] = [Math.floor(cell / MAX_SIDE), cell % MAX_SIDE, runs.at(-1)];
    if (last?.[0] === row && last[1] + last[2] === column && last[3] === floor) last[2]++;
    else runs.push([row, column, 1, floor]);
  }
  return runs.map(([row, column, count, floor]) => [row, column, count, floor === BLOCKED ? null : floor / 32]);
}

/** @returns {object} As the API takes them. */
export function edits() {
  const [changes, paint] = [new Map(draft.changes), /** @type {Record<string, unknown>} */ ({})];
  for (const [map, cells] of draft.paint) {
    const [path, file] = [["maps", map], valueOf(["maps", map])?.paint ?? `maps/${map}.paint`];
    if (cells.size === 0 || valueOf(path) === null) continue;
    // This is no step to undo: the file will have strokes that count.
    changes.set(keyOf(path), { path, before: savedValue(path), file: fileOf(path), ...changes.get(keyOf(path)), after: { ...valueOf(path), paint: file } });
    paint[file] = strokesOf(cells);
  }
  return { changes: [...changes.values()], paint };
}

/** Reads the files again. The edits stay, except those that the files now have. @returns {Promise<void>} */
export async function load() {
  draft.world = await call("editor/world");
  draft.saved = new Map(draft.world.entries.map((it) => [keyOf(it.path), it]));
  draft.problems = draft.world.problems;
  for (const [key, it] of draft.changes) if (isSame(it.after, savedValue(it.path))) draft.changes.delete(key);
}
