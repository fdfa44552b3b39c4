#!/usr/bin/env node
// Writes TypeScript for the messages that Rust files define with `wire_structs!`.
// @ts-check

import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

/** @typedef {{ type: string, codec: string }} Form A Rust type in TypeScript, and the expression that reads it. */
/** @typedef {{ name: string, doc: string, tag?: string, fields: { name: string, doc: string, type: string }[] }} Struct */

/** @type {Record<string, string[]>} */
const PLAIN = {
  number: ["u8", "i8", "u16", "i16", "u32", "i32", "Key"],
  bigint: ["u64", "i64", "EntityId"],
  boolean: ["bool"],
  "wire.Body": ["Body"],
  "wire.SymbolCode": ["Symbol"],
};

const DOC = String.raw`((?:\s*///.*)*)(?:\s*#\[.*\])*\s*`;

/** @param {string} problem @returns {never} */
function fail(problem) {
  console.error(`error: ${problem}`);
  process.exit(1);
}

/** @param {string} name */
const camel = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

/** @param {string} lines */
function comment(lines) {
  const text = lines.replace(/\s*\/\/\/ ?/g, " ").replace(/\[(`?[^\]]+)\](\([^)]*\))?/g, "$1");
  return text ? `/**${text.replace(/`(\w+)`/g, (word) => camel(word)).replaceAll("*/", "* /")} */\n` : "";
}

/** The insides of each use of a macro, or each block, that starts a line. @param {string} source @param {string} head */
const blocks = (source, head) => [...source.matchAll(new RegExp(String.raw`^${head} \{\n([^]*?)^\}`, "gm"))];

/** All matches, which must cover the text. @param {string} text @param {string} pattern */
function cover(text, pattern) {
  const [plain, regex] = [text.replace(/^\s*\/\/(?!\/).*$/gm, ""), new RegExp(pattern, "gy")];
  const rest = plain.replace(regex, "").trim();
  return rest
    ? fail(`cannot read ${JSON.stringify(rest.slice(0, 80))}; format it as Throng's`)
    : [...plain.matchAll(regex)];
}

/** @param {string} block @returns {Struct[]} */
function structsIn(block) {
  const pattern = String.raw`${DOC}(?:pub(?:\(\w+\))? )?(?:struct )?(\w+)(?:<'a>)?(?: = (\d+))? \{(|\n[^]*?\n\s*)\}`;
  return cover(block, pattern).map(([, doc, name, tag, body]) => {
    const fields = cover(body, String.raw`${DOC}(\w+): (.+),`);
    return { name, doc, tag, fields: fields.map(([, doc, name, type]) => ({ name: camel(name), doc, type })) };
  });
}

/** @param {string} rust @param {Map<string, Form>} named @param {boolean} isFixed @returns {Form} */
function formOf(rust, named, isFixed) {
  const bare = rust.replace(/<'a>$|(?<=&)'a /g, "");
  const [, wrapper, element, item, length] = /^(?:(Option<|List<'a, )(.+)>|\[(.+); (\d+)\])$/.exec(rust) ?? [];
  if (element ?? item) {
    const { type, codec } = formOf(element ?? item, named, isFixed);
    if (item) return { type: `${type}[]`, codec: `wire.array(${codec}, ${length})` };
    if (wrapper === "Option<") return { type: `${type} | undefined`, codec: `wire.option(${codec})` };
    return { type: type.includes("|") ? `(${type})[]` : `${type}[]`, codec: `wire.list(${codec})` };
  }
  if (bare === "&str") return { type: "string", codec: "wire.text" };
  if (bare === "&[u8]") return { type: "Uint8Array", codec: "wire.bytes" };
  if (bare === "Affixes") return { type: "Affix[]", codec: "wire.counted(Affix)" };
  const type = Object.keys(PLAIN).find((it) => PLAIN[it].includes(bare));
  const codec = isFixed && /^u(32|64)$/.test(bare) ? bare.replace("u", "fixed") : bare[0].toLowerCase() + bare.slice(1);
  return type
    ? { type, codec: `wire.${codec}` }
    : (named.get(bare) ?? fail(`the type ${rust} is not known; name its file too`));
}

/** @param {Struct} struct @param {Map<string, Form>} named @param {boolean} isFixed */
function writeStruct({ name, doc, tag, fields }, named, isFixed) {
  const forms = fields.map((field) => ({ ...field, ...formOf(field.type, named, isFixed) }));
  const members = forms.map(
    (it) => `  ${comment(it.doc)}  ${it.name}${it.type.endsWith("undefined") ? "?" : ""}: ${it.type};\n`,
  );
  const shape = forms.length ? `interface ${name} {\n${members.join("")}}` : `type ${name} = Record<string, never>;`;
  const maker = !tag ? "struct" : /^\s*\/\/\/ A request/.test(doc) ? "request" : "message";
  const codecs = forms.map((it) => `${it.name}: ${it.codec}`).join(", ");
  return `${comment(doc)}export ${shape}\nexport const ${name} = wire.${maker}<${name}>(${tag ? `${tag}, ` : ""}{ ${codecs} });\n`;
}

/** @param {string} doc @param {string} name @param {string} body */
function writeCodes(doc, name, body) {
  const rows = cover(body, String.raw`\s*(\d+) (\w+) (?:("\w+") )?(".*"),`);
  const row = (/** @type {string[]} */ [, code, constant, id, text]) =>
    `  ${constant}: [${code}, ${id ?? `"${constant.toLowerCase()}"`}, ${text}],\n`;
  return `${comment(doc)}export const ${name} = wire.codes({\n${rows.map(row).join("")}});\n`;
}

/** Each struct after those that it holds. @param {Struct[]} structs */
function inOrder(structs) {
  /** @type {Set<Struct>} */
  const done = new Set();
  const visit = (/** @type {Struct} */ struct) => {
    const words = struct.fields.flatMap((field) => field.type.replace("Affixes", "Affix").split(/\W+/));
    structs.filter((it) => it !== struct && words.includes(it.name)).forEach(visit);
    done.add(struct);
  };
  structs.forEach(visit);
  return [...done];
}

/** @param {string} source @param {string} head */
function generate(source, head) {
  const codes = blocks(source, "codes!").flatMap(([, block]) =>
    cover(block, String.raw`${DOC}(\w+) \{(\n[^]*?\n) {4}\}`),
  );
  const [structs, layouts] = [String.raw`(?:\w+::)*wire_structs!`, "fields!"].map((macro) =>
    blocks(source, macro).flatMap(([, block]) => structsIn(block)),
  );
  /** @type {Map<string, Form>} */
  const named = new Map(structs.map(({ name }) => [name, { type: name, codec: name }]));
  for (const name of ["CloseReason", ...codes.map((it) => it[2])])
    named.set(name, { type: "number", codec: "wire.u8" });
  const bits = blocks(source, "impl (Status|Permissions)").map(([, name, block]) => {
    const constants = [...block.matchAll(new RegExp(String.raw`${DOC}pub const (\w+): u\d+ = (.+);`, "g"))];
    const rows = constants.map(([, doc, constant, value]) => `  ${comment(doc)}  ${constant}: ${value},\n`);
    return `export const ${name}Bits = {\n${rows.join("")}} as const;\n`;
  });
  if (structs.length === 0) fail("those files have no `wire_structs!` at the start of a line");
  return [
    `// Generated by throng-messages from the Rust definitions. Change those, and generate it again.\n\n${head}\n`,
    ...codes.map(([, doc, name, body]) => writeCodes(doc, name, body)),
    ...blocks(source, "reasons!").map(([, body]) => writeCodes("/// Why a connection ended.", "CloseReason", body)),
    ...bits,
    ...inOrder(structs).map((struct) => writeStruct(struct, named, false)),
    ...layouts.map((struct) => writeStruct(struct, named, true)),
  ].join("\n");
}

/** @param {string} path @returns {string[]} */
function sourcesIn(path) {
  const found = statSync(path, { throwIfNoEntry: false }) ?? fail(`${path} does not exist; name Rust files or folders`);
  if (found.isDirectory())
    return readdirSync(path)
      .sort()
      .flatMap((name) => sourcesIn(join(path, name)));
  return path.endsWith(".rs") ? [readFileSync(path, "utf8").replaceAll("\r\n", "\n")] : [];
}

const { values, positionals } = parseArgs({
  options: { out: { type: "string" }, check: { type: "boolean" }, builtin: { type: "boolean" } },
  allowPositionals: true,
});
const out = values.out ?? fail("name the result: throng-messages FILE.rs… --out FILE.ts [--check]");
const head = values.builtin ? 'import * as wire from "./codec/wire.js";' : 'import { wire } from "throng-client";';
const text = generate(positionals.flatMap(sourcesIn).join("\n"), head);
if (!values.check) writeFileSync(out, text);
else if (readFileSync(out, "utf8") !== text) fail(`${out} is out of date; generate it again, without --check`);
