import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "crates", name: "regex-syntax", version: "0.8.5" },
    { registry: "crates", name: "serde_json", version: "1.0.133" },
    { registry: "crates", name: "bytes", version: "1.9.0" },
  ],
  files: /\.rs$/,
  oracle: ctags({
    language: "Rust",
    functions: ["function", "method"],
    types: ["struct", "enum", "interface", "typedef"],
  }),
};
