// Whether code relies on types that the compiler could not find. They count as `any`, which hides errors, and
// which can cause them too. The search goes from a piece of code to the declarations of the names in it.

import * as ts from "typescript/ast";
import {
  type Diagnostic as CompilerError,
  type Symbol as CompilerSymbol,
  SymbolFlags,
  TypeFlags,
} from "typescript/async";
import type { Gap } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { relativeWithin } from "../../../base/project";
import type { Programs, Unit } from "../project/programs";
import { Judge } from "./certainty";
import { hidesTypes, quotedIn, UNRESOLVED_NAME } from "./error-codes";
import { gapInGlobals, gapInImport, gapInVersion, missingHostTypes } from "./gaps";
import { declaringPieces, importOf, keyOf, namesIn, specifiersIn } from "./pieces";

interface Step {
  gap?: Gap;
  /** It names something from the DOM's library, which the types of other hosts add to. */
  usesHost: boolean;
  /** The symbols that it names. Those that are `any`, and functions, lead on even where nothing is missing. */
  named: { symbol: CompilerSymbol; isAny: boolean }[];
}

const HOST_LIBRARY = /\/lib\.(dom|webworker)\b[^/]*$/;
const CALLABLE = SymbolFlags.Function | SymbolFlags.Method | SymbolFlags.Alias;

export class Reliance {
  private readonly steps = new Map<string, Promise<Step>>();
  private readonly files = new Map<string, Promise<unknown>>();
  private readonly errors = new Map<string, Promise<readonly CompilerError[]>>();
  private readonly declarations = new Map<CompilerSymbol, Promise<ts.Node[]>>();

  constructor(
    private readonly programs: Programs,
    private readonly unit: Unit,
  ) {}

  /**
   * What hides the types of `pieces`, which lie in `path`. Where packages are missing, every declaration at any
   * distance counts. Elsewhere an old error counts only if it makes a value or a parameter `any`.
   */
  async gapBehind(path: string, pieces: ts.Node[], { countsHost = false } = {}): Promise<Gap | undefined> {
    const isDeep = this.programs.packages.missing(path).length > 0;
    const lacksHost = countsHost && missingHostTypes(this.programs, this.unit, path).length > 0;
    const seen = new Set<string>();
    // Each is marked with whether the way to it still leads to a function's parameters.
    let level = pieces.map((piece) => ({ piece, isNear: true }));
    while (level.length) {
      const fresh = level.filter(({ piece }) => !seen.has(keyOf(piece)) && seen.add(keyOf(piece)));
      const steps = await Promise.all(fresh.map(({ piece }) => this.stepAt(piece)));
      const gap = steps.find((step) => step.gap)?.gap;
      if (gap) return gap;
      if (lacksHost && steps.some(({ usesHost }) => usesHost))
        return gapInGlobals(this.programs, this.unit, path);
      const next = steps.flatMap(({ named }, i) =>
        named
          .filter(({ symbol, isAny }) => isDeep || isAny || (fresh[i]?.isNear && symbol.flags & CALLABLE))
          .map(async ({ symbol }) => {
            const isNear = Boolean(fresh[i]?.isNear && symbol.flags & SymbolFlags.Alias);
            return (await this.piecesOf(symbol)).map((piece) => ({ piece, isNear }));
          }),
      );
      level = (await Promise.all(next)).flat();
    }
    return undefined;
  }

  private pathOf(fileName: string): string {
    return relativeWithin(this.programs.workspace.root, fileName) ?? "";
  }

  /** Its declarations in the project. */
  private piecesOf(symbol: CompilerSymbol): Promise<ts.Node[]> {
    return remembered(this.declarations, symbol, async () => {
      const { project } = this.unit;
      const own = symbol.declarations.filter(
        ({ path, kind }) => kind !== ts.SyntaxKind.SourceFile && !path.includes("/node_modules/"),
      );
      const nodes = own.map(async (handle) => {
        // Each would fetch its own copy of a tree that is still on its way.
        await remembered(this.files, handle.path, () => handle.resolve(project));
        return handle.resolve(project);
      });
      return (await Promise.all(nodes)).flatMap((node) => (node ? declaringPieces(node) : []));
    });
  }

