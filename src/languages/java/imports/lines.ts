// A Java file's imports, and how one is added or taken out.
import type { Range } from "../../../base/lines";
import { withoutComments } from "../../../checking/changed-code";
import {
  nextLine,
  type Placed,
  withFirstLine,
  withoutStatement,
  withPlacedLine,
} from "../../../refactor/import-edits";

const IMPORT = /(?<=^[ \t]*|;[ \t]*)import\s+(static\s+)?([\p{ID_Continue}$.]+\*?)\s*;/gmu;
export const PACKAGE = /(?<=(?:^|[\s;)])package\s+)[\p{ID_Continue}$.]+(?=\s*;)/u;

export interface Import {
  /** Such as `java.util.List` or `java.util.*`. */
  path: string;
  isStatic: boolean;
}

export const lastName = (qualified: string): string => qualified.replace(/.*\./, "");
export const qualifierOf = (qualified: string): string => qualified.replace(/\.?[^.]*$/, "");

/** Those above the first type. */
export function importsIn(text: string): (Import & Range)[] {
  const code = withoutComments(text);
  const head = code.slice(0, /\b(class|interface|enum|record)\s+[\p{ID_Start}_$]/u.exec(code)?.index);
  return Array.from(head.matchAll(IMPORT), ({ 0: whole, 1: keyword, 2: path = "", index }) => ({
    path,
    isStatic: keyword !== undefined,
    start: index,
    end: index + whole.length,
  }));
}

/** It goes beside those that share the longest start with it, in the order of ASCII. */
export function withImport(text: string, added: Import): string {
  const present = importsIn(text);
  if (present.some(({ path, isStatic }) => path === added.path && isStatic === added.isStatic)) return text;
  const line = `import ${added.isStatic ? "static " : ""}${added.path};\n`;
  if (!present[0]) {
    const named = PACKAGE.exec(withoutComments(text));
    return withFirstLine(text, named ? nextLine(text, named.index) : 0, line);
  }
  const hasKin = present.some((each) => each.isStatic === added.isStatic && isKin(each, added));
  const staticComesLast = !present[0].isStatic && present.some(({ isStatic }) => isStatic);
  const placed = (each: Import): Placed => ({
    section: each.isStatic === staticComesLast ? 1 : 0,
    key: each.path,
  });
  const peers = present.filter((each) => !hasKin || isKin(each, added));
  return withPlacedLine(
    text,
    peers.map((each) => ({ ...each, ...placed(each) })),
    placed(added),
    line,
  );
}

const isKin = (a: Import, b: Import): boolean => a.path.split(".")[0] === b.path.split(".")[0];

export function withoutImports(text: string, isGone: (each: Import) => boolean): string {
  return importsIn(text)
    .filter(isGone)
    .reduceRight((rest, each) => withoutStatement(rest, each), text);
}
