// One file's part in a move: what it loses and gains, and the imports that it then needs.
import { posix } from "node:path";
import type { FileChange } from "../../../base/change-set";
import type { Context } from "../../../base/context";
import { applyEdits, editsBetween, lineEndingOf, type TextEdit } from "../../../base/edits";
import { withLf } from "../../../base/text";
import { format } from "../gofmt";
import { type Import, rewriteImports } from "../imports/import-block";
import type { Layout } from "../project/layout";
import type { Source } from "./facts";

export class FileEdit {
  readonly edits: TextEdit[] = [];
  readonly appended: string[] = [];
  readonly added: (Import & { local: string })[] = [];
  /** The imports that are in use afterwards, as `name path`. */
  private readonly used = new Set<string>();
  /** The files that its new code comes from. */
  readonly origins: Source[] = [];
  /** The paths of blank imports that served only the code that it loses. */
  readonly needless = new Set<string>();
  isEmptied = false;

  constructor(
    readonly file: Source,
    /** The names of its package's scope, afterwards. */
    private readonly globals: Set<string>,
  ) {}

  keep(name: string, path: string): void {
    this.used.add(`${name} ${path}`);
  }

  private get imports(): { local: string; path: string }[] {
    return [...this.file.imports.map(({ name, path }) => ({ local: name, path })), ...this.added];
  }

  /** The name by which the file refers to a package, which it imports if it must. */
  nameFor(path: string, wanted: string, isAliased: boolean, isHidden: (name: string) => boolean): string {
    const { imports } = this;
    const fitting = imports.filter(
      ({ local, path: other }) =>
        other === path && local !== "_" && (local === "." ? wanted === "." : !isHidden(local)),
    );
    let local = (fitting.find((each) => each.local === wanted) ?? fitting[0])?.local;
    if (!local) {
      const isTaken = (name: string): boolean =>
        isHidden(name) ||
        this.globals.has(name) ||
        imports.some((each) => each.local === name) ||
        [this.file, ...this.origins].some((file) => file.builtins.some((each) => each.name === name));
      local = wanted;
      for (let n = 1; local !== "." && isTaken(local); n++) local = `${wanted}pkg${n > 1 ? n : ""}`;
      this.added.push({ path, local, name: isAliased || local !== wanted ? local : undefined });
    }
    this.keep(local, path);
    return local;
  }

  importForEffect(path: string): void {
    const isImported = this.imports.some(
      (each) => each.path === path && (each.local === "_" || this.used.has(`${each.local} ${path}`)),
    );
    if (!isImported) this.added.push({ path, local: "_", name: "_" });
  }

  /** One that had no known use before stays: its package may not be downloaded. */
  get unused(): Source["imports"] {
    const { imports, uses } = this.file;
    return imports.filter(({ name, path }) =>
      name === "_"
        ? this.needless.has(path)
        : !this.used.has(`${name} ${path}`) &&
          uses.some(({ from, qualifier = "." }) => from === path && qualifier === name),
    );
  }

  async change(context: Context, layout: Layout): Promise<FileChange | undefined> {
    const { file, added, appended } = this;
    if (!this.edits.length && !appended.length && !added.length) return undefined;
    const isNew = !context.workspace.exists(file.path);
    if (!isNew) context.workspace.text(file.path);
    let text = applyEdits(file.text, this.edits);
    if (appended.length) text = `${[text.trimEnd(), ...appended].join("\n\n")}\n`;
    // The imports stand above every edit, so their offsets still hold.
    const unused = this.unused.map((each) => each.start);
    const isOwn = (path: string): boolean =>
      layout.modules.resolve(path, posix.dirname(file.path)) !== undefined;
    if (unused.length || added.length) text = await rewriteImports(text, { unused, added, isOwn });
    const hasPackageDoc = /^\/[/*]\s*(Package|Command|go:generate)\b/m.test(
      file.text.slice(0, file.clause.code),
    );
    if (this.isEmptied && !hasPackageDoc && !text.slice(file.clause.end).trim()) return { remove: true };

    const isClean = async (each: Source): Promise<boolean> =>
      (await format(context, each.path, each.text)) === withLf(each.text);
    if ((await Promise.all([file, ...this.origins].map(isClean))).every(Boolean))
      text = (await format(context, file.path, text)) ?? text;
    if (!isNew) return { edits: editsBetween(file.text, withLf(text)) };
    return { create: withLf(text).replaceAll("\n", lineEndingOf(this.origins[0]?.text ?? "")) };
  }
}