  private stepAt(piece: ts.Node): Promise<Step> {
    return remembered(this.steps, keyOf(piece), async () => {
      const { checker } = this.unit.project;
      const names = namesIn(piece);
      const [symbols, types] = names.length
        ? await Promise.all([checker.getSymbolAtLocation(names), checker.getTypeAtLocation(names)])
        : [[], []];
      const meant = await Promise.all(
        names.map((name, i) => {
          const symbol = symbols[i];
          if (ts.isShorthandPropertyAssignment(name.parent))
            return checker.getShorthandAssignmentValueSymbol(name.parent);
          const isAlias = symbol && symbol.flags & SymbolFlags.Alias && importOf(piece);
          return isAlias ? checker.getImmediateAliasedSymbol(symbol) : symbol;
        }),
      );
      const isAny = (i: number): boolean => Boolean((types[i]?.flags ?? TypeFlags.Any) & TypeFlags.Any);
      const named = meant.flatMap((symbol, i) => (symbol ? { symbol, isAny: isAny(i) } : []));
      const usesHost = named.some(({ symbol }) =>
        symbol.declarations.some(({ path }) => HOST_LIBRARY.test(path)),
      );
      const untyped = names.filter((_, i) => isAny(i));
      return { gap: await this.gapAt(piece, untyped), usesHost, named };
    });
  }

  /** `untyped` are those of its names that are `any`. */
  private async gapAt(piece: ts.Node, untyped: ts.Node[]): Promise<Gap | undefined> {
    const { programs, unit } = this;
    const { program, checker } = unit.project;
    const { fileName } = piece.getSourceFile();
    const path = this.pathOf(fileName);
    const specifiers = specifiersIn(piece);
    const modules = specifiers.length ? await checker.getSymbolAtLocation(specifiers) : [];
    const unresolved = specifiers.filter((_, i) => !modules[i]);
    // The compiler reports nothing in a skipped .d.ts, or after a @ts-ignore.
    for (const [i, { text }] of specifiers.entries()) {
      const gap = modules[i] ? gapInVersion(programs, text, path) : gapInImport(programs, unit, text, path);
      if (gap) return gap;
    }
    const starts = new Set(
      [...untyped, ...unresolved].flatMap((node) =>
        ts.isJsxOpeningLikeElement(node.parent) ? [node.getStart(), node.parent.getStart()] : node.getStart(),
      ),
    );
    if (!starts.size) return undefined;
    const all = await remembered(this.errors, fileName, () => program.getSemanticDiagnostics(fileName));
    const judge = new Judge(programs, unit, [...all]);
    for (const error of all.filter(({ code, pos }) => hidesTypes(code) && starts.has(pos))) {
      const certainty = await judge.certaintyOf(error);
      if (certainty === "noError") continue;
      const isGlobal = UNRESOLVED_NAME.has(error.code) && /^[A-Z]/.test(quotedIn(error));
      const gap = judge.gapOf(error) ?? (isGlobal ? gapInGlobals(programs, unit, path) : undefined);
      if (gap) return gap;
      if (certainty === "certain") return this.oldError(error, path);
    }
    return undefined;
  }

  private async oldError({ startPosition, code, text }: CompilerError, path: string): Promise<Gap> {
    const { workspace } = this.programs;
    const mayQuote = workspace.mayQuote(path) && (await workspace.files()).includes(path);
    const error = say`${pathText(path)}:${(startPosition?.line ?? 0) + 1} TS${code}${mayQuote ? ` ${text.replaceAll(`${workspace.root}/`, "").replace(/\.$/, "")}` : ""}`;
    return {
      cause: `the change relies on types that an old error hides: ${error}`,
      remedy: "build or generate what is missing, or fix the error in the same change",
    };
  }
}
