// Templates of Go (Helm's too), Jinja and ERB. What they render is unknown, so only their tags and blocks are checked.
import { foldersAbove } from "../base/project";
import type { Workspace } from "../base/workspace";
import type { Problem } from "./data-checker";

const TEMPLATE_TAG = /\{%.{0,500}%\}|<%.{0,500}%>|(?<!\$)\{\{-? *[\w.$/].{0,500}\}\}/;
/** What is passed over comes first: comments, and text that is printed as it is, which may hold tags of its own. */
const TAGS = new RegExp(
  [
    /\{\{-?\s*\/\*[\s\S]*?(?:\*\/\s*-?\}\}|$)/,
    /(?<!\$)\{#[\s\S]{0,5000}?#\}/,
    /\{%-?\s*raw\s*-?%\}[\s\S]*?(?:\{%-?\s*endraw\s*-?%\}|$)/,
    /\{\{-?\s*(?:`[^`]*`|"(?:[^"\\\n]|\\.)*")[\s\S]*?\}\}/,
    /\{\{-?\s*([\s\S]*?)-?\}\}/,
    /\{%[-+]?\s*([\s\S]{0,5000}?)[-+]?%\}/,
    /(\{\{)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const GO_BLOCK = /^(if|range|with|define|block)\s/;
const JINJA_BLOCK = /^(end)?(if|for|macro|block|call|filter)\b/;

export const hasTemplateTags = (text: string): boolean => TEMPLATE_TAG.test(text);

export function isInHelmChart(path: string, workspace: Workspace): boolean {
  return foldersAbove(path).some(
    (folder) => /(^|\/)templates$/.test(folder) && workspace.exists(`${folder}/../Chart.yaml`),
  );
}

/** Between its tags stands a program, whose blocks only its own language can match. */
function embeddedCodeProblems(text: string): Problem[] {
  let open: number | undefined;
  for (const { 0: mark, index } of text.matchAll(/<%%|%%>|<%|%>/g)) {
    if (mark === "<%") open ??= index;
    else if (mark === "%>") open = undefined;
  }
  return open === undefined ? [] : [{ offset: open, code: "unclosed-tag", message: "this <% has no %>" }];
}

export function templateProblems(text: string, path: string = ""): Problem[] {
  if (/\.(erb|ejs)$/.test(path)) return embeddedCodeProblems(text);
  const problems: Problem[] = [];
  const open: { offset: number; closer: string }[] = [];
  const close = (closer: string, offset: number): void => {
    if (open.at(-1)?.closer === closer) open.pop();
    else problems.push({ offset, code: "unexpected-end", message: `${closer} closes no block` });
  };
  for (const { 1: action, 2: statement, 3: unclosed, index: offset } of text.matchAll(TAGS)) {
    const [, isEnd, name] = JINJA_BLOCK.exec(statement ?? "") ?? [];
    if (unclosed || /^[^"'`]*\{\{/.test(action ?? ""))
      return [...problems, { offset, code: "unclosed-tag", message: "this {{ has no }}" }];
    if (action?.trim() === "end") close("end", offset);
    else if (GO_BLOCK.test(action ?? "")) open.push({ offset, closer: "end" });
    else if (isEnd) close(`end${name}`, offset);
    else if (name) open.push({ offset, closer: `end${name}` });
  }
  for (const { offset, closer } of open)
    problems.push({ offset, code: "unclosed-block", message: `this block has no ${closer}` });
  return problems;
}
