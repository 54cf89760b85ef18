// The third verdict: where the compiler's silence, or its error, may only mean that it could not find some types.

import * as ts from "typescript/ast";
import type { Diagnostic as CompilerError } from "typescript/async";
import type { Context } from "../../../base/context";
import { editsBetween, filledRanges } from "../../../base/edits";
import type { Gap } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import type { Workspace } from "../../../base/workspace";
import { JAVASCRIPT, SOURCE } from "../file-names";
import { isNameOfParent } from "../nodes";
import { fromOldTree } from "../project/compiler";
import { openFile, type Programs, type Unit, unitOf } from "../project/programs";
import { alteredNames } from "./altered-names";
import {
  HOST_MEMBER,
  NEEDS_NO_TYPES,
  quotedIn,
  UNRESOLVED_EXPORT,
  UNRESOLVED_MODULE,
  UNRESOLVED_NAME,
} from "./error-codes";
import {
  gapInConfig,
  gapInGenerated,
  gapInGlobals,
  gapInImport,
  gapInVersion,
  missingHostTypes,
} from "./gaps";
import { importOf, namesIn, pieceAt, piecesIn, specifiersIn, topLevelOf, withContext } from "./pieces";
import { Reliance } from "./reliance";
import { wordsOf } from "./visible-parts";

const ONLY_COMMENTS = /^(\s*(\/\/(?!\/|\s*@ts-).*|\/\*.*|\*.*)?\n?)$/;
const STAR_EXPORT = /^\s*export\s+(?:type\s+)?\*\s+from\s*["']([^."'][^"']*)/gm;

const squeezed = (text: string): string => text.replace(/^export\s+|[\s,;]+/g, "").replaceAll("'", '"');

/** Plain JavaScript is rejected for nothing that a package's types could show. */
const isTyped = (unit: Unit, path: string): boolean => Boolean(unit.config) || !JAVASCRIPT.test(path);

