// Collects the edits of an inlining, and keeps the names in the moved code meaning what they did.
import { posix } from "node:path";
import { editsBetween, type TextEdit } from "../../base/edits";
import type { Workspace } from "../../base/workspace";
import { Layout } from "../../syntax/layout";
import { literalsOf } from "../../syntax/literals";
import { withEdits } from "../../toolchains/capture";
import type { ImportRequest } from "../../toolchains/toolchain";
import { removal } from "../delete-symbol";
import { abilityFor } from "../refactorer";
import { fit } from "../text/fit";
import { PREDECLARED } from "./dialects/go";
import { ownerOfThis } from "./dialects/typescript";
import { changes, declarationOf, isBinder, isImported, mentionsOf, scopeOf } from "./scopes";
import { readSource, refuse, type Source, type Syntax } from "./tree";
import type { Project, Uses } from "./uses";

const PRELUDE = /^(Some|None|Ok|Err|Option|Result|Vec|String|Box|std|core|crate|[iuf](\d+|size)|\w+!)$/;
const folderOf = (node: Syntax): string => posix.dirname(node.source.path);
const OF_FILE = /^(__(file|dir)name|__(file|name|package|spec|doc)__|module|exports|globals)$/;
const requestOf = (name: Syntax): ImportRequest => name.dialect.importOf(name);

/** An import, as the file of `at` would spell it. */
function seenFrom(imported: Syntax, at: Syntax): ImportRequest | undefined {
  const request = requestOf(imported);
  if (!/^(\.|self\b|super\b)/.test(request.module)) return request;
  if (imported.dialect.copies) return undefined;
  if (folderOf(imported) === folderOf(at)) return request;
  if (!imported.source.root.is("program")) return undefined;
  const path = posix.relative(`/${folderOf(at)}`, posix.join("/", folderOf(imported), request.module));
  return { ...request, module: path.startsWith("..") ? path : `./${path}` };
}

export class Rewrite {
  /** Imports at the uses, each with the name in the moved code that it is taken to mean. */
  private readonly presumed = new Map<Syntax, Syntax>();
  readonly edits = new Map<string, TextEdit[]>();
  private readonly added = new Map<string, { path: string; request: ImportRequest }>();

  constructor(
    private readonly project: Project,
    private readonly uses: Uses,
  ) {}

  /** An edit replaces those inside it, whose text it already has. */
  add({ path }: Source, edit: TextEdit): void {
    const others = (this.edits.get(path) ?? []).filter(
      ({ start, end }) => start < edit.start || end > edit.end,
    );
    this.edits.set(path, [...others, edit]);
  }

