// Rust source as plain text. Unlike a syntax tree, this sees into macros, and needs no parser.
import { blank } from "../../syntax/rules";

/** A line comment, the start of a block comment, a raw string, a string or a character. */
const NOT_CODE =
  /\/\/.*|\/\*|\b[bc]?r(#*)"([\s\S]*?)"\1|"((?:[^"\\]+|\\[\s\S])*)(?:"|\\?$)|'(?:[^'\\]|\\.[^']*)'/gu;

export interface Lexed {
  /** The text with its comments blanked. Offsets stay as they are. */
  code: string;
  /** The same, with strings and characters blanked too. */
  bare: string;
  strings: string[];
}

function endOfBlockComment(text: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (!depth) return marks.lastIndex;
  }
  return text.length;
}

export function lex(text: string): Lexed {
  const lexed: Lexed = { code: "", bare: "", strings: [] };
  let at = 0;
  NOT_CODE.lastIndex = 0;
  for (let match = NOT_CODE.exec(text); match; match = NOT_CODE.exec(text)) {
    if (match[0] === "/*") NOT_CODE.lastIndex = endOfBlockComment(text, match.index);
    const [before, piece] = [text.slice(at, match.index), text.slice(match.index, NOT_CODE.lastIndex)];
    const blanked = blank(piece);
    lexed.code += before + (piece.startsWith("/") ? blanked : piece);
    lexed.bare += before + blanked;
    const string = match[2] ?? match[3];
    if (string) lexed.strings.push(string);
    at = NOT_CODE.lastIndex;
  }
  lexed.code += text.slice(at);
  lexed.bare += text.slice(at);
  return lexed;
}

/** The offset after the bracket that closes the `depth` brackets open at `start`, or else the first that opens. */
export function endOfGroup(bare: string, start: number, depth: number = 0): number {
  const brackets = /[()[\]{}]/g;
  brackets.lastIndex = start;
  let open = depth;
  for (let bracket = brackets.exec(bare); bracket; bracket = brackets.exec(bare)) {
    open += "([{".includes(bracket[0]) ? 1 : -1;
    if (open <= 0) return brackets.lastIndex;
  }
  return bare.length;
}

/** The offset after the `#[...]` attributes at `start`. */
export function endOfAttributes(bare: string, start: number): number {
  const opening = /\s*#\s*\[/y;
  let at = start;
  for (opening.lastIndex = at; opening.test(bare); opening.lastIndex = at) at = endOfGroup(bare, at);
  return at;
}

const QUALIFIERS =
  /\s*(?:pub\b\s*(?:\([^)]*\))?\s*)?(?:(?:default|unsafe|async|const(?=\s+(?:unsafe|async|extern|fn)\b))\s+)*/y;
const ENDS_IN_SEMICOLON = /^(let|const|static|use|type)\b/;
const ENDS_IN_BODY = /^(fn|impl|struct|enum|union|trait|mod|extern)\b/;
/** After a block, these go on with the same expression or match arm. */
const GOES_ON = /^\s*(else\b|=|\?|\.(?!\.)|\|)/;

/** The offset after the item, statement, field, argument or match arm at `start`. */
export function endOfElement(bare: string, start: number): number {
  QUALIFIERS.lastIndex = endOfAttributes(bare, start);
  QUALIFIERS.test(bare);
  const first = bare.slice(QUALIFIERS.lastIndex, QUALIFIERS.lastIndex + 10);
  const needsSemicolon = ENDS_IN_SEMICOLON.test(first);
  const takesCommas = needsSemicolon || ENDS_IN_BODY.test(first);
  const marks = /[-=]>|[()[\]{};,>]|(?<=[\w:])</g;
  marks.lastIndex = QUALIFIERS.lastIndex;
  let angles = 0;
  for (let match = marks.exec(bare); match; match = marks.exec(bare)) {
    const [mark] = match;
    if (")]}".includes(mark)) return match.index;
    if (mark === ";" || (mark === "," && !takesCommas && !angles)) return marks.lastIndex;
    if (mark === "<") angles++;
    else if (mark === ">") angles = Math.max(0, angles - 1);
    else if ("([{".includes(mark)) {
      const end = endOfGroup(bare, match.index);
      if (mark === "{" && !needsSemicolon && !GOES_ON.test(bare.slice(end, end + 200))) return end;
      marks.lastIndex = end;
    }
  }
  return bare.length;
}

/** The code with the bodies of its functions blanked, which parses in a fraction of the time. Macros stay whole. */
export function skeletonOf({ code, bare }: Lexed): string {
  const marks = /\bmacro_rules!|\bfn\s+[\w#]/g;
  let [skeleton, at] = ["", 0];
  for (let mark = marks.exec(bare); mark; mark = marks.exec(bare)) {
    const isMacro = mark[0].endsWith("!");
    const end = isMacro ? endOfGroup(bare, mark.index) : endOfElement(bare, mark.index);
    const start = bare.indexOf("{", mark.index) + 1;
    marks.lastIndex = Math.max(marks.lastIndex, end);
    if (isMacro || !start || endOfGroup(bare, start, 1) !== end) continue;
    skeleton += code.slice(at, start) + " ".repeat(end - 1 - start);
    at = end - 1;
  }
  return skeleton + code.slice(at);
}