/** The pieces of code that the change wrote. `old` has the statements that the changed files had. */
function changedPieces(workspace: Workspace, file: ts.SourceFile, path: string, old: Set<string>): ts.Node[] {
  const before = workspace.original.read(path) ?? "";
  const edits = editsBetween(before, workspace.read(path) ?? "");
  const isCode = (text: string): boolean =>
    JAVASCRIPT.test(path) ? /\S/.test(text) : text.split(/\r?\n/).some((line) => !ONLY_COMMENTS.test(line));
  const ranges = filledRanges(edits).filter((_, i) => {
    const { start = 0, end = 0, text = "" } = edits[i] ?? {};
    return isCode(text) || isCode(before.slice(start, end));
  });
  const moved = new Map<ts.Node, boolean>();
  // What was only moved, formatted or renamed has the types that it had.
  const isMoved = (piece: ts.Node): boolean =>
    remembered(moved, topLevelOf(piece), () => {
      const undo = (word: string): string =>
        workspace.renames.reduceRight((name, { from, to }) => (name === to ? from : name), word);
      return old.has(
        squeezed(
          topLevelOf(piece)
            .getText()
            .replace(/[\p{ID_Continue}$]+/gu, undo),
        ),
      );
    });
  const isMember = (name: ts.Node): boolean =>
    workspace.renames.some(({ to }) => to === name.getText()) &&
    // A mock's factory follows the project's own module, whatever the test runner's types say.
    !/^(vi|jest)\.(do)?mock\(/i.test(topLevelOf(name).getText()) &&
    (ts.isClassElement(name.parent) || ts.isTypeElement(name.parent) || ts.isPropertyAssignment(name.parent));
  return [...new Set(ranges.flatMap((range) => piecesIn(file, range)))].filter(
    (piece) => !isMoved(piece) || namesIn(piece).some(isMember),
  );
}

export class Doubts {
  private readonly reliances = new Map<Unit, Reliance>();

  constructor(
    private readonly context: Context,
    private readonly programs: Programs,
  ) {}

  /** Why the lack of new errors would prove nothing. */
  async aboutChange(changed: string[]): Promise<Gap | undefined> {
    const { workspace } = this.context;
    const { packages } = this.programs;
    const sources = changed.filter((path) => SOURCE.test(path));
    const statementsOf = (file: ts.SourceFile): string[] =>
      [...file.statements].map((each) => squeezed(each.getText()));
    const earlier = await Promise.all(sources.map((path) => fromOldTree(this.context, path, statementsOf)));
    const old = new Set(earlier.flat());
    for (const path of sources.filter((each) => workspace.exists(each))) {
      const gap = await this.aboutCode(path, (file) => changedPieces(workspace, file, path, old));
      if (gap) return gap;
    }

    // A user that the change leaves alone may hand what it altered to a missing package.
    // An example that is installed apart is no part of the build.
    const edited = sources.filter((path) => workspace.writtenRanges(path).length);
    const lacksPackages = (path: string): boolean =>
      packages.missing(path).length > 0 && edited.some((each) => packages.areInstalledTogether(each, path));
    const mayHide = ({ reads, owns }: Unit): boolean =>
      edited.some((path) => reads.has(path)) && [...owns].some(lacksPackages);
    if (!this.programs.units.some(mayHide)) return undefined;
    for (const [path, { locals }] of await alteredNames(this.context, this.programs, edited)) {
      if (!locals.size || !lacksPackages(path)) continue;
      const usesOne = (piece: ts.Node): boolean =>
        !importOf(piece) && namesIn(piece).some((name) => locals.has(name.getText()));
      const gap = await this.aboutCode(path, (file) =>
        [...file.statements].flatMap((statement) => {
          const pieces = piecesIn(statement, { start: statement.pos, end: statement.end });
          return pieces.some(usesOne) ? piecesThatTakeUp(pieces, locals) : [];
        }),
      );
      if (gap) return gap;
    }
    return undefined;
  }

  /** Why a new error may be none. `isOldGlobal` tells a name that the unchanged code could not resolve either. */
  async aboutError(
    unit: Unit,
    error: CompilerError,
    path: string,
    isOldGlobal: boolean,
  ): Promise<Gap | undefined> {
    const { programs } = this;
    const { workspace, packages } = programs;
    const { code, fileName, text } = error;
    const name = quotedIn(error);
    if (UNRESOLVED_MODULE.has(code)) return gapInGenerated(workspace, name, path);
    if (!packages.missing(path).length || NEEDS_NO_TYPES.has(code)) return undefined;
    if (!fileName || !SOURCE.test(path)) return gapInGlobals(programs, unit, path);
    const hosts = missingHostTypes(programs, unit, path);
    if (UNRESOLVED_NAME.has(code)) {
      const declaration = new RegExp(
        `\\b(const|let|var|function|class|type|interface|enum|import)\\s+(\\{[^}]*)?(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`,
      );
      if (declaration.test(workspace.original.read(path) ?? "")) return undefined;
      const isNamedAfter = (each: string): boolean => wordsOf(each).includes(name);
      const mayBeGlobal =
        isOldGlobal ||
        /^[A-Z$_]/.test(name) ||
        hosts.some((each) => each !== "@types/node") ||
        packages.missing(path).some((each) => each.startsWith("@types/") && isNamedAfter(each));
      return mayBeGlobal ? gapInGlobals(programs, unit, path) : undefined;
    }
    if (UNRESOLVED_EXPORT.has(code))
      return gapInVersion(programs, name.replaceAll('"', ""), path) ?? this.aboutStarExports(unit);
    if (HOST_MEMBER.test(text)) return gapInGlobals(programs, unit, path);
    const file = (await unit.project.program.getSourceFile(fileName)) as ts.SourceFile;
    // A needless @ts-expect-error is reported at the comment, and concerns the next line.
    const piece = pieceAt(
      file,
      code === 2578 ? error.end + file.text.slice(error.end).search(/\S/) : error.pos,
    );
    return piece && this.relianceOf(unit).gapBehind(path, withContext(piece), { countsHost: true });
  }

  private relianceOf(unit: Unit): Reliance {
    return remembered(this.reliances, unit, () => new Reliance(this.programs, unit));
  }

  private async aboutCode(
    path: string,
    choose: (file: ts.SourceFile) => ts.Node[],
  ): Promise<Gap | undefined> {
    const unit = unitOf(this.programs, path);
    const opened = unit && isTyped(unit, path) ? await openFile(this.programs, path) : undefined;
    if (!unit || !opened) return undefined;
    // Any other import is judged by its own errors, and by the code that uses it.
    const lacksModule = (piece: ts.Node): boolean =>
      specifiersIn(piece).some(({ text }) => gapInImport(this.programs, unit, text, path));
    const pieces = choose(opened.file).filter((piece) => !importOf(piece) || lacksModule(piece));
    if (!pieces.length) return undefined;
    return (
      gapInConfig(this.programs, unit) ?? this.relianceOf(unit).gapBehind(path, pieces.flatMap(withContext))
    );
  }

  /** Any name may come through an `export *` from a missing package. */
  private aboutStarExports(unit: Unit): Gap | undefined {
    for (const path of unit.reads)
      for (const [, specifier = ""] of this.programs.workspace.read(path)?.matchAll(STAR_EXPORT) ?? []) {
        const gap = gapInImport(this.programs, unit, specifier, path);
        if (gap) return gap;
      }
    return undefined;
  }
}

/** Those that name one of `names`, or a variable that such a piece declares. */
function piecesThatTakeUp(pieces: ts.Node[], names: Set<string>): ts.Node[] {
  const known = new Set(names);
  return pieces.filter((piece) => {
    const spelt = namesIn(piece);
    if (!spelt.some((name) => known.has(name.getText()))) return false;
    for (const name of spelt)
      if (isNameOfParent(name) && !ts.isPropertyAccessExpression(name.parent)) known.add(name.getText());
    return true;
  });
}