  /** Refuses unless each of `names`, and `this` in `code`, means the same at `at`. It adds imports. */
  carry(names: Syntax[], code: Syntax, at: Syntax, removed?: Syntax): void {
    for (const name of names) {
      const [meant, found] = [declarationOf(name), declarationOf(name, at, removed)];
      const isNear =
        name.source === at.source
          ? name.closest("mod_item") === at.closest("mod_item")
          : at.source.siblings.includes(name.source);
      if (!meant && !name.dialect.copies && name.source !== at.source && OF_FILE.test(name.text))
        refuse(`${name.text} means something else at ${at.where}`);
      if (name.text === "Self" && name.closest("impl_item") !== at.closest("impl_item"))
        refuse(`Self is another type at ${at.where}`);
      if (
        meant === found &&
        (isNear || meant || !name.dialect.copies || PREDECLARED.test(name.text) || PRELUDE.test(name.text))
      )
        continue;
      if (meant && !isNear && !scopeOf(meant).parent && this.imports(meant, found, at)) continue;
      if (meant && isNear && isImported(meant) && name.source !== at.source && this.imports(meant, found, at))
        continue;
      refuse(
        found
          ? `${name.text} means something else at ${at.where}; rename one of them first`
          : `${name.text} is not visible at ${at.where}`,
      );
    }
    for (const node of code.all()) {
      const isBound =
        node.source.root.is("program") && (node.is("this super meta_property") || node.text === "arguments");
      const owner = isBound && ownerOfThis(node);
      if (
        isBound &&
        !(owner && code.contains(owner)) &&
        !this.receivers.has(node) &&
        (owner !== ownerOfThis(at) || node.source !== at.source)
      )
        refuse(`${node.brief} means something else at ${at.where}`);
      if (
        node.is("call_expression") &&
        /^(import|require(\.resolve)?)\(["'`]\./.test(node.text) &&
        folderOf(node) !== folderOf(at)
      )
        refuse(`${node.brief} means something else at ${at.where}`);
      const isPrivate =
        node.is("private_property_identifier") ||
        (node.source.root.is("module") && node.is("identifier") && /^__\w*[^_]_?$/.test(node.text));
      if (
        isPrivate &&
        node.closest("class_body class_definition") !== at.closest("class_body class_definition")
      )
        refuse(`${node.text} is private to its class, and ${at.where} is outside it`);
    }
  }

  /** The `this` of a method, which is replaced at each call. */
  readonly receivers = new Set<Syntax>();

  /** Whether the file of `at` has, or can get, an import of the top-level name `meant`. */
  private imports(meant: Syntax, found: Syntax | undefined, at: Syntax): boolean {
    const isPython = meant.source.root.is("module");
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
    const own = this.uses.imports.find(({ source }) => source === at.source);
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

  async remove(statement: Syntax): Promise<void> {
    const { source, start, end } = statement;
    const { text, language } = source;
    const list = statement.parent?.children ?? [];
    const [previous, next] = [-1, 1].map((step) => list[list.indexOf(statement) + step]);
    if (statement.is("variable_declarator") || statement.field === "initializer")
      return this.add(
        source,
        next ? { start, end: next.start, text: "" } : { start: previous?.end ?? start, end, text: "" },
      );
    const filler = language.editing?.filler;
    if (filler && statement.standsIn(filler.block) && list.length === 1)
      return this.add(source, { start, end, text: filler.statements[0] as string });
    const layout = new Layout(text, await literalsOf(text, language), language);
    const stretch = layout.stretchOf(statement);
    // Comments at a local variable speak of the code around it as well.
    const isLocal =
      statement.parent?.closest(statement.dialect.functions) &&
      !statement.all().some((node) => node.is(node.dialect.functions));
    const own = isLocal ? { ...stretch, start, end: stretch.separatorEnd } : stretch;
    for (const edit of await fit(text, language, removal({ layout, stretch: own }))) this.add(source, edit);
  }

  /** Of imports that are to go, gives those that can. The others stay for what loading `module` does. */
  keepLoading(imports: Syntax[], module: Source): Syntax[] {
    const runsCode = module.root.children.some(
      (node) => node.is("expression_statement") && !node.children[0]?.is("string assignment"),
    );
    return imports.filter((name) => {
      const statement = name.closest(name.dialect.imports) as Syntax;
      if (!runsCode || statement.all().filter(isBinder).length > 1) return true;
      const from = requestOf(name).module;
      if (
        [...this.added.values()].some(
          ({ path, request }) => path === name.source.path && request.module === from,
        )
      )
        return true;
      const [, dots, rest = ""] = /^(\.*)(.*)/.exec(from) as RegExpExecArray;
      const bare = statement.get("source")
        ? `import ${statement.get("source")?.text}${statement.text.endsWith(";") ? ";" : ""}`
        : dots && rest
          ? `from ${dots}${rest.replace(/\.?\w+$/, "")} import ${rest.split(".").at(-1)}`
          : !dots && `import ${from}`;
      if (bare) this.add(name.source, { start: statement.start, end: statement.end, text: bare });
      return !bare;
    });
  }

  /** The edits, with those of the imports: `dead` ones go, as do those that have lost their last use. */
  async finish(dead: Syntax[]): Promise<Map<string, { edits: TextEdit[] }>> {
    await this.refuseOtherImports();
    const { context, dialect } = this.project;
    let workspace: Workspace = withEdits(context.workspace, this.edits);
    const editImport = async (
      ability: "addImport" | "removeImport",
      path: string,
      request: ImportRequest,
    ): Promise<void> => {
      const text = await (await abilityFor(path, ability, "inline-symbol"))(
        { ...context, workspace },
        path,
        request,
      );
      workspace = withEdits(workspace, new Map([[path, editsBetween(workspace.text(path), text)]]));
    };
    for (const { path, request } of this.added.values()) await editImport("addImport", path, request);
    const unused = new Set(dead);
    for (const path of this.edits.keys()) {
      const [before, after] = [await this.project.source(path), await readSource(workspace, path, dialect)];
      const isUsed = (source: Source, text: string): boolean =>
        source.names.get(text)?.some((name) => !isImported(name)) === true;
      for (const [text, names] of before.names) {
        const name = names.find((each) => isImported(each) && isBinder(each));
        const isOffered =
          path.endsWith("__init__.py") ||
          /^pub\b/.test(name?.closest(dialect.imports)?.text ?? "") ||
          (before.root.is("module") && new RegExp(`["']${text}["']`).test(after.text));
        if (
          name &&
          after.names.get(text)?.some(isBinder) &&
          isUsed(before, text) &&
          !isUsed(after, text) &&
          !isOffered
        )
          unused.add(name);
      }
    }
    for (const name of unused) await editImport("removeImport", name.source.path, requestOf(name));
    return new Map(
      workspace.changed.flatMap((path) => {
        const [before, after] = [context.workspace.read(path), workspace.read(path)];
        return before === after ? [] : [[path, { edits: editsBetween(before ?? "", after ?? "") }] as const];
      }),
    );
  }
}
