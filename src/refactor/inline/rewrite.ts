import { editsBetween, type TextEdit } from "../../base/edits";
import { Layout } from "../../syntax/layout";
import { literalsOf } from "../../syntax/literals";
import { withEdits } from "../capture";
import { removal } from "../../ops/delete-symbol";
import { fit } from "../fit";
import { PREDECLARED } from "../../languages/go/inline";
import { ownerOfThis } from "../../languages/typescript/inline";
import { folderOf, Imports } from "./imports";
import type { Project } from "./project";
import { declarationOf, isImported, scopeOf } from "../../semantics/scopes";
import { refuse, type Source, type Syntax } from "../../syntax/tree";

const PRELUDE = /^(Some|None|Ok|Err|Option|Result|Vec|String|Box|std|core|crate|[iuf](\d+|size)|\w+!)$/;
const TAKES_ONE_STATEMENT = `if_statement else_clause for_statement.body for_in_statement while_statement
  do_statement labeled_statement with_statement`;
const LOADS_RELATIVE = /^(import|require(\.resolve)?)\(["'`]\./;
const OF_FILE = /^(__(file|dir)name|__(file|name|package|spec|doc)__|module|exports|globals)$/;

/** Refuses `this`, a relative `import()` or a private name in `code` that would mean something else at `at`. */
function refuseIfBoundToPlace(node: Syntax, code: Syntax, at: Syntax): void {
  if (node.isIn("typescript") && (node.is("this super meta_property") || node.text === "arguments")) {
    const owner = ownerOfThis(node);
    if (!(owner && code.contains(owner)) && (owner !== ownerOfThis(at) || node.source !== at.source))
      refuse(`${node.brief} means something else at ${at.where}`);
  }
  if (node.is("call_expression") && LOADS_RELATIVE.test(node.text) && folderOf(node) !== folderOf(at))
    refuse(`${node.brief} means something else at ${at.where}`);
  const isPrivate =
    node.is("private_property_identifier") ||
    (node.isIn("python") && node.is("identifier") && /^__\w*[^_]_?$/.test(node.text));
  if (isPrivate && node.closest("class_body class_definition") !== at.closest("class_body class_definition"))
    refuse(`${node.text} is private to its class, and ${at.where} is outside it`);
}

export class Rewrite {
  readonly edits = new Map<string, TextEdit[]>();
  /** The `this` of a method, which is replaced at each call. */
  readonly receivers = new Set<Syntax>();
  private readonly imports: Imports;

  /** `ownImports` are the names that imports give to what is inlined. */
  constructor(
    private readonly project: Project,
    ownImports: Syntax[],
  ) {
    this.imports = new Imports(project, ownImports);
  }

  /** An edit replaces those inside it, whose text it already has. */
  add({ path }: Source, edit: TextEdit): void {
    const others = (this.edits.get(path) ?? []).filter(
      ({ start, end }) => start < edit.start || end > edit.end,
    );
    this.edits.set(path, [...others, edit]);
  }

  /** Refuses unless each of `names`, and `this` in `code`, means the same at `at`. It adds imports. */
  carry(names: Syntax[], code: Syntax, at: Syntax, removed?: Syntax): void {
    for (const name of names) this.carryName(name, at, removed);
    for (const node of code.all()) if (!this.receivers.has(node)) refuseIfBoundToPlace(node, code, at);
  }

  private carryName(name: Syntax, at: Syntax, removed?: Syntax): void {
    const { source, dialect, text } = name;
    const [meant, found] = [declarationOf(name), declarationOf(name, at, removed)];
    const isAfar = source !== at.source;
    const isNear = isAfar
      ? at.source.siblings.includes(source)
      : name.closest("mod_item") === at.closest("mod_item");
    if (!meant && !dialect.copies && isAfar && OF_FILE.test(text))
      refuse(`${text} means something else at ${at.where}`);
    if (text === "Self" && name.closest("impl_item") !== at.closest("impl_item"))
      refuse(`Self is another type at ${at.where}`);
    const isGlobal = !dialect.copies || PREDECLARED.test(text) || PRELUDE.test(text);
    if (meant === found && (meant || isNear || isGlobal)) return;
    const needsImport = meant && (isNear ? isAfar && isImported(meant) : !scopeOf(meant).parent);
    if (needsImport && this.imports.provide(meant, found, at)) return;
    refuse(
      found
        ? `${text} means something else at ${at.where}; rename one of them first`
        : `${text} is not visible at ${at.where}`,
    );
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
    if (statement.isIn("typescript") && statement.standsIn(TAKES_ONE_STATEMENT))
      return this.add(source, { start, end, text: "{}" });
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

  /** All the edits, with those of the imports. `dead` are the imports from `home` that are to go. */
  async finish(dead: Syntax[], home: Source): Promise<Map<string, { edits: TextEdit[] }>> {
    const { workspace } = this.project.context;
    const gone: Syntax[] = [];
    for (const name of dead) {
      const bare = this.imports.bareImportFor(name, home);
      if (bare) this.add(name.source, bare);
      else gone.push(name);
    }
    const after = await this.imports.appliedTo(
      withEdits(workspace, this.edits),
      [...this.edits.keys()],
      gone,
    );
    return new Map(
      after.changed
        .filter((path) => after.read(path) !== workspace.read(path))
        .map((path) => [path, { edits: editsBetween(workspace.text(path), after.text(path)) }]),
    );
  }
}
