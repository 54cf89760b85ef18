// The imports that an inlining adds for the moved code, and those that it leaves without a use.
import { posix } from "node:path";
import { editsBetween, type TextEdit } from "../../base/edits";
import type { Workspace } from "../../base/workspace";
import { withEdits } from "../capture";
import type { ImportRequest } from "../../checking/checker";
import { abilityFor } from "../../ops/refactorer";
import type { Project } from "./project";
import { changes, isBinder, isImported, mentionsOf } from "../../semantics/scopes";
import { readSource, refuse, type Source, type Syntax } from "../../syntax/tree";
import { isPassedOn } from "./uses";

export const folderOf = (node: Syntax): string => posix.dirname(node.source.path);
const requestOf = (name: Syntax): ImportRequest => name.dialect.importOf(name);

/** An import, as the file of `at` would spell it. */
function seenFrom(imported: Syntax, at: Syntax): ImportRequest | undefined {
  const request = requestOf(imported);
  if (!/^(\.|self\b|super\b)/.test(request.module)) return request;
  if (imported.dialect.copies) return undefined;
  if (folderOf(imported) === folderOf(at)) return request;
  if (!imported.isIn("typescript")) return undefined;
  const path = posix.relative(`/${folderOf(at)}`, posix.join("/", folderOf(imported), request.module));
  return { ...request, module: path.startsWith("..") ? path : `./${path}` };
}

const runsCode = ({ root }: Source): boolean =>
  root.children.some((node) => node.is("expression_statement") && !node.children[0]?.is("string assignment"));

/** The imports of `before` whose last use is gone in `after`. */
function unusedImports(before: Source, after: Source): Syntax[] {
  const isUsed = ({ names }: Source, text: string): boolean =>
    names.get(text)?.some((name) => !isImported(name)) === true;
  return [...before.names].flatMap(([text, names]) => {
    const name = names.find((each) => isImported(each) && isBinder(each));
    if (!name || isPassedOn(name) || !isUsed(before, text) || isUsed(after, text)) return [];
    const isListed = name.isIn("python") && new RegExp(`["']${text}["']`).test(after.text);
    return !isListed && after.names.get(text)?.some(isBinder) ? name : [];
  });
}

export class Imports {
  /** Imports at the uses, each with the name in the moved code that it is taken to mean. */
  private readonly presumed = new Map<Syntax, Syntax>();
  private readonly added = new Map<string, { path: string; request: ImportRequest }>();

  constructor(
    private readonly project: Project,
    /** The names that imports give to what is inlined. */
    private readonly own: Syntax[],
  ) {}

  /** Whether the file of `at` has, or can get, an import of the top-level name `meant`. */
  provide(meant: Syntax, found: Syntax | undefined, at: Syntax): boolean {
    const isPython = meant.isIn("python");
    // Python imports a value, and not a variable.
    if (isPython && mentionsOf(meant).some(changes)) return false;
    const request = isImported(meant) ? seenFrom(meant, at) : this.besideOwnImport(meant, at, isPython);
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
    if (!own || !(isOpen || meant.dialect.isPublic(meant))) return undefined;
    return { module: requestOf(own).module, names: [{ name: meant.text }] };
  }

  /** Imports that are spelled differently may still lead to one declaration, as through an index file. */
  private async refuseOtherImports(): Promise<void> {
    for (const meant of new Set(this.presumed.values())) {
      const same = await this.project.references(meant);
      for (const [found, wanted] of this.presumed)
        if (wanted === meant && ![found, ...mentionsOf(found)].some((name) => same.includes(name)))
          refuse(`${meant.text} means something else at ${found.where}; rename one of them first`);
    }
  }

  /** What replaces the import of `name`, if it must stay for what loading `home` does. */
  bareImportFor(name: Syntax, home: Source): TextEdit | undefined {
    const statement = name.closest(name.dialect.imports) as Syntax;
    const from = requestOf(name).module;
    const isLoadedAnyway =
      statement.all().filter(isBinder).length > 1 ||
      [...this.added.values()].some(
        ({ path, request }) => path === name.source.path && request.module === from,
      );
    if (isLoadedAnyway || !runsCode(home)) return undefined;
    const edit = (text: string): TextEdit => ({ start: statement.start, end: statement.end, text });
    const specifier = statement.get("source");
    if (specifier) return edit(`import ${specifier.text}${statement.text.endsWith(";") ? ";" : ""}`);
    if (!from.startsWith(".")) return edit(`import ${from}`);
    const [, parent, last] = /^(\.+|.*(?=\.))\.?([^.]+)$/.exec(from) ?? [];
    return last ? edit(`from ${parent} import ${last}`) : undefined;
  }

  /** Adds the new imports. It removes the `dead` ones, and those of the `edited` files that lost their last use. */
  async appliedTo(given: Workspace, edited: string[], dead: Syntax[]): Promise<Workspace> {
    await this.refuseOtherImports();
    const { context, dialect } = this.project;
    let workspace = given;
    const edit = async (
      name: "addImport" | "removeImport",
      path: string,
      request: ImportRequest,
    ): Promise<void> => {
      const ability = await abilityFor(path, name, "inline-symbol");
      const text = await ability({ ...context, workspace }, path, request);
      workspace = withEdits(workspace, new Map([[path, editsBetween(workspace.text(path), text)]]));
    };
    for (const { path, request } of this.added.values()) await edit("addImport", path, request);
    const unused = new Set(dead);
    for (const path of edited)
      for (const name of unusedImports(
        await this.project.source(path),
        await readSource(workspace, path, dialect),
      ))
        unused.add(name);
    for (const name of unused) await edit("removeImport", name.source.path, requestOf(name));
    return workspace;
  }
}
