// An agent that does as ast-lens's skills say.
import type { ToolCall } from "../../tests/clients/driver/scripted-model";
import { bash, grepDeclaration, HABITS, hitsIn, hunk, linesIn, readWhole, wordPattern } from "./habits";
import type { Policy, Request, Steps } from "./task";

const quoted = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** The file, and a selector that has the line if Grep shows more than one there. */
function* locate(request: Request, alongside: ToolCall[]): Steps<[path: string, symbol: string]> {
  const [found] = yield [grepDeclaration(request), ...alongside];
  const hits = hitsIn(found?.text);
  const hit = hits.at(-1);
  if (!hit) throw new Error(`Grep found no declaration: ${found?.text}`);
  const isAlone = hits.filter(({ path }) => path === hit.path).length === 1;
  return [hit.path, isAlone ? request.subject : `${request.subject}@${hit.number}`];
}

function* show(path: string, symbol: string): Steps<string> {
  const [shown] = yield [bash(`ast-lens show ${path} ${symbol}`)];
  // The heading's span leaves out the doc comment.
  const start = Number(/L(\d+)/.exec(shown?.text ?? "")?.[1]);
  const lines = linesIn(shown?.text).filter(({ number }) => number >= start);
  return lines.map(({ text }) => text).join("\n");
}

/** The source files in which a rename says that the old name remains. */
function leftovers(result: string, { language }: Request): string[] {
  const warning = /remains in strings.*/.exec(result)?.[0] ?? "";
  const paths = warning.match(/[\w./-]+/g) ?? [];
  return [...new Set(paths.filter((path) => path.endsWith(HABITS[language].glob.slice(1))))];
}

/** `load` gives the calls that load a skill. */
const policy = (load: (skill: string) => ToolCall[]): Policy => ({
  *explain(request) {
    yield* show(...(yield* locate(request, load("read-with-outline"))));
  },

  *change(request) {
    const [path, symbol] = yield* locate(request, load("symbolic-edits"));
    const text = yield* show(path, symbol);
    const [old, next] = hunk(text, request);
    const body = text.replace(wordPattern(request.from), request.to);
    const replace = `ast-lens op replace-symbol! ${path} ${symbol} --now <<'EOF'\n${body}\nEOF`;
    const edit = `ast-lens op edit! ${path} --old ${quoted(old)} --new ${quoted(next)} --now`;
    // The edit fails where its lines stand twice in the file.
    if (edit.length < replace.length && !(yield [bash(edit)])[0]?.isError) return;
    yield [bash(replace)];
  },

  *rename(request) {
    const { from, to } = request;
    const [path, symbol] = yield* locate(request, load("symbolic-edits"));
    const [result] = yield [bash(`ast-lens op rename-symbol! ${path} ${symbol} ${to} --now`)];
    const paths = leftovers(result?.text ?? "", request);
    if (paths.length) yield [bash(`perl -pi -e 's/\\b${from}\\b/${to}/g' ${paths.join(" ")}`)];
  },

  *map() {
    const calls = load("read-with-outline");
    if (calls.length) yield calls;
    const [map] = yield [bash("ast-lens outline .")];
    if (map?.text.includes("over the budget")) yield [bash("ast-lens outline . --budget 0")];
  },

  whole: readWhole,
});

export const LENS = policy((name) => [{ name: "Skill", input: { skill: `ast-lens:${name}` } }]);

/** Goes by the skills' descriptions, which name these commands. */
export const UNLOADED = policy(() => []);
