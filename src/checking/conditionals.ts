// The branches of a file's `#if` directives. Only the preprocessor says which of them it takes.
import { Lines } from "../base/lines";
import { type ChangedCode, firstChangeIn, RAW_STRING, withoutComments } from "./changed-code";

const DIRECTIVE = /^[ \t]*#[ \t]*(if|ifn?def|elif|elifn?def|else|endif)\b((?:\\\r?\n|.)*)/gm;
const TESTED = /(!?)[\s(]*(?:defined\b[\s(]*)?\b([A-Za-z_]\w*)(?:\s*==\s*(\d+))?/g;
/** The compiler's own macros tell of the platform, which no flag can change. */
const PREDEFINED = /^(_(?!DEBUG$)|WIN(32|64)$|defined$)/;

/** A branch, or the whole file. */
export interface Branch {
  /** The line of its directive. The whole file has 0. */
  startLine: number;
  /** Its last line, before the next directive of the same `#if`. */
  endLine: number;
  /** The offset at which its directive ends. */
  bodyStart: number;
  /** For each macro that its condition or an outer one tests, the `-D` or `-U` flag that is likely to take it. */
  flags: Map<string, string>;
  /** It lies in `#if 0`, so no build compiles it. */
  isDead: boolean;
}

function flagsToMake(condition: string, wanted: boolean): [string, string][] {
  return Array.from(condition.matchAll(TESTED))
    .filter(([, , name = ""]) => !PREDEFINED.test(name))
    .map(([, not, name = "", value = "1"]) => [name, !not === wanted ? `-D${name}=${value}` : `-U${name}`]);
}

/** In the order of their first lines, so the whole file comes first. */
export function branchesOf(text: string): Branch[] {
  const lines = new Lines(text);
  const file: Branch = { startLine: 0, endLine: Infinity, bodyStart: 0, flags: new Map(), isDead: false };
  const branches = [file];
  const open: { outer: Branch; current: Branch; refused: [string, string][] }[] = [];
  // A raw string may hold another language's directives, as a shader does.
  const code = withoutComments(text).replace(RAW_STRING, (found) => found.replaceAll("#", " "));
  for (const { 0: whole, 1: keyword = "", 2: rest = "", index } of code.matchAll(DIRECTIVE)) {
    const startLine = lines.lineAt(index);
    const previous = keyword.startsWith("if") ? undefined : open.pop();
    if (previous) previous.current.endLine = startLine - 1;
    if (keyword === "endif") continue;
    const outer = previous?.outer ?? open.at(-1)?.current ?? file;
    const condition = `${keyword.endsWith("ndef") ? "!" : ""}${rest.trim()}`;
    const refused = previous?.refused ?? [];
    const current: Branch = {
      startLine,
      endLine: Infinity,
      // A comment after the directive may go on for more lines, so the body starts before it.
      bodyStart: index + whole.trimEnd().length,
      flags: new Map([...outer.flags, ...refused, ...flagsToMake(condition, true)]),
      isDead: outer.isDead || condition === "0",
    };
    branches.push(current);
    open.push({ outer, current, refused: [...refused, ...flagsToMake(condition, false)] });
  }
  return branches;
}

/** The innermost branch of each changed line, with the first such line in it. */
export function changedBranches(branches: Branch[], { lines, cuts }: ChangedCode): Map<Branch, number> {
  const places = [
    ...lines.map((line): ChangedCode => ({ lines: [line], cuts: [], removed: "" })),
    ...cuts.map((line): ChangedCode => ({ lines: [], cuts: [line], removed: "" })),
  ];
  const found = new Map<Branch, number>();
  for (const place of places) {
    const branch = branches.findLast(({ startLine, endLine }) =>
      // Code that was cut just before the closing directive lay in the branch.
      firstChangeIn(place, { startLine, endLine: endLine + place.cuts.length }),
    );
    if (branch && !branch.isDead && !found.has(branch))
      found.set(branch, place.lines[0] ?? place.cuts[0] ?? 1);
  }
  return found;
}

/** The text with a `#warning` at the start of each branch, which the preprocessor prints if it takes the branch. */
export function withMarks(text: string, marks: { branch: Branch; mark: string }[]): string {
  return marks
    .toSorted((a, b) => b.branch.bodyStart - a.branch.bodyStart)
    .reduce(
      (marked, { branch: { bodyStart }, mark }) =>
        `${marked.slice(0, bodyStart)}\n#warning ${mark}\n${marked.slice(bodyStart)}`,
      text,
    );
}
