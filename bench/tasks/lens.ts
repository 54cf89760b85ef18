// An agent that does as ast-lens's skills say.
import { bash, HABITS, hunk, linesIn, readWhole, wordPattern } from "./habits";
import type { Policy, Request, Steps } from "./task";

const quoted = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** Runs a command on the symbol alone, and then with each thing that an error says it lacks. */
function* onSymbol(
  command: (target: string) => string,
  symbol: string,
): Steps<{ text: string; file: string }> {
  let [file, selector] = ["", symbol];
  for (let tries = 0; ; tries++) {
    const [result] = yield [bash(`ast-lens ${command(`${file} ${selector}`.trim())}`)];
    const text = result?.text ?? "";
    if (!result?.isError || tries === 2 || !/name one|use one of/.test(text)) return { text, file };
    const files = /name one before it: (.*)/.exec(text)?.[1]?.split(", ");
    if (files) file = files.find((path) => !path.endsWith(".d.ts")) ?? "";
    else selector = /use one of: (\S+)/.exec(text)?.[1] ?? selector;
  }
}

function* show(symbol: string): Steps<{ path: string; text: string }> {
  const { text: shown, file } = yield* onSymbol((target) => `show ${target}`, symbol);
  // The heading's span leaves out the doc comment.
  const [, path = file, start] = /\((?:(\S+) )?L(\d+)/.exec(shown) ?? [];
  const lines = linesIn(shown).filter(({ number }) => number >= Number(start));
  return { path, text: lines.map(({ text }) => text).join("\n") };
}

/** The arguments of `edit` that name a run of lines: its first and last line, where those are enough. */
function oldArguments(old: string, body: string): string {
  const lines = old.split("\n").map((line) => line.trim());
  const [first = "", last = ""] = [lines[0], lines.at(-1)];
  const [, after, ...others] = body.split(first);
  const isCertain = !others.length && after?.split(last).length === 2;
  const [whole, ends] = [`--old ${quoted(old)}`, `--old ${quoted(first)} --through ${quoted(last)}`];
  return isCertain && ends.length < whole.length ? ends : whole;
}

/** The source files in which a rename says that the old name remains. */
function leftovers(result: string, { language }: Request): string[] {
  const warning = /remains in strings.*/.exec(result)?.[0] ?? "";
  const paths = warning.match(/[\w./-]+/g) ?? [];
  return [...new Set(paths.filter((path) => path.endsWith(HABITS[language].glob.slice(1))))];
}

/** `load` spends a turn on a skill, or does nothing. */
const policy = (load: (skill: string) => Steps): Policy => ({
  *explain({ subject }) {
    yield* load("read-with-outline");
    yield* show(subject);
  },

  *change(request) {
    const { subject, from, to } = request;
    yield* load("symbolic-edits");
    const { path, text } = yield* show(subject);
    const [old, next] = hunk(text, request);
    const edit = `ast-lens op edit! ${path} --in ${subject} ${oldArguments(old, text)} --new ${quoted(next)} --now`;
    // The edit fails where its lines stand twice in the function.
    if (!(yield [bash(edit)])[0]?.isError) return;
    const body = text.replace(wordPattern(from), to);
    yield [bash(`ast-lens op replace-symbol! ${path} ${subject} --now <<'EOF'\n${body}\nEOF`)];
  },

  *rename(request) {
    const { from, to } = request;
    yield* load("symbolic-edits");
    const result = yield* onSymbol((target) => `op rename-symbol! ${target} ${to} --now`, from);
    const paths = leftovers(result.text, request);
    if (paths.length) yield [bash(`perl -pi -e 's/\\b${from}\\b/${to}/g' ${paths.join(" ")}`)];
  },

  *map() {
    yield* load("read-with-outline");
    const [map] = yield [bash("ast-lens outline .")];
    if (map?.text.includes("over the budget")) yield [bash("ast-lens outline . --budget 0")];
  },

  whole: readWhole,
});

/** Loads the skill first, as the client's prompt urges, and uses a command only after that. */
export const LENS = policy(function* (name) {
  yield [{ name: "Skill", input: { skill: `ast-lens:${name}` } }];
});

/** Goes by the skills' descriptions, which say that these commands need no more. */
export const UNLOADED = policy(function* () {});
