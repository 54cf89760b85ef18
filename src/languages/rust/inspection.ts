import { posix } from "node:path";
import { foldersAbove } from "../../base/project";
import type { InspectionRules } from "../../semantics/inspection";
import { callsSomething, isInType, isValue, noLinks } from "../../semantics/inspection";

export const inspection: InspectionRules = {
  branches: ["loop"],
  isTest: ({ signature }) => /^#\[(cfg\(test\)|test)\]/.test(signature),
  // A crate's modules are compiled together, so none loads another.
  links: noLinks,
  isPlainMember: (_, parent) => isInType(parent) && !/\bfor\b|^#/.test(parent?.signature ?? ""),
  actsByItself: (symbol, code) => isValue(symbol) && callsSomething(symbol, code),
  reachOf: ({ signature }) => (/^pub\s/.test(signature) ? "public" : "project"),
  reexports: { files: /(^|\/)(lib|mod)\.rs$/, statement: /^[ \t]*pub use [^;]+/gm, filler: /^self$/ },
  openTest:
    ({ has, textOf }) =>
    (path) => {
      const home = foldersAbove(path).find((folder) => has(posix.join(folder, "Cargo.toml"))) ?? ".";
      const inHome = (name: string): string => posix.join(home, name);
      const isProgram = has(inHome("src/main.rs")) || has(inHome("main.rs"));
      return !isProgram || has(inHome("src/lib.rs")) || /^\[lib\]/m.test(textOf(inHome("Cargo.toml")));
    },
};
