// The list of a table's entries, and the form of the chosen one.

import { button, byId, colour, element, prepare } from "../dom.js";
import { commit, draft, fileOf, keyOf, pathsIn, rebase, set, valueOf } from "./draft.js";
import { blank, field, resolve, root } from "./form.js";

/** @import { Schema } from "./form.js" */

const MAX_LISTED = 300;

export const chosen = { table: "creatures", path: /** @type {string[]} */ ([]) };

/** @param {string} id @returns {HTMLInputElement} */
export const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} table @returns {[Schema, number]} That of one entry, and how many ids lead to it. */
function schemaOf(table) {
  let [schema, depth] = [root.properties[table], 0];
  for (; schema.propertyNames; depth++) schema = schema.additionalProperties;
  return [schema, depth];
}

/** @param {string[]} path */
export function choose(path) {
  [chosen.table, chosen.path] = [path[0], path];
  commit();
}

/** @param {string} table */
export const chooseTable = (table) => choose(schemaOf(table)[1] > 0 ? (pathsIn(table)[0] ?? [table, ""]) : [table]);

/** @param {string} name Its id, or several with spaces between them where tables are nested. */
export function create(name) {
  const [[schema, depth], path] = [schemaOf(chosen.table), [chosen.table, ...name.trim().split(/\s+/)]];
  if (path.length !== depth + 1 || !path[1]) throw new Error(depth === 1 ? "An id is one word." : `Write ${depth} ids, with spaces between them.`);
  if (valueOf(path) === null) set(path, blank(schema));
  choose(path);
}

export function drawList() {
  const [filter, isOne] = [input("entry-filter").value.toLowerCase(), schemaOf(chosen.table)[1] === 0];
  const paths = pathsIn(chosen.table).filter((it) => !isOne && `${it} ${valueOf(it).name}`.toLowerCase().includes(filter));
  const faulty = new Set(draft.problems.map((it) => keyOf(it.path)));
  const rows = paths.sort().slice(0, MAX_LISTED).map((path) => {
    const tone = faulty.has(keyOf(path)) ? "key bad" : draft.changes.has(keyOf(path)) ? "key warn" : "";
    return Object.assign(button(path.slice(1).join(" "), () => choose(path), tone), { ariaCurrent: String(keyOf(path) === keyOf(chosen.path)) });
  });
  byId("entries").replaceChildren(...rows, paths.length > MAX_LISTED ? element("p", "faint", "Filter to see the others.") : "");
  [input("table").value, byId("new-entry").hidden, byId("entry-filter").hidden] = [chosen.table, isOne, isOne];
}

/** The experience that each level costs. @param {HTMLCanvasElement} canvas @param {Schema} schema */
function drawCurve(canvas, schema) {
  const [max, first, growth] = ["max", "first_cost", "growth"].map((it) => valueOf(["levels"])?.[it] ?? schema.properties[it].default);
  const costs = Array.from({ length: Math.min(Math.max(max - 1, 1), 255) }, (_, level) => Math.round(first * growth ** level));
  const [[pen, width, height], top] = [prepare(canvas), Math.max(...costs)];
  pen.fillStyle = colour("c1");
  costs.forEach((cost, level) => pen.fillRect((level * width) / costs.length, height, (0.8 * width) / costs.length, -1 - ((height - 1) * cost) / top));
  pen.fillStyle = colour("text");
  const marks = [...new Set([0, 0.25, 0.5, 0.75, 1].map((it) => Math.round(it * (costs.length - 1))))];
  marks.forEach((level, line) => pen.fillText(`level ${level + 1} costs ${costs[level].toLocaleString("en")}`, 0, 14 * line + 12));
}

export function drawForm() {
  const [{ path }, holder, [schema, depth]] = [chosen, byId("entry"), schemaOf(chosen.table)];
  const value = valueOf(path) ?? (depth === 0 ? {} : null);
  if (value === null) return holder.replaceChildren(element("p", "faint", "Choose an entry, or something on the map."));
  const change = (/** @type {unknown} */ after) => (set(path, rebase(value, after ?? null, valueOf(path) ?? value)), commit());
  const file = Object.assign(element("input", ""), { value: fileOf(path), name: "file", ariaLabel: "File", disabled: draft.saved.has(keyOf(path)) });
  file.setAttribute("list", "files");
  file.addEventListener("change", () => (set(path, valueOf(path), file.value), commit()));

  // A cause begins with the whole path of what is wrong, which says more than a line with several keys.
  const named = (/** @type {string} */ cause) => cause.split(`${path.join(".")}.`)[1]?.match(/^\w+/)?.[0];
  const problems = draft.problems.filter((it) => keyOf(it.path) === keyOf(path)).map((it) => ({ ...it, key: named(it.cause) ?? it.key }));
  const [canvas, focused] = [element("canvas", "curve"), holder.querySelector(":focus")?.getAttribute("name")];
  holder.replaceChildren(
    element("h2", "", path.join("."), file, depth > 0 ? button("Delete", () => change(null)) : ""),
    element("p", "faint", resolve(schema).description ?? ""),
    path[0] === "levels" ? canvas : "",
    field(schema, { name: "", value, change, problems }, true),
  );
  if (path[0] === "levels") drawCurve(canvas, resolve(schema));
  const successor = /** @type {HTMLElement | null} */ (holder.querySelector(`[name="${CSS.escape(focused ?? "?")}"]`));
  successor?.focus();
  if (successor instanceof HTMLInputElement) successor.select();
}
