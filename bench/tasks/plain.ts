// A competent agent with the client's own tools.
import { join } from "node:path";
import { edit, read } from "../../tests/clients/driver/claude-tools";
import type { ToolCall } from "../../tests/clients/driver/scripted-model";
import { bash, HABITS, hunk, type Line, linesIn, readWhole, wordPattern } from "./habits";
import type { Policy, Request, Steps } from "./task";

const LINES_ABOVE = 10;
const FIRST_READ = 60;
const NEXT_READ = 100;
const NOT_TESTS = "!test !tests !*_test.go !_examples !examples";

const grep = (pattern: string, glob: string, more: object = {}): ToolCall => ({
  name: "Grep",
  input: { pattern, glob, output_mode: "content", ...more },
});

function grepDeclaration({ language, subject }: Request): ToolCall {
  const { declaration, glob } = HABITS[language];
  return grep(declaration.replaceAll("NAME", subject), glob);
}

const hitsIn = (result = ""): (Line & { path: string })[] =>
  Array.from(result.matchAll(/^([^:\n]+):(\d+):(.*)$/gm), ([, path = "", number, text = ""]) => ({
    path,
    number: Number(number),
    text,
  }));

/** From a declaration to the line before the next code that is no deeper, if the lines reach that far. */
function bodyAt(lines: Line[], start: number): Line[] | undefined {
  const [head, ...rest] = lines.filter(({ number }) => number >= start);
  if (!head) return undefined;
  const depth = head.text.search(/\S/);
  const end = rest.findIndex(
    ({ text }) => /\S/.test(text) && text.search(/\S/) <= depth && !/^\s*([){]|where\b|\}.*[{(]$)/.test(text),
  );
  return end < 0 ? undefined : [head, ...rest.slice(0, end + (rest[end]?.text.trim()[0] === "}" ? 1 : 0))];
}

function* findFunction(request: Request): Steps<{ path: string; text: string }> {
  const [found] = yield [grepDeclaration(request)];
  // Overloads come before the body.
  const hit = hitsIn(found?.text).at(-1);
  if (!hit) throw new Error(`Grep found no declaration: ${found?.text}`);
  const lines: Line[] = [];
  let range = { offset: Math.max(1, hit.number - LINES_ABOVE), limit: FIRST_READ };
  for (;;) {
    const [result] = yield [read(join(request.root, hit.path), range)];
    const page = linesIn(result?.text);
    lines.push(...page);
    const rest = page.length < range.limit ? lines.filter(({ number }) => number >= hit.number) : undefined;
    const body = bodyAt(lines, hit.number) ?? rest;
    if (body) return { path: hit.path, text: body.map(({ text }) => text).join("\n") };
    range = { offset: range.offset + range.limit, limit: NEXT_READ };
  }
}

/** Few and short replacements: the name, with a character on either side where a longer name holds it. */
function replacements(text: string, from: string, to: string): [old: string, next: string][] {
  const candidates = [...text.matchAll(wordPattern(from))].flatMap(({ index }) => {
    const [before, after] = [text.charAt(index - 1), text.charAt(index + from.length)];
    return [from, from + after, before + from, before + from + after];
  });
  const inLongerNames = text.replace(wordPattern(from), "\0");
  const [old] = candidates
    .filter((candidate) => !inLongerNames.includes(candidate))
    .sort((a, b) => text.split(b).length - text.split(a).length || a.length - b.length);
  if (!old) return [];
  const next = old.replace(from, to);
  return [[old, next], ...replacements(text.replaceAll(old, next), from, to)];
}

export const PLAIN: Policy = {
  *explain(request) {
    yield* findFunction(request);
  },

  *change(request) {
    const { path, text } = yield* findFunction(request);
    const [file, build] = [join(request.root, path), bash(HABITS[request.language].build([path]))];
    const [edited] = yield [edit(file, ...hunk(text, request)), build];
    // The lines stand twice in the file.
    if (edited?.isError) yield [edit(file, text, text.replace(wordPattern(request.from), request.to)), build];
  },

  *rename({ root, language, from, to }) {
    const { glob, build } = HABITS[language];
    const [found] = yield [grep(from, glob, { head_limit: 0 })];
    const hits = hitsIn(found?.text);
    const paths = [
      ...new Set(hits.filter(({ text }) => wordPattern(from).test(text)).map(({ path }) => path)),
    ];
    const edits = paths.flatMap((path) => {
      const lines = hits.filter((hit) => hit.path === path).map(({ text }) => `${text}\n`);
      return replacements(lines.join(""), from, to).map(([old, next]): ToolCall => {
        const { name, input } = edit(join(root, path), old, next);
        return { name, input: { ...input, replace_all: true } };
      });
    });
    yield [...edits, bash(build(paths))];
  },

  *map({ language }) {
    const { glob, api } = HABITS[language];
    yield [
      { name: "Glob", input: { pattern: `**/${glob}` } },
      grep(api, `${glob} ${NOT_TESTS}`, { head_limit: 0 }),
    ];
  },

  whole: readWhole,
};
