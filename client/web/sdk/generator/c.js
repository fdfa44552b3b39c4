// Writes messages as a C header, on top of `throng_wire.h`.
// @ts-check

/** @import { Definitions, Struct, Type } from "./parse.js" */
import { isInternal } from "./parse.js";

/** @type {Record<string, string>} Those that are written as another is. */
const ALIASES = { key: "fixed32", entityId: "u64", text: "bytes" };
const KEYWORDS = new Set(["class", "template", "new", "delete", "default", "friend", "register", "signed", "auto"]);

/** @param {string} name */
const snake = (name) => name.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();

/** @param {string} doc @param {string} indent */
const comment = (doc, indent = "") => (doc ? `${indent}// ${doc}\n` : "");

/** @param {Type} type @returns {string} What follows `throng_read_`. */
const codec = (type) =>
  "of" in type ? "bytes" : type.kind === "struct" ? snake(type.name) : (ALIASES[type.name] ?? type.name);

/** @param {Type} type @param {string} name @returns {string} */
function declare(type, name) {
  if (type.kind === "option") return `struct { bool is_set; ${declare(type.of, "value")}; } ${name}`;
  if (type.kind === "array") return declare(type.of, `${name}[${type.length}]`);
  if (type.kind === "struct") return `Throng${type.name} ${name}`;
  const [, sign, bits] = /^(i|u|fixed)(\d+)$/.exec(codec(type)) ?? [];
  return `${bits ? `${sign === "i" ? "" : "u"}int${bits}_t` : codec(type) === "bool" ? "bool" : "ThrongBytes"} ${name}`;
}

/** @param {Type} type @param {string} place @param {boolean} reads @returns {string} */
function move(type, place, reads) {
  if (type.kind === "option") {
    const flag = reads ? `${place}.is_set = throng_read_presence(from);` : `throng_write_bool(to, ${place}.is_set);`;
    return `${flag} if (${place}.is_set) { ${move(type.of, `${place}.value`, reads)} }`;
  } else if (type.kind === "array") {
    const index = "ijk"[place.split("[").length - 1];
    return `for (int ${index} = 0; ${index} < ${type.length}; ${index}++) { ${move(type.of, `${place}[${index}]`, reads)} }`;
  }
  return reads ? `${place} = throng_read_${codec(type)}(from);` : `throng_write_${codec(type)}(to, ${place});`;
}

/** @param {Struct} struct */
function writeStruct({ name, doc, role, tag, fields }) {
  const [type, id] = [`Throng${name}`, snake(name)];
  const named = fields.map((it) => ({ ...it, name: KEYWORDS.has(it.name) ? `${it.name}_` : it.name }));
  const note = (/** @type {Type} */ it) =>
    it.kind === "list" ? ` Read each with \`throng_read_${codec(it.of)}\`.` : "";
  const members = named.map((it) => `${comment(it.doc + note(it.type), "  ")}  ${declare(it.type, it.name)};\n`);
  const moves = (/** @type {boolean} */ reads) =>
    named.map((it) => `  ${move(it.type, `it.${it.name}`, reads)}\n`).join("") ||
    `  (void)${reads ? "from" : "to; (void)it"};\n`;
  return `${comment(doc)}typedef struct ${type} {\n${members.join("") || "  char unused;\n"}} ${type};
static inline ${type} throng_read_${id}(ThrongReader *from) {\n  ${type} it;\n  memset(&it, 0, sizeof it);\n${moves(true)}  return it;\n}
static inline void throng_write_${id}(ThrongWriter *to, ${type} it) {\n${moves(false)}}
${role === "struct" ? "" : `THRONG_${role.toUpperCase()}(${type}, ${id}, ${id.toUpperCase()}, ${tag})\n`}`;
}

/** @param {Definitions} definitions @param {boolean} isBuiltIn @returns {string[]} */
export function write({ codes, bits, structs }, isBuiltIn) {
  /** @param {string} name @param {string[][]} rows */
  const constants = (name, rows) =>
    `enum {\n${rows.map(([constant, value, doc]) => `  THRONG_${snake(name).toUpperCase()}_${constant} = ${value}, // ${doc}\n`).join("")}};\n`;
  return [
    `#pragma once\n\n#include "throng_${isBuiltIn ? "wire" : "messages"}.h"\n`,
    ...codes.map(
      (it) =>
        comment(it.doc) +
        constants(
          it.name,
          it.rows.map((row) => [row.constant, row.code, row.text]),
        ),
    ),
    ...bits.map((it) =>
      constants(
        it.name,
        it.rows.map((row) => [row.constant, row.value, row.doc]),
      ),
    ),
    ...structs.filter((it) => !isInternal(it)).map(writeStruct),
  ];
}
