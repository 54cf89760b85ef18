import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "crates", name: "lua-src", version: "547.0.0" },
    { registry: "crates", name: "libz-sys", version: "1.1.20" },
    { registry: "npm", name: "hiredis", version: "0.5.0" },
  ],
  files: /^(lua-src\/lua-5\.4[^/]*|libz-sys\/src\/zlib|hiredis\/deps\/hiredis)\/[^/]+\.[ch]$/,
  oracle: ctags({
    language: "C",
    flags: ["--kinds-C=+p"],
    functions: ["function", "prototype"],
    types: ["struct", "union", "enum", "typedef"],
    // In `T (name)(…)` Ctags takes the type for the name.
    isWrong: ({ name }, line) => new RegExp(`\\b${name} +\\(\\w+\\) *\\(`).test(line),
  }),
};
