// Takes declarations out of their files, and then the imports that this leaves without a use.

import type { ChangeSet, FileChange } from "../../base/change-set";
import type { Context } from "../../base/context";
import { editsBetween } from "../../base/edits";
import { Refusal } from "../../base/errors";
import { groupBy } from "../../base/maps";
import { pathText, say } from "../../base/message";
import type { Place } from "../../base/places";
import type { Workspace } from "../../base/workspace";
import { languageOf } from "../../languages/registry";
import { withEdits } from "../../refactor/capture";
import { type Fitting, literally } from "../../refactor/fit";
import { removal } from "../../refactor/removal";
import type { SelectedSymbol } from "../../refactor/select";
import {
  endsList,
  itemsOf,
  refuseIfInDoubt,
  refuseIfShared,
  type Site,
  wholeStatement,
} from "../../refactor/site";
import { type Model, type ModelledFile, modelledFrom } from "../../semantics/model";
import { topLevelBinders } from "../../semantics/scopes";
import type { ParsedFile } from "../../syntax/read-symbols";
import { SymbolIndex } from "../../syntax/selector";
import type { CodeSymbol } from "../../syntax/symbols";
import { withFile } from "../select";
import { changeAt } from "./change-at";
import { emptiedPart, type PartSite } from "./parts";

/** A declaration that is to go, by where its name stands. That stays put while later ones go. */
export interface Doomed extends Place {
  /** It tells apart two symbols that start in one place, as an item and its first key do. */
  name?: string;
}

export const doomed = (path: string, { name, nameOffset, start }: CodeSymbol): Doomed => ({
  path,
  name,
  offset: nameOffset ?? start,
});

function deletion(site: Site): Fitting[] {
  const { node, file, editing, stretch } = site;
  if (editing.numbersLaterParts?.(node))
    throw new Refusal(
      say`the constants after ${site.description} take their values from their place; rename it to _, or use edit`,
    );
  const { filler } = editing;
  const emptiesBlock =
    filler &&
    node.parent?.type === filler.block &&
    itemsOf(node.parent, file).every(
      ({ startIndex }) => startIndex >= stretch.start && startIndex < stretch.end,
    );
  if (endsList(site)) {
    const comma = site.layout.codeBefore(stretch.code.start) - 1;
    return site.layout.text[comma] === ","
      ? [literally(comma, comma + 1, ";"), ...removal(site)]
      : [literally(stretch.start, stretch.end, ";")];
  }
  return emptiesBlock
    ? [literally(stretch.start, stretch.end, filler.statements[0] as string)]
    : removal(site);
}

const partDeletion = (site: PartSite): Fitting[] => emptiedPart(site) ?? removal(site);

export function selectDoomed(file: ParsedFile, { path, offset, name }: Doomed): SelectedSymbol {
  const index = new SymbolIndex(file.symbols, file.lines, path);
  const entry = index.entries.find(
    ({ symbol }) => doomed(path, symbol).offset === offset && symbol.name === (name ?? symbol.name),
  );
  if (!entry)
    throw new Refusal(
      say`${pathText(path)}:${file.lines.lineAt(offset)} cannot be deleted with the rest; use edit`,
    );
  return {
    symbol: entry.symbol,
    description: index.describe(entry),
    siblings: entry.parent?.symbol.children ?? file.symbols,
  };
}

/** From the last to the first, and without those that go with another. `isWhole`: so do all that share its code. */
function inTurn(file: ParsedFile, targets: Doomed[]): { target: Doomed; isWhole: boolean }[] {
  const chosen = targets
    .map((target) => ({ target, ...selectDoomed(file, target) }))
    .sort((a, b) => a.symbol.start - b.symbol.start || b.symbol.end - a.symbol.end);
  const symbols = new Set(chosen.map(({ symbol }) => symbol));
  const outermost: typeof chosen = [];
  for (const each of chosen) if (each.symbol.end > (outermost.at(-1)?.symbol.end ?? -1)) outermost.push(each);
  return outermost.reverse().map(({ target, symbol, siblings }) => ({
    target,
    isWhole: siblings.every(
      (other) => symbols.has(other) || other.start !== symbol.start || other.end !== symbol.end,
    ),
  }));
}

async function withoutSymbols(given: Workspace, path: string, targets: Doomed[]): Promise<Workspace> {
  let workspace = given;
  for (const { target, isWhole } of await withFile(workspace, path, (file) => inTurn(file, targets))) {
    const change = await changeAt(
      workspace,
      path,
      (file) => selectDoomed(file, target),
      partDeletion,
      (site) => {
        if (!isWhole) refuseIfShared(site);
        refuseIfInDoubt(site);
        return deletion(site.group?.size === 1 ? wholeStatement(site) : site);
      },
    );
    workspace = workspace.with({ ...change, isMechanical: true });
  }
  return workspace;
}

async function modelled(workspace: Workspace, path: string): Promise<ModelledFile> {
  const model = (await languageOf(path)?.model?.()) as Model;
  return withFile(workspace, path, (file) => modelledFrom(file, path, model));
}

/** Without `takesImports`, imports go only where an unused one would not compile. */
export async function deleting(
  context: Context,
  symbols: Doomed[],
  removed: string[],
  takesImports: boolean,
): Promise<Omit<ChangeSet, "target">> {
  const before = context.workspace;
  const files = new Map<string, FileChange>(removed.map((path) => [path, { remove: true }]));
  const edited = groupBy(
    symbols.filter(({ path }) => !files.has(path)),
    ({ path }) => path,
  );
  let workspace = before.with({ files });
  for (const [path, targets] of edited) workspace = await withoutSymbols(workspace, path, targets);
  for (const path of removed)
    await (await languageOf(path)?.refactorings?.deletion?.())?.refuseIfNeeded?.(before, workspace, path);
  for (const path of edited.keys()) {
    const rules = await languageOf(path)?.refactorings?.deletion?.();
    const become = (text: string): void => {
      workspace = withEdits(workspace, new Map([[path, editsBetween(workspace.text(path), text)]]));
    };
    if (rules?.withoutExports) {
      const [old, file] = [await modelled(before, path), await modelled(workspace, path)];
      const isGone = (name: string): boolean =>
        topLevelBinders([old], name).length > 0 && !topLevelBinders([file], name).length;
      const gone = [...old.names.keys()].filter(isGone).flatMap((name) => topLevelBinders([old], name));
      await rules.refuseIfNeeded?.(before, workspace, path, gone);
      const names = edited.get(path)?.flatMap(({ name }) => name ?? []) ?? [];
      await rules.refuseIfReached?.(
        context,
        old,
        file,
        names.filter((name) => !isGone(name)),
      );
      become(rules.withoutExports(file, isGone));
    }
    const after = { ...context, workspace };
    if (rules && (takesImports || (await rules.rejectsUnusedImports?.(after, path))))
      become(await rules.withoutOrphanedImports(after, path, before));
    files.set(path, { edits: editsBetween(before.text(path), workspace.text(path)) });
  }
  return { files, isMechanical: true };
}
