// Carries declarations to other files, and spells each name as its new place requires.

import type { Context } from "../../../base/context";
import { applyEdits, editedRange, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { holds } from "../../../base/lines";
import { groupBy, remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { withLf } from "../../../base/text";
import type { Changes } from "../../../refactor/changes";
import { format } from "../gofmt";
import type { Layout } from "../project/layout";
import type { Declaration, Reference, Source } from "./facts";
import { FileEdit } from "./file-edit";
import { cutsOf, docOf, globalsOf, labelOf, type Piece, piecesOf, placeOf } from "./selection";

export interface Move {
  sources: Source[];
  moved: Set<Declaration>;
  /** For each file that loses code, the one that gets it. */
  targets: Map<Source, Source>;
  /** A package that its importers must go on importing, for what it does as it starts. */
  startsUp?: string;
}

/** Directives that work only in a file with a certain import. */
const DIRECTIVES = { embed: /^\s*\/\/go:embed\s/m, unsafe: /^\s*\/\/go:linkname\s/m };

export function refuseIfCgo(moved: Iterable<Declaration>): void {
  for (const each of moved)
    if (
      each.file.uses.some((use) => use.from === "C" && holds(each, use.start)) ||
      /^\/\/export\s/m.test(docOf(each))
    )
      throw new Refusal(
        say`${labelOf(each)} depends on the cgo preamble of ${pathText(each.file.path)}; move it with edit`,
      );
}

async function textOf(context: Context, file: Source, pieces: Piece[], edits: TextEdit[]): Promise<string[]> {
  const slice = (start: number, end: number): string => withLf(editedRange(file.text, { start, end }, edits));
  const runs = groupBy(pieces, ({ memberOf, start }) => memberOf?.group?.start ?? start);
  const texts: string[] = [];
  for (const run of runs.values()) {
    const { start, code, end, memberOf } = run[0] as Piece;
    if (!memberOf) {
      texts.push(slice(start, end));
      continue;
    }
    const text = run[1]
      ? `${memberOf.keyword} (\n${run.map((each) => `\t${slice(each.start, each.end)}\n`).join("")})`
      : `${slice(start, code).replace(/^\t/gm, "")}${memberOf.keyword} ${slice(code, end)}`;
    texts.push(((await format(context, file.path, text)) ?? text).trim());
  }
  return texts;
}

export class Transfer {
  private readonly fileEdits = new Map<Source, FileEdit>();
  private readonly globals = new Map<string, Set<string>>();
  /** By `package name`, a file of the package that a name goes to. */
  private readonly newHomes = new Map<string, Source>();

  constructor(
    private readonly context: Context,
    private readonly layout: Layout,
    private readonly move: Move,
  ) {
    for (const declaration of move.sources.flatMap((file) => file.declarations)) {
      const { file } = declaration;
      const home = move.moved.has(declaration) ? (move.targets.get(file) as Source) : file;
      for (const name of globalsOf(declaration)) {
        this.globalsIn(home.package).add(name);
        if (home.package !== file.package) this.newHomes.set(`${file.package} ${name}`, home);
      }
    }
  }

  private globalsIn(importPath: string): Set<string> {
    return remembered(this.globals, importPath, () => new Set());
  }

  private editOf(file: Source): FileEdit {
    return remembered(this.fileEdits, file, () => new FileEdit(file, this.globalsIn(file.package)));
  }

  /** Gives the qualifiers that these uses in `file` need, once they stand in `target`. */
  private respell(file: Source, uses: Reference[], target: FileEdit): TextEdit[] {
    const homeOf = (use: Reference): Source | undefined => this.newHomes.get(`${use.from} ${use.name}`);
    const isHiddenAt = (name: string, places: Reference[]): boolean =>
      file.locals.some((local) => local.name === name && places.some((use) => holds(local, use.start)));
    const groups = groupBy(uses, (use) => homeOf(use)?.package ?? `${use.qualifier} ${use.from}`);
    return [...groups.values()].flatMap((group) => {
      const first = group[0] as Reference;
      const home = homeOf(first) ?? (first.from === file.package ? file : undefined);
      const path = home?.package ?? first.from;
      let name = ".";
      if (path !== target.file.package) {
        const wanted = home?.packageName ?? first.qualifier ?? ".";
        const isAliased = home
          ? !`/${path}`.endsWith(`/${wanted}`)
          : file.imports.some((each) => each.name === wanted && each.isAliased);
        name = target.nameFor(path, wanted, isAliased, (each) => isHiddenAt(each, group));
      }
      const captured = name === "." && group.find((use) => use.qualifier && isHiddenAt(use.name, [use]));
      if (captured)
        throw new Refusal(
          say`a local ${captured.name} would hide the package's at ${placeOf(file, captured.start)}; rename the local first`,
        );
      return group
        .filter((use) => (use.qualifier ?? ".") !== name)
        .map(({ start, end }) => ({ start, end, text: name === "." ? "" : `${name}.` }));
    });
  }

  async files(): Promise<Changes["files"]> {
    const { context, move } = this;
    for (const [file, target] of move.targets) this.editOf(target).origins.push(file);
    for (const file of move.sources) {
      const edit = this.editOf(file);
      const pieces = piecesOf(file, move.moved);
      const [leaving, following]: [Reference[], Reference[]] = [[], []];
      for (const use of file.uses)
        if (pieces.some((piece) => holds(piece, use.start))) leaving.push(use);
        else if (this.newHomes.has(`${use.from} ${use.name}`)) following.push(use);
        else edit.keep(use.qualifier ?? ".", use.from);
      edit.edits.push(...this.respell(file, following, edit));
      if (!pieces.length) continue;

      const target = this.editOf(move.targets.get(file) as Source);
      const texts = await textOf(context, file, pieces, this.respell(file, leaving, target));
      target.appended.push(...texts);
      edit.edits.push(...cutsOf(file.text, pieces).map((cut) => ({ ...cut, text: "" })));
      edit.isEmptied = file.declarations.every((each) => move.moved.has(each));
    }
    const files: Changes["files"] = new Map();
    for (const [file, edit] of this.fileEdits) {
      for (const [path, directive] of Object.entries(DIRECTIVES)) {
        const had = directive.test(file.text);
        const texts = [had ? applyEdits(file.text, edit.edits) : "", ...edit.appended];
        if (texts.some((text) => directive.test(text))) edit.importForEffect(path);
        else if (had) edit.needless.add(path);
      }
      if (edit.unused.some((each) => each.path === move.startsUp))
        edit.importForEffect(move.startsUp as string);
      const change = await edit.change(context, this.layout);
      if (change) files.set(file.path, change);
    }
    return files;
  }

  /** Once `files` has run: each file's new imports. */
  get newImports(): { file: Source; path: string }[] {
    return [...this.fileEdits.values()].flatMap(({ file, added }) =>
      added.map(({ path }) => ({ file, path })),
    );
  }
}
