import { editsBetween, type TextEdit } from "../../base/edits";
import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import { fileOf } from "../../semantics/model";
import { declarationOf, isImported, scopeOf } from "../../semantics/scopes";
import { Layout } from "../../syntax/layout";
import { literalsOf } from "../../syntax/literals";
import type { SourceFile, Syntax } from "../../syntax/tree";
import { withEdits } from "../capture";
import { fit } from "../fit";
import { removal } from "../removal";
import { Imports } from "./imports";
import type { Project } from "./project";
import type { CarryRules } from "./rules";
import { rulesOf } from "./rules";

export class Rewrite {
  readonly edits = new Map<string, TextEdit[]>();
  /** The `this` of a method, which is replaced at each call. */
  readonly receivers = new Set<Syntax>();
  private readonly imports: Imports;

  /** `ownImports` are the names that imports give to what is inlined. */
  constructor(
    private readonly project: Project<CarryRules>,
    ownImports: Syntax[],
  ) {
    this.imports = new Imports(project, ownImports);
  }

  /** An edit replaces those inside it, whose text it already has. */
  add({ path }: SourceFile, edit: TextEdit): void {
    const others = (this.edits.get(path) ?? []).filter(
      ({ start, end }) => start < edit.start || end > edit.end,
    );
    this.edits.set(path, [...others, edit]);
  }

  /** Refuses unless each of `names`, and `this` in `code`, means the same at `at`. It adds imports. */
  carry(names: Syntax[], code: Syntax, at: Syntax, removed?: Syntax): void {
    for (const name of names) this.carryName(name, at, removed);
    for (const node of code.all())
      if (!this.receivers.has(node)) rulesOf(at).refuseIfBoundToPlace?.(node, code, at);
  }

  private carryName(name: Syntax, at: Syntax, removed?: Syntax): void {
    const { source, text } = name;
    const rules = rulesOf(name);
    const [meant, found] = [declarationOf(name), declarationOf(name, at, removed)];
    const isAfar = source !== at.source;
    const isNear = isAfar
      ? fileOf(at).siblings.includes(fileOf(name))
      : rules.moduleOf?.(name) === rules.moduleOf?.(at);
    if (meant === found && (meant || isNear || rules.isUniversal(text))) return;
    const needsImport = meant && (isNear ? isAfar && isImported(meant) : !scopeOf(meant).parent);
    if (needsImport && this.imports.provide(meant, found, at)) return;
    refuse(
      found
        ? say`${text} means something else at ${at.where}; rename one of them first`
        : say`${text} ${meant || rules.copies ? "is not visible" : "means something else"} at ${at.where}`,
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
    const empty = rulesOf(statement).emptyStatement?.(statement);
    if (empty) return this.add(source, { start, end, text: empty });
    const filler = language.editing?.filler;
    if (filler && statement.standsIn(filler.block) && list.length === 1)
      return this.add(source, { start, end, text: filler.statements[0] as string });
    const layout = new Layout(text, await literalsOf(text, language), language);
    const stretch = layout.stretchOf(statement);
    // Comments at a local variable speak of the code around it as well.
    const isLocal =
      statement.parent?.closest(rulesOf(statement).functions) &&
      !statement.all().some((node) => node.is(rulesOf(node).functions));
    const own = isLocal ? { ...stretch, start, end: stretch.separatorEnd } : stretch;
    for (const edit of await fit(text, language, removal({ layout, stretch: own }))) this.add(source, edit);
  }

  /** All the edits, with those of the imports. `dead` are the imports from `home` that are to go. */
  async finish(dead: Syntax[], home: SourceFile): Promise<Map<string, { edits: TextEdit[] }>> {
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
