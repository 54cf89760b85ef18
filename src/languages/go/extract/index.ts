// gopls gives the types. Its own function is not used: it copies what must be shared, and drops writes.
import { applyEdits, editsBetween } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import type { Extractor } from "../../../refactor/refactorings";
import { indentAt } from "../../../syntax/indentation";
import { format } from "../gofmt";
import { fixImports } from "../imports/fix-imports";
import { withTree } from "../tree";
import { factsOf, keysNamedAsLocals } from "./facts";
import { declarationAt, passingOf } from "./passing";
import { compose } from "./text";

const BUILT_IN =
  /^(append|cap|clear|close|complex|copy|delete|imag|len|make|max|min|new|panic|print|println|real|recover)$/;

export const extract: Extractor = async (context, path, span, name) => {
  const text = context.workspace.text(path);
  if (/^(init|main|_)$/.test(name))
    throw new Refusal(`Go cannot call a function named "${name}"; choose another name`);
  if (BUILT_IN.test(name))
    throw new Refusal(`${name} would hide Go's own ${name} in the whole package; choose another name`);
  const fields: number[] = [];
  for (const key of await withTree(text, (root) => keysNamedAsLocals(root, text, span)))
    if (!/^(var|const) /.test(await declarationAt(context, path, key))) fields.push(key);
  const facts = await withTree(text, (root) => factsOf(root, text, span, fields));
  const variables = await passingOf(context, path, facts);
  const { call, declaration } = compose(text, facts, variables, name);
  const indent = indentAt(text, facts.start);
  const formatted = (await format(context, path, declaration)) ?? declaration;
  const after = facts.top.end + (/^[ \t]*\/\/.*/.exec(text.slice(facts.top.end))?.[0].length ?? 0);
  const edits = [
    {
      start: facts.start,
      end: facts.end - Number(text[facts.end - 1] === "\r"),
      text: call.join(`\n${indent}`),
    },
    { start: after, end: after, text: `\n\n${formatted.trim()}` },
  ];
  const files = new Map([[path, { edits }]]);
  // A variable can have a type from a package that the file never names.
  const packages = variables.flatMap(({ type }) => type.match(/[\p{L}\d_]+(?=\.\p{L})/gu) ?? []);
  if (packages.every((each) => new RegExp(`["/]${each}"|\\b${each} "`).test(text))) return { files };
  const workspace = context.workspace.with({ files });
  const fixed = await fixImports({ ...context, workspace }, path);
  const all = editsBetween(text, applyEdits(workspace.text(path), fixed.edits));
  return { files: new Map([[path, { edits: all }]]), warnings: fixed.warnings };
};
