import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "debian", name: "ruby-rack", version: "2.2.*" },
    { registry: "debian", name: "ruby-activerecord", version: "2:6.1.7*" },
  ],
  files: /\.rb$/,
  oracle: ctags({
    language: "Ruby",
    functions: ["method", "singletonMethod", "accessor", "alias"],
    types: ["class", "module"],
  }),
};
