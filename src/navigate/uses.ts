// Which names a file takes from each of its imports. It goes by the text, which is good enough for ranking.

import { remembered } from "../base/maps";
import type { IndexRules } from "../semantics/indexing";

/** A specifier as written, and the names, with spaces between them. */
export type Import = [specifier: string, names: string];

/** It starts at the dot, which is quicker to look for. */
const QUALIFIED = /[.:](?<=\b(\w{1,40})[.:]):?(\w+)/g;
const ITEM = /^[\s({]*(?:type\s+)?([\w$*]+(?:::\w+)*)(?:\s+as\s+([\w$]+))?/;

export function importsWithUses(text: string, rules: IndexRules | undefined, specifiers: string[]): Import[] {
  const uses = new Map<string, Set<string>>();
  const byQualifier = new Map<string, Set<string>>();
  const namesOf = (specifier: string): Set<string> => remembered(uses, specifier, () => new Set());
  for (const specifier of specifiers) {
    const names = namesOf(specifier);
    const last = /\w+$/.exec(specifier.slice(-100))?.[0];
    if (!last || rules?.pathBinds === "nothing") continue;
    byQualifier.set(last, names);
    if (!rules?.pathBinds) names.add(last);
  }
  const { pattern, separator } = rules?.namedImports ?? {};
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
