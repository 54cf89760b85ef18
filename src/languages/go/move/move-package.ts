// Moves a folder of packages. Import paths follow, and so does a package's name where it was its folder's.

import { existsSync } from "node:fs";
import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { applyEdits, type TextEdit } from "../../../base/edits";
import { pathText, say, type Wording } from "../../../base/message";
import { wordOffsets } from "../../../base/places";
import { isUnder } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import type { Changes } from "../../../refactor/changes";
import { type FolderMove, type Moves, relocated, repointed } from "../../../refactor/moving";
import { type ModelledFile, readModelled } from "../../../semantics/model";
import { isBinder, isImported, isLocal, lookUp, topLevelBinders } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { model } from "../model";
import { outline } from "../outline";
import { isVendored, Layout } from "../project/layout";
import { importPathOf, packageNameOf } from "./extract";
import { listed } from "./selection";

const { basename, dirname } = posix;

const MANIFEST = /(^|\/)go\.(mod|work)$/;
const LOCAL_MODULE = /(?<=(?:=>|^\s*(?:use)?)[ \t]*"?)\.\.?(\/[^\s")]*)?(?=[\s")]|$)/gm;
/** A test runs in its package's folder. */
const PATH_IN_TEST = /(?<=["`])\.\.?\/[^"`\n]*(?=["`])/g;
const EMBEDDED = /(?<=^\/\/go:embed\s.*)(?<=[\s":])[^\s":]+/gm;

const replacing = ({ start, end }: Syntax, text: string): TextEdit => ({ start, end, text });

class PackageMove {
  /** The name of the folder's own package, if it changes. */
  readonly renamed: { from: string; to: string } | undefined;
  /** Unset where whole modules move, whose import paths stay. */
  private readonly importPath: string | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly folder: FolderMove,
  ) {
    const { from, to } = folder;
    const home = layout.modules.holding(from);
    const hasPackages = layout.folders.some(
      (each) => isUnder(from, each) && layout.modules.holding(each) === home,
    );
    if (home.folder === from || !hasPackages) return;
    this.importPath = importPathOf(layout, from, to);
    const name = layout
      .filesIn(from)
      .find((file) => !layout.standsAlone(file))
      ?.packageName.replace(/_test$/, "");
    if (
      name &&
      name !== "main" &&
      name === basename(from).replace(/\W/g, "") &&
      basename(from) !== basename(to)
    )
      this.renamed = { from: name, to: packageNameOf(this.importPath) };
  }

  private read = (path: string): Promise<ModelledFile> =>
    readModelled(path, this.layout.workspace.text(path), outline, model);

  /** Relative paths that lead into the folder or out of it. */
  pathEdits(path: string, pattern: RegExp): TextEdit[] {
    const place = (each: string): string => relocated(each, this.folder);
    return [...this.layout.workspace.text(path).matchAll(pattern)].flatMap(({ 0: written, index: start }) => {
      const text = repointed(written, dirname(path), dirname(place(path)), place);
      const isBare = pattern === LOCAL_MODULE && !text.startsWith(".");
      return text === written
        ? []
        : { start, end: start + written.length, text: isBare ? `./${text}` : text };
    });
  }

  async editsOf(path: string): Promise<TextEdit[]> {
    const { layout, folder, importPath } = this;
    const edits = this.pathEdits(path, EMBEDDED);
    if (path.endsWith("_test.go"))
      edits.push(...this.pathEdits(path, PATH_IN_TEST).filter((edit) => this.isReal(path, edit)));
    if (!importPath) return edits;
    const file = await this.read(path);
    if (dirname(path) === folder.from) edits.push(...this.clauseEdits(file));
    for (const spec of file.root.find("import_spec", "function_declaration method_declaration")) {
      const literal = spec.get("path") as Syntax;
      const target = layout.modules.resolve(literal.text.slice(1, -1), dirname(path));
      if (
        !target ||
        !isUnder(folder.from, target) ||
        isUnder(folder.from, layout.modules.holding(target).folder)
      )
        continue;
      const quoted = `"${importPath}${target.slice(folder.from.length)}"`;
      const qualifiers = target === folder.from && !spec.get("name") ? await this.qualifierEdits(file) : [];
      edits.push(
        replacing(literal, qualifiers ? quoted : `${this.renamed?.from} ${quoted}`),
        ...(qualifiers ?? []),
      );
    }
    return edits;
  }

  /** A string such as `"../x"` may be a test's input, and not a path. */
  private isReal(path: string, { start, end }: TextEdit): boolean {
    const { workspace } = this.layout;
    const written = workspace.text(path).slice(start, end);
    return /\w/.test(written) && existsSync(workspace.absolute(posix.join(dirname(path), written)));
  }

  private clauseEdits({ root, text }: ModelledFile): TextEdit[] {
    const [name] = root.children.find((node) => node.is("package_clause"))?.children ?? [];
    if (!this.renamed || name?.text.replace(/_test$/, "") !== this.renamed.from) return [];
    const { from, to } = this.renamed;
    const doc = new RegExp(`(?<=^(//|/\\*)?\\s*Package )${from}\\b`, "m").exec(text.slice(0, name.start));
    return [name.start, ...(doc ? [doc.index] : [])].map((start) => ({
      start,
      end: start + from.length,
      text: to,
    }));
  }

  /** Undefined if the new name means something else in the file, which then keeps the old one as an alias. */
  private async qualifierEdits(file: ModelledFile): Promise<TextEdit[] | undefined> {
    if (!this.renamed) return [];
    const { from, to } = this.renamed;
    const isFree = (name: Syntax): boolean => {
      const declaration = lookUp(name.text, name);
      return !declaration || !isLocal(declaration);
    };
    const uses = (file.names.get(from) ?? []).filter(
      (name) => name.standsIn("selector_expression.operand qualified_type.package") && isFree(name),
    );
    const isRival = (name: Syntax): boolean =>
      !name.is("field_identifier") && !name.standsIn("package_clause") && !isBinder(name) && isFree(name);
    if (uses.some((use) => lookUp(to, use)) || file.names.get(to)?.some(isRival)) return undefined;
    const { layout } = this;
    for (const { path, packageName } of layout.filesIn(dirname(file.path))) {
      const mayDeclare =
        packageName === layout.file(file.path)?.packageName &&
        wordOffsets(layout.workspace.text(path), to).length;
      if (mayDeclare && topLevelBinders([await this.read(path)], to).some((name) => !isImported(name)))
        return undefined;
    }
    return uses.map((use) => replacing(use, to));
  }
}

export async function movePackages(
  { workspace }: Context,
  moves: Moves,
  folder: FolderMove,
): Promise<Changes> {
  const move = new PackageMove(await Layout.of(workspace), folder);
  const manifests = (await workspace.files()).filter((path) => MANIFEST.test(path));
  const sources = [...moves.keys(), ...(await workspace.filesContaining(basename(folder.from)))].filter(
    (path) => path.endsWith(".go") && !isVendored(path),
  );
  const files: Changes["files"] = new Map();
  for (const path of new Set([...manifests, ...sources])) {
    const edits = MANIFEST.test(path) ? move.pathEdits(path, LOCAL_MODULE) : await move.editsOf(path);
    const moved = moves.get(path);
    if (edits.length)
      files.set(
        moved ?? path,
        moved ? { create: applyEdits(workspace.text(path), edits), movedFrom: path } : { edits },
      );
  }
  const warnings: Wording[] = [];
  if (move.renamed) {
    const printed = new RegExp(`["*]${escapeRegExp(move.renamed.from)}\\.\\p{Lu}`, "u");
    const after = workspace.with({ files });
    const stale = [...files.keys()].filter(
      (path) =>
        path.endsWith("_test.go") &&
        /%T|%#v|reflect\./.test(after.text(path)) &&
        printed.test(after.text(path)),
    );
    if (stale.length)
      warnings.push(
        say`%T, %#v and reflect will give the new package name; see ${listed(stale.map(pathText))}`,
      );
  }
  return { files, warnings };
}
