// Forms made from the world's JSON Schema. A key that is left empty is not written, and has its default.

import { button, element } from "../dom.js";
import { draft, pathsIn } from "./draft.js";

/** @import { Problem, Value } from "./draft.js" */
/** @typedef {Record<string, any>} Schema */
/** @typedef {{name: string, value: Value, change: (value: Value) => void, problems: Problem[], fallback?: Value}} Slot Its name is its dotted path. */

/** @type {Schema} */
export const root = {};

/** @param {Schema} schema @returns {Schema} With the definition that it refers to. */
export function resolve(schema) {
  const name = schema.allOf?.[0].$ref.split("/").pop();
  return name ? { ...root.definitions[name], ...schema, allOf: undefined } : schema;
}

/** @param {Schema} given @returns {Value} The least that it takes. */
export function blank(given) {
  const schema = resolve(given);
  if ("const" in schema) return schema.const;
  if (schema.oneOf) return blank(schema.oneOf[0]);
  if (schema.type === "array") return Array.from({ length: schema.minItems }, () => blank(schema.items));
  if (schema.type === "object") return Object.fromEntries((schema.required ?? []).map((/** @type {string} */ key) => [key, blank(schema.properties[key])]));
  return schema.type === "string" ? "" : schema.type === "boolean" ? false : Math.min(Math.max(0, schema.minimum), schema.maximum);
}

/** @param {Problem} problem @returns {HTMLElement} */
export const complaint = (problem) => element("p", "problem", `${problem.cause}; ${problem.suggestion}`);

/**
 * @template {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control
 * @param {Control} made @param {Slot} slot @param {(text: string) => Value} read @returns {Control}
 */
function control(made, { name, value, change }, read) {
  Object.assign(made, { name, ariaLabel: name, value: value ?? "" });
  made.addEventListener("change", () => change(made.value === "" ? undefined : read(made.value)));
  return made;
}

/** @param {string[]} words @param {Slot} slot @param {Value} fallback @param {(word: string) => Value} read @returns {HTMLElement} */
function choice(words, slot, fallback, read = (it) => it) {
  const all = [...new Set([...words, String(slot.value ?? "")])].filter(Boolean).map((it) => new Option(it));
  return control(element("select", slot.value === undefined ? "unset" : "", new Option(String(fallback ?? ""), ""), ...all), slot, read);
}

/** @param {HTMLInputElement} input @param {string[]} words @returns {HTMLElement} They are listed once it has the focus. */
function suggesting(input, words) {
  const list = Object.assign(element("datalist", ""), { id: `list-${input.name}` });
  input.setAttribute("list", list.id);
  input.addEventListener("focus", () => list.replaceChildren(...words.map((it) => new Option(it))));
  return element("span", "", input, list);
}

/** What is no number stays a text, which the check then names. @param {string} text @returns {Value} */
const numberIn = (text) => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : text);

/** @param {Schema} schema @param {Slot} slot @returns {HTMLElement} */
function scalar(schema, slot) {
  if (schema.oneOf) return choice(schema.oneOf.map((/** @type {Schema} */ it) => it.const), slot, schema.default);
  if (schema.type === "boolean") return choice(["true", "false"], slot, schema.default, (it) => it === "true");
  if (schema.maxLength > 300) return control(element("textarea", ""), slot, String);
  const input = control(element("input", ""), slot, schema.type === "string" ? String : numberIn);
  input.placeholder = slot.fallback ?? schema.default ?? "";
  if (schema["x-table"]) return suggesting(input, pathsIn(schema["x-table"]).map((it) => it[1]));
  if (/\b(icon|model)$/.test(slot.name)) return suggesting(input, draft.world.assets);
  if (schema.type !== "string") Object.assign(input, { inputMode: "decimal", title: `From ${schema.minimum} to ${schema.maximum}` });
  return input;
}

/** @param {Slot} slot @param {string | number} key @param {(value: Value) => Value} whole @returns {Slot} */
function within(slot, key, whole) {
  const name = slot.name ? `${slot.name}.${key}` : String(key);
  return { name, value: slot.value?.[key], change: (value) => slot.change(whole(value)), problems: [] };
}

/** @param {Value} object @param {string} key @param {Value} value @returns {Value} */
const withKey = (object, key, value) => Object.fromEntries(Object.entries({ ...object, [key]: value }).filter((it) => it[1] !== undefined));

/** As a new entry's keys are written. @param {Value} object @param {Schema} schema @returns {Value} */
const inOrder = (object, schema) => ({ ...Object.fromEntries(["type", ...Object.keys(schema.properties)].filter((it) => it in object).map((it) => [it, null])), ...object });

/** @param {string} text @param {string} label @param {() => void} action @returns {HTMLElement} */
const small = (text, label, action) => Object.assign(button(text, action, "small"), { ariaLabel: label, name: label });

