// The files that receive moved code.

import { posix } from "node:path";
import { Failure } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import { type GoFile, readGoFile } from "../project/layout";
import type { Source } from "./facts";

type Built = Pick<GoFile, "constraint" | "isTest">;
/** Past this many, two constraints are compared on their first tags only, and must name the same ones. */
const MAX_TAGS = 14;
const CONSTRAINT = /^\/\/(go:build|\s*\+build)\s.*/gm;

export function areBuiltAlike(a: Built, b: Built): boolean {
  const tags = [...new Set([...a.constraint.tags, ...b.constraint.tags])];
  if (a.isTest !== b.isTest) return false;
  if (tags.length > MAX_TAGS && `${a.constraint.tags}` !== `${b.constraint.tags}`) return false;
  for (let bits = 0; bits < 2 ** Math.min(tags.length, MAX_TAGS); bits++) {
    const isSet = (tag: string): boolean => Boolean((bits >> (tags.indexOf(tag) % MAX_TAGS)) & 1);
    if (a.constraint.holds(isSet) !== b.constraint.holds(isSet)) return false;
  }
  return true;
}

export function requireVisible(path: string): void {
  if (/^[_.]/.test(posix.basename(path)))
    throw new Failure(say`Go ignores a file named like ${pathText(path)}; choose another name`);
}

/** The licence and the build constraints, without what describes the old file or its package. */
function headerOf({ text, clause }: Source): string {
  const header = text.slice(0, clause.code).replaceAll("\r\n", "\n");
  const licences = (header.match(/\/\*[\s\S]*?\*\/|(?:\/\/.*\n)+/g) ?? [])
    .map((block) =>
      block
        .replace(CONSTRAINT, "")
        .replace(/^\/\/ Package [\s\S]*/m, "")
        .trim(),
    )
    .filter((block) => /copyright|licen[cs]e|©/i.test(block));
  const constraints = header.replace(/\/\*[\s\S]*?\*\//g, "").match(CONSTRAINT) ?? [];
  return [...licences, constraints.join("\n")].map((block) => block && `${block}\n\n`).join("");
}

/** A file that is yet to be written, for code that comes from `origin`. */
export function newSource(path: string, origin: Source, packageName: string, importPath: string): Source {
  const text = `${headerOf(origin)}package ${packageName}\n`;
  return {
    ...readGoFile(path, text),
    text,
    package: importPath,
    clause: { start: 0, code: 0, end: text.length },
    declarations: [],
    imports: [],
    uses: [],
    builtins: [],
    locals: [],
    members: [],
    methods: [],
  };
}
