// What the package exports, as its types declare it, held to its snapshot.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import ts from "typescript";

const index = join(import.meta.dirname, "../dist/index.d.ts");
const program = ts.createProgram([index], { strict: true, target: ts.ScriptTarget.ES2023, types: [] });
const checker = program.getTypeChecker();
const show = (type) => checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);

/** Public, and not the language's own. */
function isOurs({ name, declarations = [] }) {
  const isForeign = (it) =>
    ts.getCombinedModifierFlags(it) & ts.ModifierFlags.Private ||
    program.isSourceFileDefaultLibrary(it.getSourceFile());
  return !["prototype", "#private"].includes(name) && !declarations.some(isForeign);
}

function* members(path, type) {
  for (const it of checker.getPropertiesOfType(type).filter(isOurs))
    yield `${path}${it.name}: ${show(checker.getTypeOfSymbol(it))}`;
}

function* lines(prefix, module) {
  for (const exported of checker.getExportsOfModule(module)) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const path = prefix + exported.name;
    if (symbol.flags & ts.SymbolFlags.Module) {
      yield* lines(`${path}.`, symbol);
      continue;
    }
    if (symbol.flags & ts.SymbolFlags.Type) yield* members(`${path}#`, checker.getDeclaredTypeOfSymbol(symbol));
    if (!(symbol.flags & ts.SymbolFlags.Value)) continue;
    const type = checker.getTypeOfSymbol(symbol);
    if (symbol.flags & ts.SymbolFlags.Class) {
      if (exported.declarations.some(ts.isTypeOnlyImportOrExportDeclaration)) continue;
      for (const it of type.getConstructSignatures()) yield `${path}: new ${checker.signatureToString(it)}`;
    }
    if (["Codec", "Message", "Request"].includes(type.symbol?.name) || !type.getProperties().some(isOurs))
      yield `${path}: ${show(type)}`;
    else yield* members(`${path}.`, type);
  }
}

test("the exports are those of surface.txt; THRONG_UPDATE_DOCS=1 rewrites that", () => {
  const file = new URL("surface.txt", import.meta.url);
  const now = [...lines("", checker.getSymbolAtLocation(program.getSourceFile(index)))].sort();
  if (process.env.THRONG_UPDATE_DOCS) writeFileSync(file, `${now.join("\n")}\n`);
  assert.deepEqual(now, readFileSync(file, "utf8").trimEnd().split("\n"));
});
