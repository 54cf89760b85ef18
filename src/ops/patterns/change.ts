// Rules, applied to a workspace.

import type { ChangeSet, FileChange } from "../../base/change-set";
import type { TextEdit } from "../../base/edits";
import { attempt } from "../../base/errors";
import { Lines } from "../../base/lines";
import { oneLine, pathText, say, type Wording } from "../../base/message";
import { plural, printable } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import { requireGrammar } from "../../languages/ast-grep";
import { withoutEmptiedLines } from "./apply";
import { applyAll, type Job } from "./engine";
import { canHold, type File, filesIn, pathsAt, prefilter, scopeOf } from "./files";
import { failIfMalformed, rulesFor } from "./pattern";
import { checkTemplate, type Rule } from "./rule";

type Tidy = (edits: TextEdit[], text: string) => TextEdit[];

async function changeBy(
  workspace: Workspace,
  rules: Rule[],
  candidates: File[],
  tidy: Tidy = (edits) => edits,
): Promise<Required<Pick<ChangeSet, "target" | "files" | "warnings">>> {
  const narrow = prefilter(workspace);
  const rulesOf = new Map(candidates.map((file): [File, Rule[]] => [file, []]));
  for (const rule of rules) for (const file of await narrow(rule, candidates)) rulesOf.get(file)?.push(rule);

  const files = new Map<string, FileChange>();
  const warnings: Wording[] = [];
  const jobs: (Job & { path: string })[] = [];
  for (const [{ path, language }, fitting] of rulesOf) {
    if (!fitting.length) continue;
    const text = candidates.length === 1 ? workspace.text(path) : attempt(() => workspace.text(path));
    if (text === undefined)
      warnings.push(say`${pathText(path)}: left alone: it cannot be read as UTF-8 text of up to 16 MiB`);
    else jobs.push({ path, rules: fitting, language, text });
  }
  let count = 0;
  for (const [index, { edits, notes, count: places }] of (await applyAll(jobs)).entries()) {
    const { path, text } = jobs[index] as (typeof jobs)[number];
    if (edits.length) files.set(path, { edits: tidy(edits, text) });
    count += places;
    const lines = new Lines(notes.length ? text : "");
    for (const note of notes)
      warnings.push(oneLine(say`${pathText(path)}:${lines.lineAt(note.offset)}: ${note.text}`));
  }
  return { target: `${plural(count, "place")} in ${plural(files.size, "file")}`, files, warnings };
}

export interface RewriteArguments {
  path: string;
  pattern: string;
  to: string;
  lang?: string;
}

export async function planRewrite(
  workspace: Workspace,
  { path, pattern, to, lang }: RewriteArguments,
): Promise<ChangeSet> {
  checkTemplate(to, { rule: { pattern } });
  const scope = await scopeOf(workspace, path, lang);
  const rules = rulesFor(pattern, scope.languages).map((rule) => ({ ...rule, fix: { template: to } }));
  const change = await changeBy(workspace, rules, scope.files);
  if (!change.files.size) failIfMalformed(rules);
  return {
    ...change,
    target: oneLine(
      change.files.size ? say`${pattern} at ${change.target}` : say`${pathText(path)}, for ${pattern}`,
    ),
    warnings: [...scope.warnings, ...change.warnings],
  };
}

/** A rule's `check` throws if it is bad. */
export async function planRules(
  workspace: Workspace,
  rules: (Rule & { check(): void })[],
  given: string[],
): Promise<ChangeSet> {
  const paths = (await Promise.all(given.map((path) => pathsAt(workspace, path)))).flat();
  const files = filesIn([...new Set(paths)].sort(), (language) =>
    rules.some((rule) => canHold(language, rule.language)),
  );
  const needed = rules.filter((rule) => files.some(({ language }) => canHold(language, rule.language)));
  for (const rule of needed) requireGrammar(rule.language);
  for (const rule of rules) rule.check();
  const change = await changeBy(workspace, needed, files, withoutEmptiedLines);
  const languages = [...new Set(rules.map(({ language }) => language))].join(", ");
  if (!files.length) change.warnings.push(`no file there is in one of the rule's languages (${languages})`);
  return change.files.size ? change : { ...change, target: printable(given.join(", ")) };
}
