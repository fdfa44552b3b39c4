// Writes the client into a folder that a server can serve: node bundle.js [FOLDER]

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

const outdir = resolve(process.argv[2] ?? "dist");
await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["game/main.tsx", "game/style/main.css", "game/index.html", "game/icon.svg"],
  entryNames: "[name]",
  loader: { ".html": "copy", ".svg": "copy" },
  // The SDK is taken as source, so that bundling needs no compiler.
  alias: { "throng-client": "./sdk/src/index.ts", "#socket": "./sdk/src/net/socket.ts" },
  tsconfigRaw: { compilerOptions: { strict: true, jsx: "react-jsx", jsxImportSource: "preact" } },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  legalComments: "linked",
  outdir,
});
writeFileSync(join(outdir, "main.js.gz"), gzipSync(readFileSync(join(outdir, "main.js")), { level: 9 }));
