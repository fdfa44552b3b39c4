// Writes messages as TypeScript, on top of `src/codec/wire.ts`.
// @ts-check

/** @import { Bits, Codes, Definitions, Struct, Type } from "./parse.js" */

/** @type {Record<string, string>} All others are numbers. */
const PLAIN = {
  ...{ u64: "bigint", i64: "bigint", fixed64: "bigint", entityId: "bigint", bool: "boolean", text: "string" },
  ...{ bytes: "Uint8Array", affixes: "Affix[]", body: "wire.Body", symbol: "wire.SymbolCode" },
};

/** @param {string} name */
const camel = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

/** @param {string} doc */
const comment = (doc) =>
  doc ? `/** ${doc.replace(/`(\w+)`/g, (word) => camel(word)).replaceAll("*/", "* /")} */\n` : "";

/** @param {Type} of @returns {{ type: string, codec: string }} */
function formOf(of) {
  if (!("of" in of)) {
    if (of.kind === "struct") return { type: of.name, codec: of.name };
    return {
      type: PLAIN[of.name] ?? "number",
      codec: of.name === "affixes" ? "wire.counted(Affix)" : `wire.${of.name}`,
    };
  }
  const { type, codec } = formOf(of.of);
  if (of.kind === "array") return { type: `${type}[]`, codec: `wire.array(${codec}, ${of.length})` };
  if (of.kind === "option") return { type: `${type} | undefined`, codec: `wire.option(${codec})` };
  return { type: type.includes("|") ? `(${type})[]` : `${type}[]`, codec: `wire.list(${codec})` };
}

/** @param {Struct} struct */
function writeStruct({ name, doc, role, tag, fields }) {
  const forms = fields.map((field) => ({ ...field, ...formOf(field.type), name: camel(field.name) }));
  const members = forms.map(
    (it) => `  ${comment(it.doc)}  ${it.name}${it.type.endsWith("undefined") ? "?" : ""}: ${it.type};\n`,
  );
  const shape = forms.length ? `interface ${name} {\n${members.join("")}}` : `type ${name} = Record<string, never>;`;
  const codecs = forms.map((it) => `${it.name}: ${it.codec}`).join(", ");
  return `${comment(doc)}export ${shape}\nexport const ${name} = wire.${role}<${name}>(${tag ? `${tag}, ` : ""}{ ${codecs} });\n`;
}

/** @param {Codes} codes */
function writeCodes({ name, doc, rows }) {
  const lines = rows.map(({ code, constant, id, text }) => `  ${constant}: [${code}, ${id}, ${text}],\n`);
  return `${comment(doc)}export const ${name} = wire.codes({\n${lines.join("")}});\n`;
}

/** @param {Bits} bits */
function writeBits({ name, rows }) {
  const lines = rows.map(({ doc, constant, value }) => `  ${comment(doc)}  ${constant}: ${value},\n`);
  return `export const ${name}Bits = {\n${lines.join("")}} as const;\n`;
}

/** @param {Definitions} definitions @param {boolean} isBuiltIn @returns {string[]} */
export function write({ codes, bits, structs }, isBuiltIn) {
  const head = isBuiltIn ? 'import * as wire from "./codec/wire.js";\n' : 'import { wire } from "throng-client";\n';
  return [head, ...codes.map(writeCodes), ...bits.map(writeBits), ...structs.map(writeStruct)];
}
