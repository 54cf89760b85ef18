// What the index keeps of each symbol for searching: the words of its parts, and what a result shows.
import type { Lines } from "../../base/lines";
import type { Kind } from "../../syntax/outline-rules";
import { type CodeSymbol, isDeclaration } from "../../syntax/symbols";
import { listenerKey, mentionsIn } from "./mentions";
import { wordsOf } from "./words";

export type Shown = [
  name: string,
  kind: Kind,
  startLine: number,
  endLine: number,
  signature: string,
  isPublic: boolean,
  parameters: string[],
];
type Passage = [
  name: string,
  place: string,
  signature: string,
  doc: string,
  body: string,
  shown: Shown,
  declares: string,
  uses: string,
];

const COMMENT_LINE = /^\s*(\/\/|\/?\*|#|--)/;
const DOCSTRING = /^[^"']*?:\s*\n\s*[ru]?("""|''')([\s\S]*?)\1/;

const spaced = (text: string): string => wordsOf(text).join(" ");

function namesUsedIn(body: string): string {
  const mentions = body.split("\n").flatMap((line) => (COMMENT_LINE.test(line) ? [] : mentionsIn(line)));
  return [...new Set(mentions.map(({ name, role }) => (role === "listen" ? listenerKey(name) : name)))].join(
    " ",
  );
}

function docStart(lines: Lines, startLine: number, earliest: number): number {
  let line = startLine;
  while (line > earliest && COMMENT_LINE.test(lines.slice(line - 1, line - 1))) line--;
  return line;
}

/** A class has only the lines that are none of its members', so each line is in one passage. */
export function passagesOf(path: string, lines: Lines, symbols: CodeSymbol[]): Passage[] {
  const passages: Passage[] = [];
  const between = (first: number, last: number): string => (first > last ? "" : lines.slice(first, last));
  const file = path
    .split("/")
    .slice(-2)
    .join(" ")
    .replace(/\.\w+$/, "");
  /** Gives the text from `first` to `last` that the symbols leave over. */
  const visit = (siblings: CodeSymbol[], owners: string[], first: number, last: number): string => {
    let [rest, next] = ["", first];
    for (const symbol of siblings.filter((one) => isDeclaration(one) && one.kind !== "field")) {
      const { name, kind, startLine, endLine, signature, owner } = symbol;
      const outer = owner ? [...owners, owner] : owners;
      const start = docStart(lines, startLine, next);
      rest += `${between(next, start - 1)}\n`;
      // Of many declarations on one line, only the first has its text.
      const body = visit(symbol.children, [...outer, name], Math.max(startLine, next), endLine);
      const doc = `${between(start, startLine - 1)} ${DOCSTRING.exec(body)?.[2] ?? ""}`;
      next = Math.max(next, endLine + 1);
      if (kind === "impl") continue;
      const shown: Shown = [
        [...outer, name].join("."),
        kind,
        startLine,
        endLine,
        signature,
        symbol.public,
        symbol.parameters ?? [],
      ];
      passages.push([
        spaced(name) || name,
        spaced(`${outer.join(" ")} ${file}`),
        spaced(signature),
        spaced(doc),
        spaced(body),
        shown,
        kind === "constructor" ? `${name} ${outer.at(-1)}` : name,
        namesUsedIn(body),
      ]);
    }
    return rest + between(next, last);
  };
  visit(symbols, [], 1, 0);
  return passages;
}
