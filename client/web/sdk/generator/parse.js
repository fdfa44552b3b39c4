// Reads what Rust files define with `wire_structs!`, `fields!` and `codes!`.
// @ts-check

/** @typedef {{ kind: "option" | "list", of: Type } | { kind: "array", of: Type, length: number } | { kind: "plain" | "struct", name: string }} Type */
/** @typedef {{ name: string, doc: string, type: Type }} Field */
/** @typedef {{ name: string, doc: string, role: "struct" | "message" | "request", tag?: string, fields: Field[] }} Struct */
/** @typedef {{ name: string, doc: string, rows: { code: string, constant: string, id: string, text: string }[] }} Codes */
/** @typedef {{ name: string, rows: { doc: string, constant: string, value: string }[] }} Bits */
/** @typedef {{ codes: Codes[], bits: Bits[], structs: Struct[] }} Definitions Each struct comes after those that it holds. */

/** The types that are written in one way each, by their names in Rust. */
const PLAIN = new Map([
  ...["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "bool"].map((it) => /** @type {const} */ ([it, it])),
  ...Object.entries({ Key: "key", EntityId: "entityId", "&str": "text", "&[u8]": "bytes" }),
  ...Object.entries({ Affixes: "affixes", Body: "body", Symbol: "symbol", CloseReason: "u8" }),
]);

const DOC = String.raw`((?:\s*///.*)*)(?:\s*#\[.*\])*\s*`;

/** @param {string} problem @returns {never} */
export function fail(problem) {
  console.error(`error: ${problem}`);
  process.exit(1);
}

/** @param {string} lines @returns {string} One line, without links. */
const prose = (lines) =>
  lines
    .replace(/\s*\/\/\/ ?/g, " ")
    .replace(/\[(`?[^\]]+)\](\([^)]*\))?/g, "$1")
    .trim();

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

/** @param {string} rust @param {string[]} codes @param {boolean} isFixed @returns {Type} */
function typeOf(rust, codes, isFixed) {
  const [, wrapper, element, item, length] = /^(?:(Option<|List<'a, )(.+)>|\[(.+); (\d+)\])$/.exec(rust) ?? [];
  if (item) return { kind: "array", of: typeOf(item, codes, isFixed), length: Number(length) };
  if (element) return { kind: wrapper === "Option<" ? "option" : "list", of: typeOf(element, codes, isFixed) };
  const bare = rust.replace(/<'a>$|(?<=&)'a /g, "");
  const name =
    isFixed && /^u(32|64)$/.test(bare) ? bare.replace("u", "fixed") : codes.includes(bare) ? "u8" : PLAIN.get(bare);
  return name ? { kind: "plain", name } : { kind: "struct", name: bare };
}

/** @param {Type} type @returns {{ kind: string, name: string }} What is inside all lists and options. */
export const core = (type) => ("of" in type ? core(type.of) : type);

/** @param {string} block @param {string[]} codes @param {boolean} isFixed @returns {Struct[]} */
function structsIn(block, codes, isFixed) {
  const pattern = String.raw`${DOC}(?:pub(?:\(\w+\))? )?(?:struct )?(\w+)(?:<'a>)?(?: = (\d+))? \{(|\n[^]*?\n\s*)\}`;
  return cover(block, pattern).map(([, doc, name, tag, body]) => {
    const found = cover(body, String.raw`${DOC}(\w+): (.+),`);
    const fields = found.map(([, doc, name, type]) => ({ name, doc: prose(doc), type: typeOf(type, codes, isFixed) }));
    return {
      name,
      doc: prose(doc),
      role: !tag ? "struct" : /^A request/.test(prose(doc)) ? "request" : "message",
      tag,
      fields,
    };
  });
}

/** @param {Struct[]} structs @returns {Struct[]} */
function inOrder(structs) {
  /** @type {Set<Struct>} */
  const done = new Set();
  const visit = (/** @type {Struct} */ struct) => {
    const held = struct.fields.map((it) => core(it.type)).filter((it) => it.kind === "struct" || it.name === "affixes");
    const names = held.map((it) => it.name.replace("affixes", "Affix"));
    const missing = names.find((name) => structs.every((it) => it.name !== name));
    if (missing)
      fail(`the type ${missing} is not known; name its file too, or for one of Throng's add --uses codec/src`);
    structs.filter((it) => it !== struct && names.includes(it.name)).forEach(visit);
    done.add(struct);
  };
  structs.forEach(visit);
  return [...done];
}

/** @param {string} name @param {string} doc @param {string} body @returns {Codes} */
function codesIn(name, doc, body) {
  const found = cover(body, String.raw`\s*(\d+) (\w+) (?:("\w+") )?(".*"),`);
  const rows = found.map(([, code, constant, id, text]) => ({
    code,
    constant,
    id: id ?? `"${constant.toLowerCase()}"`,
    text,
  }));
  return { name, doc: prose(doc), rows };
}

/** @param {string} source @returns {Definitions} */
export function parse(source) {
  const lists = blocks(source, "codes!").flatMap(([, block]) =>
    cover(block, String.raw`${DOC}(\w+) \{(\n[^]*?\n) {4}\}`),
  );
  const codes = [
    ...lists.map(([, doc, name, body]) => codesIn(name, doc, body)),
    ...blocks(source, "reasons!").map(([, body]) => codesIn("CloseReason", "Why a connection ended.", body)),
  ];
  const bits = blocks(source, "impl (Status|Permissions)").map(([, name, block]) => {
    const constants = [...block.matchAll(new RegExp(String.raw`${DOC}pub const (\w+): u\d+ = (.+);`, "g"))];
    return { name, rows: constants.map(([, doc, constant, value]) => ({ doc: prose(doc), constant, value })) };
  });
  const [structs, layouts] = [String.raw`(?:\w+::)*wire_structs!`, "fields!"].map((macro, place) =>
    blocks(source, macro).flatMap(([, block]) =>
      structsIn(
        block,
        codes.map((it) => it.name),
        place === 1,
      ),
    ),
  );
  if (structs.length === 0) fail("those files have no `wire_structs!` at the start of a line");
  return { codes, bits, structs: inOrder([...structs, ...layouts]) };
}

/** @param {Struct} struct @returns {boolean} Only the native SDK itself reads or writes it. */
export const isInternal = (struct) => struct.fields.some((it) => ["body", "symbol"].includes(core(it.type).name));
