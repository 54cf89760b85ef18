// The uses of a declaration in the whole project. The toolchain is asked only where the scopes cannot tell.
import { posix } from "node:path";
import { toolchainOf } from "../../toolchains/registry";
import { COMPONENT } from "../../toolchains/typescript/file-names";
import type { Context } from "../op";
import { abilityFor } from "../refactorer";
import type { Dialect } from "./dialect";
import { declarationOf, isBinder, isImported, isName, mentionsOf, scopeOf } from "./scopes";
import { readSource, refuse, type Source, type Syntax } from "./tree";

export interface Uses {
  /** Each is a whole expression: a name, or a path or member that ends in it. */
  values: Syntax[];
  /** The names that imports give it. */
  imports: Syntax[];
  /** A mention that needs the declaration to stay. */
  pin?: Pick<Syntax, "where">;
}

/** The files that one run has parsed. */
export class Project {
  private readonly sources = new Map<string, Source>();
  private getters?: Set<string>;

  constructor(
    readonly context: Context,
    readonly dialect: Dialect,
  ) {}

  async source(path: string): Promise<Source> {
    const source = this.sources.get(path) ?? (await readSource(this.context.workspace, path, this.dialect));
    this.getters ??= await this.findGetters(path);
    source.getters = this.getters;
    this.sources.set(path, source);
    return source;
  }

  private async findGetters(path: string): Promise<Set<string>> {
    const { workspace } = this.context;
    const { getters } = this.dialect;
    const paths = getters ? await workspace.filesContaining(getters.word) : [];
    return new Set(
      paths
        .filter((each) => toolchainOf(path)?.sources?.test(each))
        .flatMap((each) => (getters && workspace.read(each)?.match(getters.names)) ?? []),
    );
  }

  /** The other files of this language that hold a word. */
  async filesWith(word: string, { path }: Source): Promise<string[]> {
    const all = await this.context.workspace.filesContaining(word);
    return all.filter((each) => each !== path && toolchainOf(path)?.sources?.test(each));
  }

  /** Links the files of a Go package. */
  async joinPackage(source: Source): Promise<void> {
    const clause = (each: Source): string | undefined =>
      each.root.children.find((node) => node.is("package_clause"))?.text;
    if (!clause(source)) return;
    const files = await this.context.workspace.files();
    const members: Source[] = [];
    for (const path of files)
      if (path.endsWith(".go") && posix.dirname(path) === posix.dirname(source.path))
        members.push(await this.source(path));
    const same = members.filter((each) => clause(each) === clause(source));
    for (const member of same) member.siblings = same.filter((each) => each !== member);
  }

  async nameAt(path: string, offset: number, text: string): Promise<Syntax | undefined> {
    const names = (await this.source(path)).names.get(text) ?? [];
    return (
      names.find((name) => name.start === offset) ??
      names.find(
        ({ impliedName, parent }) => impliedName && parent && parent.start <= offset && offset < parent.end,
      )
    );
  }

  async references(name: Syntax): Promise<Syntax[]> {
    const { path } = name.source;
    const find = await abilityFor(path, "references", "inline-symbol");
    const found: Syntax[] = [];
    for (const place of await find(this.context, { path, offset: name.start }, name.text)) {
      const node = await this.nameAt(place.path, place.offset, name.text);
      const source = await this.source(place.path);
      // What is left is a comment, an alias, or a string such as those of `__all__`.
      const string = source.root
        .all()
        .findLast(
          (each) => each.start <= place.offset && place.offset < each.end && /^string/.test(each.type),
        );
      if (node ?? string) found.push(node ?? (string as Syntax));
    }
    return found;
  }
}

export const isMethod = (name: Syntax): boolean =>
  name.standsIn("method_definition method_declaration") ||
  scopeOf(name).is("class_definition") ||
  scopeOf(name).standsIn("impl_item trait_item");

function wholeOf(name: Syntax): Syntax {
  const [type, , field] = name.dialect.member;
  return name.standsIn(`${type}.${field} scoped_identifier.name`) ? (name.parent as Syntax) : name;
}

/** Whether code that the scopes do not cover could name it. */
async function mayBeUsedAfar(project: Project, name: Syntax): Promise<boolean> {
  const { source, dialect, text } = name;
  if (isMethod(name)) return true;
  if (scopeOf(name).closest(dialect.functions)) return false;
  const here = source.names.get(text) ?? [];
  if (
    here.some((each) => each.standsIn("scoped_identifier") || isImported(each)) ||
    (scopeOf(name).parent && here.some((each) => wholeOf(each) !== each))
  )
    return true;
  const isClosed = source.root.is("program")
    ? /^\s*(import|export)\b|\brequire\(|\bexports\b/m.test(source.text) &&
      !here.some((each) => each.standsIn(dialect.exports ?? ""))
    : source.siblings.length > 0;
  if (isClosed && !dialect.isPublic(name)) return false;
  return (await project.filesWith(text, source)).length > 0;
}

export async function usesOf(project: Project, name: Syntax): Promise<Uses> {
  const { source, dialect, text } = name;
  const found = new Set(isMethod(name) ? [] : mentionsOf(name));
  if (await mayBeUsedAfar(project, name)) for (const node of await project.references(name)) found.add(node);
  found.delete(name);
  const uses: Uses = { values: [], imports: [] };
  for (const node of found) {
    if (node.closest("ERROR"))
      refuse(`a syntax error at ${node.where} hides how ${text} is used; fix it first`);
    if (isImported(node)) {
      const local = isBinder(node)
        ? node
        : node.closest("import_specifier aliased_import use_as_clause")?.get("alias");
      if (!local || local.text === "_") continue;
      if (
        /^pub\b/.test(node.closest(dialect.imports)?.text ?? "") ||
        node.source.path.endsWith("__init__.py")
      )
        uses.pin ??= node;
      uses.imports.push(local);
      for (const mention of mentionsOf(local)) found.add(mention);
    } else if (node.source !== source && node.closest("variable_declarator")?.get("name")?.contains(node))
      uses.pin ??= node;
    else if (
      node.standsIn(`${dialect.exports} global_statement nonlocal_statement`) ||
      node.type.startsWith("string")
    )
      uses.pin ??= node;
    else if (
      !(
        node.source !== source &&
        isName(node) &&
        declarationOf(node)?.closest("variable_declarator")?.text.includes("require(")
      )
    )
      uses.values.push(wholeOf(node));
  }
  const listed = source.root.children.find(
    (each) =>
      /^__all__\b/.test(each.text) &&
      each.all().some((part) => part.is("string_content") && part.text === text),
  );
  if (listed && !scopeOf(name).parent) uses.pin ??= listed;
  if (source.root.is("program") && dialect.isPublic(name)) {
    const component = (await project.context.workspace.filesContaining(text)).find((path) =>
      COMPONENT.test(path),
    );
    if (component) uses.pin ??= { where: component };
  }
  const scope = scopeOf(name);
  const dynamic = ["eval", "exec", "locals"]
    .flatMap((word) => source.names.get(word) ?? [])
    .find(
      (each) =>
        scope.parent &&
        scope.contains(each) &&
        each.standsIn(`${dialect.call}.function`) &&
        !declarationOf(each) &&
        !dialect.copies,
    );
  if (dynamic) refuse(`${dynamic.brief} at ${dynamic.where} can reach ${text} by its name`);
  uses.values.sort((a, b) => a.source.path.localeCompare(b.source.path) || a.start - b.start);
  return uses;
}
