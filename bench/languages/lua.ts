import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "debian", name: "lua-penlight", version: "1.13.1*" },
    { registry: "debian", name: "luarocks", version: "3.8.0*" },
  ],
  files: /\.lua$/,
  oracle: ctags({
    language: "Lua",
    functions: ["function"],
    types: [],
    // Ctags takes any line with `=` and "function" for a definition, such as `f = function_arg(f)`.
    isWrong: (_, line) => !/(?<!=.*)\bfunction\s+[\w.:]+\s*\(|^[^=]*=\s*function\s*\(/.test(line),
  }),
};