/** @param {Schema} schema @param {Slot} slot @returns {HTMLElement} */
function list(schema, slot) {
  const isFixed = schema.minItems === schema.maxItems;
  /** @type {Value[]} */
  const items = Array.isArray(slot.value) ? slot.value : (schema.default ?? (isFixed ? Array(schema.minItems).fill(undefined) : []));
  const rows = items.map((_, place) => {
    const whole = (/** @type {Value} */ value) => {
      const all = items.map((it, at) => (at === place ? value : it));
      return value === undefined && (isFixed || (items.length === 1 && !schema.default?.length)) ? undefined : all.filter((it) => isFixed || it !== undefined).map((it) => it ?? blank(schema.items));
    };
    const inner = within({ ...slot, value: items }, place, whole);
    if (isFixed && slot.value === undefined) [inner.fallback, inner.value] = [inner.value, undefined];
    return element("div", "row", field(schema.items, inner, true), isFixed ? "" : small("×", `Remove ${inner.name}`, () => inner.change(undefined)));
  });
  const add = small("+ add", `Add to ${slot.name}`, () => slot.change([...items, blank(schema.items)]));
  return element("div", isFixed ? "row" : "items", ...rows, items.length < schema.maxItems ? add : "");
}

/** @param {Schema} schema @param {Slot} slot @returns {HTMLElement} */
function table(schema, slot) {
  const keys = { ...slot, value: slot.value ?? schema.default ?? {} };
  const rows = Object.keys(keys.value).map((key) => {
    const inner = within(keys, key, (value) => withKey(keys.value, key, value));
    return element("div", "row", element("code", "", key), field(schema.additionalProperties, inner, true), small("×", `Remove ${inner.name}`, () => inner.change(undefined)));
  });
  const change = (/** @type {string} */ key) => slot.change(withKey(keys.value, key, keys.value[key] ?? blank(schema.additionalProperties)));
  return element("div", "items", ...rows, scalar({ ...resolve(schema.propertyNames), default: "+ add" }, { name: `Add to ${slot.name}`, value: undefined, change, problems: [] }));
}

/** @param {Schema} schema @param {Slot} slot @returns {HTMLElement} */
function record(schema, slot) {
  const known = Object.entries(/** @type {Record<string, Schema>} */ (schema.properties)).filter(([, it]) => !("const" in it));
  const rows = known.map(([key, inner]) => {
    const own = within(slot, key, (value) => inOrder(withKey(slot.value, key, value), schema));
    const label = element("span", own.value === undefined ? "faint" : "", key.replaceAll("_", " ") + (schema.required.includes(key) ? " *" : ""));
    const problems = slot.problems.filter((it) => it.key === key).map(complaint);
    const row = element("div", problems.length > 0 ? "field bad" : "field", label, element("div", "", field(inner, own), ...problems));
    return Object.assign(row, { title: inner.description ?? "" });
  });
  const strays = Object.keys(slot.value ?? {}).filter((key) => !(key in schema.properties));
  const removers = strays.map((key) => small(`× ${key}`, `Remove ${key}`, () => slot.change(withKey(slot.value, key, undefined))));
  const others = slot.problems.filter((it) => known.every(([key]) => key !== it.key));
  return element("div", "record", ...others.map(complaint), ...removers, ...rows);
}

/** What one variant shares with the next stays. @param {Schema} schema @param {Slot} slot @returns {HTMLElement} */
function variants(schema, slot) {
  /** @type {Map<string, Schema>} */
  const all = new Map(schema.oneOf.map((/** @type {Schema} */ it) => [it.properties.type.const, it]));
  const chosen = all.get(slot.value?.type);
  const type = within(slot, "type", (word) => {
    const next = all.get(word) ?? schema.oneOf[0];
    return { type: next.properties.type.const, ...blank(next), ...Object.fromEntries(Object.entries(slot.value ?? {}).filter(([key]) => key in next.properties && key !== "type")) };
  });
  return element("div", "items", choice([...all.keys()], type, ""), chosen ? record(chosen, slot) : "");
}

/** @param {Schema} given @param {Slot} slot @param {boolean} isHeld Something else takes it away. @returns {HTMLElement} */
export function field(given, slot, isHeld = false) {
  const schema = resolve(given);
  const compound = schema.properties ? record : schema.oneOf?.[0].properties ? variants : undefined;
  if (!compound) return schema.type === "array" ? list(schema, slot) : schema.propertyNames ? table(schema, slot) : scalar(schema, slot);
  if (isHeld) return compound(schema, slot);
  if (slot.value === undefined) return small("+ set", `Set ${slot.name}`, () => slot.change(blank(schema)));
  return element("div", "row", compound(schema, slot), small("×", `Remove ${slot.name}`, () => slot.change(undefined)));
}
