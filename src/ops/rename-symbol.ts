import type { FileChange } from "../base/change-set";
import { Failure } from "../base/errors";
import { pathText, say, someOf } from "../base/message";
import type { Place } from "../base/places";
import type { Workspace } from "../base/workspace";
import { familyOf, languageOf, userServerAt } from "../languages/registry";
import { moveEdited } from "../refactor/moving";
import { editsAt, mergedEdits } from "../refactor/renaming";
import { settle, UNSURE_PARAMETERS, type UnsureChoices } from "../refactor/unsure";
import type { Leftover } from "./leftovers";
import { leftovers, leftoverWarnings } from "./leftovers";
import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { selectName } from "./select";

interface RenameArguments extends UnsureChoices {
  file: string;
  symbol: string;
  new: string;
  also?: string[];
  text?: boolean;
}

/** A symbol of `--also`: `FILE:SYMBOL`, one in `file`, or the only one of the project that fits. */
async function namesake(workspace: Workspace, file: string, name: string, given: string): Promise<Place> {
  const familyAt = (path: string): string | undefined =>
    familyOf(languageOf(path, () => workspace.read(path)));
  const files = (await workspace.filesContaining(name)).filter((path) => familyAt(path) === familyAt(file));
  const [, named = "", rest = ""] = /^(?:\.\.?\/)*([^:@]+):(?!:)(.+)$/s.exec(given) ?? [];
  const inNamed = files.includes(named) ? [named] : files.filter((path) => path.endsWith(`/${named}`));
  const selector = inNamed.length ? rest : given;
  const fits: Place[] = [];
  let failure: unknown;
  for (const path of inNamed.length ? inNamed : new Set([file, ...files])) {
    const found = await selectName(workspace, path, selector).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      failure ??= error.within(`--also ${given}`);
    });
    if (!found) continue;
    if (found.name !== name)
      throw new Failure(`--also ${given} is not named "${name}"; rename it by itself, or in a batch`);
    fits.push({ path, offset: found.offset });
    if (path === file) break;
  }
  if (fits.length > 1) {
    const paths = someOf(
      fits.map(({ path }) => pathText(path)),
      8,
    );
    throw new Failure(say`--also ${given} is declared in ${paths}; give it as FILE:SYMBOL`);
  }
  if (!fits[0]) throw failure;
  return fits[0];
}

export const renameSymbol: Op<RenameArguments> = {
  name: "rename-symbol",
  summary: "Rename a declaration, member, local or parameter, and every use of it",
  example: "src/ledger.ts Ledger.post record",
  parameters: [
    FILE,
    SYMBOL,
    { name: "new", positional: true, help: "the new name" },
    { name: "also", type: "list", placeholder: "SYMBOL", help: "rename this symbol of the same name too" },
    { name: "text", type: "flag", help: "also rename it in comments, docs and test titles" },
    ...UNSURE_PARAMETERS,
  ],
  async plan({ file, symbol, new: to, also = [], text, ...choices }, context) {
    const { workspace } = context;
    const source = workspace.text(file);
    // A script without an extension names its language in its first line.
    const renamer = await (languageOf(file, () => source)?.refactorings?.rename?.() ??
      (await userServerAt(workspace, file))?.renamer ??
      refactoringFor(file, "rename", "rename-symbol"));
    const { offset, name: from, description: target } = await selectName(workspace, file, symbol);
    if (from === to) return { target, files: new Map() };

    const place = { path: file, offset };
    const others: Place[] = [];
    for (const selector of also) others.push(await namesake(workspace, file, from, selector));
    const renamed = await renamer.rename(context, place, from, to, others);
    const included = settle(workspace, from, renamed.unsure ?? [], choices);
    const code = mergedEdits(renamed.edits, ...included.map((use) => use.edits ?? editsAt([use], from, to)));

    const mentions = await leftovers(workspace, from, code, others.length ? undefined : place);
    const isTaken = ({ isProse }: Leftover): boolean => Boolean(text) && isProse;
    const edits = mergedEdits(code, editsAt(mentions.filter(isTaken), from, to));
    const remaining = mentions.filter((mention) => !isTaken(mention));
    const files = new Map([...edits].map(([path, list]): [string, FileChange] => [path, { edits: list }]));
    for (const [path, change] of renamed.files ?? [])
      files.set(
        path,
        "edits" in change
          ? { edits: mergedEdits(new Map([[path, change.edits]]), edits).get(path) ?? [] }
          : change,
      );
    moveEdited(workspace, files, renamed.moves ?? new Map());
    return {
      target,
      files,
      warnings: [...renamed.warnings, ...leftoverWarnings(workspace, from, remaining)],
      isMechanical: true,
      renamed: { from, to },
    };
  },
};
