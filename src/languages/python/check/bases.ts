// Two bases can disagree on a member that their subclass never spells.
import { append } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import type { ImportGraph } from "./import-graph";
import { wordsOf } from "./spelling";

const CLASS = /^[ \t]*class[ \t]+(\p{IDC}+)(?:\[.*?\])?\s*(?:\(([\s\S]*?)\)\s*)?:/gmu;
const ALIAS = /^[ \t]*(\p{IDC}+)[ \t]*(?::[^=\n]*)?=[ \t]*([.\p{IDC}]+)[ \t]*(?:[[#\r]|if\b|$)/gmu;
const SECOND_BASE = /,(?!\s*($|\w+=|(\w+\.)?(Generic|Protocol|ABC)\b))/;

export const classesIn = (text: string): string[] =>
  [...text.matchAll(CLASS)].flatMap(([, name = ""]) => wordsOf(name));

function hasSeveral(bases: string): boolean {
  let list = bases.replace(/#.*/g, "");
  while (/\[[^[\]]*\]/.test(list)) list = list.replace(/\[[^[\]]*\]/g, "");
  return SECOND_BASE.test(list);
}

export class Bases {
  /** Each name that may stand for a class, with the words that it derives from. */
  private readonly links: { path: string; name: string; from: string[]; isMixed?: boolean }[] = [];
  private readonly derived = new Map<string, string[]>();
  /** The classes with a base that a call computes, which may be any. */
  private readonly computed: string[] = [];

  constructor({ workspace, sources, aliases }: ImportGraph) {
    for (const path of sources) {
      const text = linesOf(workspace, path).text.normalize("NFKC");
      for (const [, name = "", bases = ""] of text.matchAll(CLASS)) {
        this.links.push({ path, name, from: wordsOf(bases), isMixed: hasSeveral(bases) });
        if (bases.includes("(")) this.computed.push(name);
      }
      for (const [, name = "", value] of text.matchAll(ALIAS))
        this.links.push({ path, name, from: wordsOf(value as string).slice(-1) });
    }
    for (const [original, names] of aliases)
      for (const name of names) this.links.push({ path: "", name, from: [original] });
    for (const { name, from } of this.links) for (const base of from) append(this.derived, base, name);
  }

  /** The files with a class that has several bases, and may inherit from one of `owners`. */
  filesMixing(owners: string[]): string[] {
    const heirs = new Set([...owners, ...this.computed]);
    for (const heir of heirs) for (const name of this.derived.get(heir) ?? []) heirs.add(name);
    return this.links.filter(({ name, isMixed }) => isMixed && heirs.has(name)).map(({ path }) => path);
  }
}
