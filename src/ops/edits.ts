import type { FileChange } from "../base/change-set";
import type { Context } from "../base/context";
import { editsBetween } from "../base/edits";
import { Failure } from "../base/errors";
import { joined, render, type Wording } from "../base/message";
import { projectPath } from "../base/project";
import { withLf } from "../base/text";
import type { Workspace } from "../base/workspace";
import { edit } from "./edit";
import { BODY, type Op } from "./op";
import { type ListedEdit, readEditList } from "./text/edit-list";

/** `edit` names its options, which a list does not have. */
const inOwnWords = (message: string): string =>
  message
    .replace(/, --in SYMBOL or --all/, ', or end the header with "in SYMBOL" or "all"')
    .replace(/ or --all/, ', or end the header with "all"')
    .replace(/with --through/, "around ...")
    .replace(/--through/g, "the text after ...")
    .replace(/--old/g, "the old text")
    .replace(/--in\b/g, "the header's symbol");

/** A declaration after a block, or one that is a block, is set apart as the file's last one is. */
function gapBetween(before: string, text: string): string {
  const followsBlock = /^[\s)\]}]/.test(before.trimEnd().split("\n").at(-1) as string);
  const isBlock = /\n[ \t]/.test(text);
  if (!/^\S/.test(text) || before.endsWith("\n\n") || !(followsBlock || isBlock)) return "";
  return before.match(/(?<=\n)\n+(?=\S)/g)?.at(-1) ?? "";
}

function appended(workspace: Workspace, path: string, text: string): FileChange {
  if (!workspace.exists(path)) return { create: `${text}\n` };
  const before = workspace.text(path);
  const lineEnd = before && !before.endsWith("\n") ? "\n" : "";
  return {
    edits: [
      {
        start: before.length,
        end: before.length,
        text: `${lineEnd}${gapBetween(withLf(before), text)}${text}\n`,
      },
    ],
  };
}

async function applied(
  context: Context,
  { file, symbol, all, old, through, text }: ListedEdit,
): Promise<[Workspace, Wording]> {
  const { workspace } = context;
  const path = projectPath(workspace.root, file);
  if (old === undefined)
    return [
      workspace.with({ files: new Map([[path, appended(workspace, path, text)]]) }),
      `the end of ${path}`,
    ];
  // Whole lines that are removed leave no empty one.
  const whole = text || !workspace.exists(path) ? "" : `\n${withLf(workspace.text(path))}`;
  const lineEnd = whole.includes(`\n${old}`) && whole.includes(`${through ?? old}\n`) ? "\n" : "";
  const ends = through === undefined ? { old: old + lineEnd } : { old, through: through + lineEnd };
  const change = await edit.plan({ file: path, ...ends, new: text, all, in: symbol }, context);
  return [workspace.with(change), change.target];
}

export const edits: Op<{ body: string }> = {
  name: "edits",
  summary: "Make several edits as one change, from a list that needs no quoting",
  example: "< edits.txt",
  parameters: [
    {
      ...BODY,
      help: 'for each: "@@ FILE", the old text, a line "==" and the new text; paths start at the root',
    },
  ],
  async plan({ body }, context) {
    const start = context.workspace;
    let workspace = start;
    const targets: Wording[] = [];
    for (const each of readEditList(body)) {
      const [next, target] = await applied({ ...context, workspace }, each).catch((error) => {
        if (!(error instanceof Failure)) throw error;
        throw error
          .reword((text) => inOwnWords(render(text, (path) => path)))
          .within(`the edit at line ${each.line}`);
      });
      workspace = next;
      targets.push(target);
    }
    const paths = [...new Set([...workspace.changed, ...start.changed])].filter(
      (path) => workspace.read(path) !== start.read(path),
    );
    const changeOf = (path: string): FileChange =>
      start.exists(path)
        ? { edits: editsBetween(start.text(path), workspace.text(path)) }
        : { create: workspace.text(path) };
    return { target: joined(targets, "; "), files: new Map(paths.map((path) => [path, changeOf(path)])) };
  },
};
