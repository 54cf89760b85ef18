// Which names a file takes from each of its imports. It goes by the text, which is good enough for ranking.
import { remembered } from "../base/maps";

/** A specifier as written, and the names, with spaces between them. */
export type Import = [specifier: string, names: string];

/** Matches a statement that imports names `from` a module. With a `separator`, a name may itself be a module. */
const STATEMENTS: Record<string, { pattern: RegExp; separator?: string }> = {
  ecma: {
    pattern:
      /^(?:import|const)\b(?<names>[\w$\s,{}*:]{1,2000}?)(?:from|= require\()\s*["'](?<from>[^"'\n]+)/gm,
  },
  python: { pattern: /^[ \t]*from (?<from>[\w.]+) import (?<names>\([^()]*\)|.*)/gm, separator: "." },
  rust: { pattern: /\buse (?<from>[\w:]+)::\{(?<names>[^;]{0,2000})\};/g, separator: "::" },
};
const ECMA = /^(typescript|tsx|javascript|jsx|vue)$/;
/** It starts at the dot, which is quicker to look for. */
const QUALIFIED = /[.:](?<=\b(\w{1,40})[.:]):?(\w+)/g;
const ITEM = /^[\s({]*(?:type\s+)?([\w$*]+(?:::\w+)*)(?:\s+as\s+([\w$]+))?/;

/** Languages that import one another's files. */
export function familyOf(language: string = ""): string {
  return ECMA.test(language) ? "ecma" : /^(go|python|rust)$/.test(language) ? language : "other";
}

export function importsWithUses(text: string, language: string, specifiers: string[]): Import[] {
  const family = familyOf(language);
  const uses = new Map<string, Set<string>>();
  const byQualifier = new Map<string, Set<string>>();
  const namesOf = (specifier: string): Set<string> => remembered(uses, specifier, () => new Set());
  for (const specifier of specifiers) {
    const names = namesOf(specifier);
    const last = /\w+$/.exec(specifier.slice(-100))?.[0];
    if (!last || family === "ecma") continue;
    byQualifier.set(last, names);
    if (family === "rust" || family === "other") names.add(last);
  }
  const { pattern, separator } = STATEMENTS[family] ?? {};
  for (const match of pattern ? text.matchAll(pattern) : []) {
    const { from, names } = match.groups as { from: string; names: string };
    for (const item of names.split(",")) {
      const [, name, alias = name] = ITEM.exec(item) ?? [];
      if (!name || !alias) continue;
      namesOf(from).add(name);
      const module = separator ? from + (from.endsWith(".") ? "" : separator) + name : from;
      if (/^\w+$/.test(alias)) byQualifier.set(alias, namesOf(module));
    }
  }
  for (const match of byQualifier.size ? text.matchAll(QUALIFIED) : [])
    byQualifier.get(match[1] as string)?.add(match[2] as string);
  return [...uses].map(([specifier, names]) => [specifier, [...names].join(" ")]);
}
