// The paths and `use` declarations of a Rust file. They are read from its text, so that those in macros, in doc
// tests and under every `cfg` count.

import type { Range } from "../../../base/lines";
import { blank } from "../../../syntax/rules";
import { type Lexed, lex } from "../lexical";

export interface Segment extends Range {
  name: string;
}

export interface Path {
  /** The leaves of one `use` share the segments before its braces. */
  segments: Segment[];
  /** It starts with `::`, or is an `extern crate`. */
  isGlobal?: boolean;
  /** Its last segment may name a module. */
  mayBeModule?: boolean;
  isDoc?: boolean;
  /** It stands where no longer path could: in a format string, or in a macro that is called here. */
  isImplied?: boolean;
  isMacro?: boolean;
  use?: Use;
  alias?: string;
  isGlob?: boolean;
  /** As `a::{self}`, it imports no function of that name. */
  isSelf?: boolean;
}

export interface Use extends Range {
  visibility: string;
  leaves: Path[];
  isExternCrate: boolean;
}

const WORD = String.raw`\$?(?:r#)?[\p{XID_Start}_]\p{XID_Continue}*`;
export const VISIBILITY = String.raw`(\bpub\s*(?:\([^()]*\))?\s*)?`;
const USE = new RegExp(
  String.raw`${VISIBILITY}\b(use|extern\s+crate)\b([\p{XID_Continue}\s:{},*$#]+);`,
  "gu",
);
const TOKEN = new RegExp(`${WORD}|::|[{},*]`, "gu");
const WORDS = new RegExp(WORD, "gu");
const PATH = new RegExp(String.raw`(?<![\p{XID_Continue}'$])(::)?${WORD}(?:\s*::\s*${WORD})*`, "gu");
const SERDE_PATH =
  /\b(?:(?:(?:de)?serialize_)?with|default|skip_serializing_if|getter|(?:try_)?from|into|remote)\s*=\s*"([\w:]+)"/g;
/** These name macros, so a type that is called `Debug` does not hide the derive. */
const DERIVED = /(?<=(?:#\[|,\s{0,40})derive\()[^()]*(?=\)[\s,)]*\])/g;
const CAPTURED_CONSTANT = /(?<=(?<!\{)\{|\{\w*:[^{}\w]*)\p{Lu}[\p{Lu}\d_]*(?=[:}$])/gu;

export const namesOf = ({ segments }: Path): string[] => segments.map(({ name }) => name);
export const startOf = (path: Path): number => (path.segments.at(-1) as Segment).start;
/** The name that a leaf binds. */
export const localOf = (leaf: Path): string =>
  leaf.alias ?? (leaf.isGlob ? "*" : (leaf.segments.at(-1) as Segment).name);
export const wordsIn = (text: string): string[] => text.match(WORDS) ?? [];

const segmentOf = ({ 0: name, index }: RegExpExecArray, offset: number): Segment => ({
  name,
  start: offset + index,
  end: offset + index + name.length,
});

function readLeaves(use: Use, tree: string, offset: number): void {
  const isGlobal = use.isExternCrate || /^\s*::/.test(tree);
  const outer: Segment[][] = [];
  let [own, rest]: [Segment[], Partial<Path>] = [[], {}];
  const finish = (): void => {
    const segments = [...outer.flat(), ...own];
    rest.isSelf = segments.length > 1 && segments.at(-1)?.name === "self";
    if (rest.isSelf) segments.pop();
    if ((own.length || rest.isGlob) && segments.length)
      use.leaves.push({ segments, isGlobal, mayBeModule: true, use, ...rest });
    [own, rest] = [[], {}];
  };
  let previous = "";
  for (const match of tree.matchAll(TOKEN)) {
    const [token] = match;
    if (token === "{") outer.push(own.splice(0));
    else if (token === "," || token === "}") finish();
    else if (token === "*") rest.isGlob = true;
    else if (previous === "as") rest.alias = token;
    else if (token !== "::" && token !== "as") own.push(segmentOf(match, offset));
    if (token === "}") outer.pop();
    previous = token;
  }
  finish();
}

function pathsIn(code: string): Path[] {
  const paths: Path[] = [];
  const rest = code.replace(USE, (whole, visibility = "", keyword, tree, start) => {
    const end = start + whole.length;
    const use: Use = {
      start,
      end,
      visibility: visibility.trim(),
      leaves: [],
      isExternCrate: keyword !== "use",
    };
    readLeaves(use, tree, end - 1 - tree.length);
    paths.push(...use.leaves);
    return blank(whole);
  });
  const derives = Array.from(rest.matchAll(DERIVED), ({ 0: list, index }) => ({
    start: index,
    end: index + list.length,
  }));
  let next = 0;
  for (const { 0: whole, 1: colons, index } of rest.matchAll(PATH)) {
    while ((derives[next]?.end ?? Infinity) <= index) next++;
    const before = rest.slice(Math.max(0, index - 8), index);
    const segments = Array.from(whole.matchAll(WORDS), (match) => segmentOf(match, index));
    const isMember = colons ? /(?<![-=])>$/.test(before) : /(?<!\.)\.$/.test(before);
    if (isMember || /^(self|super|crate)$|^\$(?!crate\b)/.test(whole)) continue;
    const isMacro =
      (derives[next]?.start ?? Infinity) <= index ||
      /^!\s*[([{]/.test(rest.slice(index + whole.length, index + whole.length + 4));
    paths.push({
      segments,
      isGlobal: Boolean(colons),
      isMacro,
      mayBeModule: /\(in $|\bwith ?= ? $/.test(before),
    });
  }
  return paths;
}

/** The text with all but its doc comments blanked. */
function docsOf(text: string, { code }: Lexed): string {
  return text.replace(/(\/\/[/!](?: #(?= ))?)(.*)|[^/\n]+|\//g, (whole, marks, line, at) =>
    marks && code[at] === " " ? blank(marks) + line : blank(whole),
  );
}

export function readPaths(text: string, lexed: Lexed = lex(text)): Path[] {
  const { code, bare } = lexed;
  // Serde's attributes hold paths as strings.
  const withSerde = bare.replace(/\bserde\s*\([^\]]*/g, (attribute, at) => {
    let shown = attribute;
    for (const { 0: whole, 1: path = "", index } of code
      .slice(at, at + attribute.length)
      .matchAll(SERDE_PATH)) {
      const end = index + whole.length - 1;
      shown = shown.slice(0, end - path.length) + path + shown.slice(end);
    }
    return shown;
  });
  const captured = [...code.matchAll(CAPTURED_CONSTANT)].filter(({ index }) => bare[index] === " ");
  const inDocs = pathsIn(docsOf(text, lexed)).filter(({ segments }) => segments.length > 1);
  return [
    ...pathsIn(withSerde),
    ...captured.map((match) => ({ segments: [segmentOf(match, 0)], isImplied: true })),
    ...inDocs.map((path) => ({ ...path, isDoc: true, mayBeModule: true })),
  ];
}
