import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "npm", name: "leveldown", version: "6.1.1" },
    { registry: "debian", name: "libfmt-dev", version: "9.1.0+ds1-*" },
    { registry: "debian", name: "nlohmann-json3-dev", version: "3.11.2-*" },
  ],
  files: /^leveldown\/deps\/.*\.cc$|^libfmt-dev\/.*\.h$|\.hpp$/,
  oracle: ctags({
    language: "C++",
    flags: ["--kinds-C++=+p"],
    functions: ["function", "prototype"],
    types: ["class", "struct", "union", "enum", "typedef"],
    // Ctags takes a macro's call, such as `TEST(Suite, Name)`, for a function of the macro's name.
    isWrong: ({ name, kind }) =>
      /^(function|prototype)$/.test(kind) && /^(TEST|BENCHMARK|[A-Z]+(_[A-Z]+)+)$/.test(name),
  }),
};
