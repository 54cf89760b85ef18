import { posix } from "node:path";
import type { InspectionRules } from "../../semantics/inspection";
import { byVisibility, callsSomething, isValue, noLinks } from "../../semantics/inspection";

const INTERNAL = /(?<=^|\/)internal(?=\/)/;

const isProgram = (code: string): boolean => /^package main\b/m.test(code);

export const inspection: InspectionRules = {
  // Nothing imports a program, and one may share a package's folder behind a build tag.
  links: ({ code }) => (isProgram(code) ? noLinks() : undefined),
  loadedBy: (from, [specifier], resolve) => (from.endsWith("_test.go") ? [] : resolve(specifier).slice(0, 1)),
  moduleOf: posix.dirname,
  isPlainMember: (member, parent) => !parent && !/^\p{Lu}/u.test(member.name),
  actsByItself(symbol, code) {
    // The later constants of a group may take their values from this one's place.
    if (symbol.kind === "constant" && !code.startsWith("const ", symbol.start)) return true;
    return isValue(symbol) && callsSomething(symbol, code);
  },
  reachOf: byVisibility,
  internalPath: INTERNAL,
  isProgram,
  openTest:
    ({ textOf }) =>
    (path) =>
      !INTERNAL.test(path) && !isProgram(textOf(path)),
};
