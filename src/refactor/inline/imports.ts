// The imports that an inlining adds for the moved code, and those that it leaves without a use.

import { editsBetween, type TextEdit } from "../../base/edits";
import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import type { Workspace } from "../../base/workspace";
import type { ImportRequest } from "../../semantics/imports";
import { changes, isBinder, isImported, mentionsOf } from "../../semantics/scopes";
import type { SourceFile, Syntax } from "../../syntax/tree";
import { withEdits } from "../capture";
import type { Project } from "./project";
import type { CarryRules } from "./rules";
import { folderOf, rulesOf } from "./rules";

const requestOf = (name: Syntax): ImportRequest => rulesOf(name).importOf(name);

/** An import, as the file of `at` would spell it. */
function seenFrom(imported: Syntax, at: Syntax): ImportRequest | undefined {
  const request = requestOf(imported);
  const module = rulesOf(at).rebased(request.module, folderOf(imported), folderOf(at));
  return module === undefined ? undefined : { ...request, module };
}

const runsCode = ({ root }: SourceFile): boolean =>
  root.children.some((node) => node.is("expression_statement") && !node.children[0]?.is("string assignment"));

/** The imports of `before` whose last use is gone in `after`. */
function unusedImports(before: SourceFile, after: SourceFile): Syntax[] {
  const isUsed = ({ names }: SourceFile, text: string): boolean =>
    names.get(text)?.some((name) => !isImported(name)) === true;
  return [...before.names].flatMap(([text, names]) => {
    const name = names.find((each) => isImported(each) && isBinder(each));
    if (!name || rulesOf(name).isReexported?.(name) || !isUsed(before, text) || isUsed(after, text))
      return [];
    // A string may name it, as in a list of exports or a quoted annotation.
    const isListed = rulesOf(name).importsByValue && new RegExp(`["']${text}["']`).test(after.text);
    return !isListed && after.names.get(text)?.some(isBinder) ? name : [];
  });
}

export class Imports {
  /** Imports at the uses, each with the name in the moved code that it is taken to mean. */
  private readonly presumed = new Map<Syntax, Syntax>();
  private readonly added = new Map<string, { path: string; request: ImportRequest }>();

  constructor(
    private readonly project: Project<CarryRules>,
    /** The names that imports give to what is inlined. */
    private readonly own: Syntax[],
  ) {}

  /** Whether the file of `at` has, or can get, an import of the top-level name `meant`. */
  provide(meant: Syntax, found: Syntax | undefined, at: Syntax): boolean {
    const { importsByValue = false } = rulesOf(meant);
    if (importsByValue && mentionsOf(meant).some(changes)) return false;
    const request = isImported(meant) ? seenFrom(meant, at) : this.besideOwnImport(meant, at, importsByValue);
    if (found) {
      if (!isImported(found)) return false;
      if (JSON.stringify(requestOf(found)) !== JSON.stringify(request)) this.presumed.set(found, meant);
      return true;
    }
    if (request) this.added.set(`${meant.text} ${at.source.path}`, { path: at.source.path, request });
    return request !== undefined;
  }

  private besideOwnImport(meant: Syntax, at: Syntax, isOpen: boolean): ImportRequest | undefined {
    const own = this.own.find(({ source }) => source === at.source);
    if (!own || !(isOpen || rulesOf(meant).isPublic(meant))) return undefined;
    return { module: requestOf(own).module, names: [{ name: meant.text }] };
  }

  /** Imports that are spelled differently may still lead to one declaration, as through an index file. */
  private async refuseOtherImports(): Promise<void> {
    for (const meant of new Set(this.presumed.values())) {
      const same = await this.project.references(meant);
      for (const [found, wanted] of this.presumed)
        if (wanted === meant && ![found, ...mentionsOf(found)].some((name) => same.includes(name)))
          refuse(say`${meant.text} means something else at ${found.where}; rename one of them first`);
    }
  }

  /** What replaces the import of `name`, if it must stay for what loading `home` does. */
  bareImportFor(name: Syntax, home: SourceFile): TextEdit | undefined {
    const statement = name.closest(rulesOf(name).imports) as Syntax;
    const from = requestOf(name).module;
    const isLoadedAnyway =
      statement.all().filter(isBinder).length > 1 ||
      [...this.added.values()].some(
        ({ path, request }) => path === name.source.path && request.module === from,
      );
    if (isLoadedAnyway || !runsCode(home)) return undefined;
    const text = rulesOf(name).bareImport?.(statement, from);
    return text ? { start: statement.start, end: statement.end, text } : undefined;
  }

  /** Adds the new imports. It removes the `dead` ones, and those of the `edited` files that lost their last use. */
  async appliedTo(given: Workspace, edited: string[], dead: Syntax[]): Promise<Workspace> {
    await this.refuseOtherImports();
    const { context, language } = this.project;
    let workspace = given;
    const edit = async (
      name: "addImport" | "removeImport",
      path: string,
      request: ImportRequest,
    ): Promise<void> => {
      const ability = (await language.importEditors())[name];
      const text = await ability({ ...context, workspace }, path, request);
      workspace = withEdits(workspace, new Map([[path, editsBetween(workspace.text(path), text)]]));
    };
    for (const { path, request } of this.added.values()) await edit("addImport", path, request);
    const unused = new Set(dead);
    for (const path of edited)
      for (const name of unusedImports(
        await this.project.source(path),
        await this.project.read(workspace, path),
      ))
        unused.add(name);
    for (const name of unused) await edit("removeImport", name.source.path, requestOf(name));
    return workspace;
  }
}
