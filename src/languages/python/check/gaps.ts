// What keeps basedpyright's silence, or one of its errors, from proving anything.

import { posix } from "node:path";
import type { Context } from "../../../base/context";
import type { Gap } from "../../../base/errors";
import { holds, type Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { linesOf } from "../../../base/places";
import { ignoredAmong } from "../../../base/project-files";
import type { Diagnostic } from "../../../checking/checker";
import { isSource } from "../file-names";
import type { Layout } from "../project/layout";
import { stubbedDistribution } from "../project/requirements";
import { moduleIn, WRONG_ARGUMENTS } from "./certainty";
import { changedLines, newLines, overlaps } from "./changes";
import { withImported } from "./import-graph";
import type { Libraries } from "./libraries";
import { type Import, importsIn } from "./references";
import { type UnknownNames, Unknowns } from "./unknowns";

/** These errors are as true with the library as without it. */
const INDEPENDENT =
  /^(syntax|error|special)-|^report(UndefinedVariable|UnboundVariable|MissingImports|UnsupportedDunderAll)$/;
const UNKNOWN_SYMBOL = /^"(.*)" is unknown import symbol/;

const missingModuleOf = ({ code, message }: Diagnostic): string | undefined =>
  moduleIn({ rule: code, message });

export class Gaps {
  private readonly names: UnknownNames = new Map();
  private readonly unknowns: Unknowns;

  constructor(
    private readonly context: Context,
    private readonly layout: Layout,
    private readonly libraries: Libraries,
    private readonly unproved: (gap: Gap) => void,
  ) {
    this.unknowns = new Unknowns(context, this.names, new Set(layout.sources), libraries);
  }

  /** The errors as the gate is to see them. What else stands in the way of a proof goes to `unproved`. */
  async weigh(changed: string[], reported: Diagnostic[]): Promise<Diagnostic[]> {
    const { workspace } = this.context;
    const isOfAbsentLibrary = (error: Diagnostic): boolean =>
      this.libraries.isAbsent(missingModuleOf(error) ?? ".", error.path);
    const errors = reported.filter((error) => !isOfAbsentLibrary(error));
    const files = withImported(workspace, this.layout.sources, [
      ...changed,
      ...errors.map(({ path }) => path),
    ]);
    const undeclared: Diagnostic[] = [];
    for (const path of files) undeclared.push(...(await this.noteLibraries(path, reported)));
    const weighed: Diagnostic[] = [];
    for (const error of errors) weighed.push(await this.withDoubts(error));
    // Only now, so that no error is excused by another.
    await this.noteBrokenNames(errors.filter(({ path }) => changed.includes(path)));
    this.unknowns.forget();
    for (const path of changed) {
      const gap = await this.unknowns.gapIn(path, newLines(workspace, path));
      if (gap) this.unproved(gap);
    }
    return [...weighed, ...undeclared];
  }

  private note(path: string, name: string, gap: Gap): void {
    remembered(this.names, path, () => new Map()).set(name, gap);
  }

  private offsetOf({ path, line, column }: Diagnostic): number {
    return linesOf(this.context.workspace, path).offsetOf(line, column);
  }

  /** Gives an error for each import of a library that the project knows nothing of. */
  private async noteLibraries(path: string, reported: Diagnostic[]): Promise<Diagnostic[]> {
    const { workspace } = this.context;
    const errors = new Map<number, Diagnostic>();
    const missing = await this.libraries.missingIn(path);
    const written = missing.length ? newLines(workspace, path) : [];
    for (const entry of missing) {
      const { module, moduleOffset, binds } = entry;
      const gap = await this.libraries.gapFor(module, path);
      if (gap) this.note(path, binds, gap);
      if (!overlaps(written, entry) || (await this.wasThere(entry))) continue;
      const place = { path, ...linesOf(workspace, path).positionOf(moduleOffset) };
      const isUnresolved =
        stubbedDistribution(module.replace(/\..*/, "")) !== undefined ||
        reported.some((error) => error.path === path && missingModuleOf(error) === module);
      const message = `Import "${module}" could not be resolved, and no package that has it is installed or declared`;
      if (gap) this.unproved(gap);
      else if (isUnresolved) errors.set(moduleOffset, { ...place, code: "reportMissingImports", message });
    }
    return [...errors.values()];
  }

  /** An import that was only sorted or moved says nothing new of its library. */
  private async wasThere({ module, member }: Import): Promise<boolean> {
    const { changed, original } = this.context.workspace;
    for (const text of changed.filter(isSource).map((path) => original.read(path) ?? "")) {
      const imports = text.includes(module) ? await importsIn(text) : [];
      if (imports.some((old) => old.module === module && old.member === member && !old.isOptional))
        return true;
    }
    return false;
  }

  /** A new error among these rejects the change anyway. An old one leaves a name without a type. */
  private async noteBrokenNames(errors: Diagnostic[]): Promise<void> {
    for (const error of errors) {
      const { path, line, code, message, isUncertain } = error;
      const isImport = missingModuleOf(error) !== undefined || UNKNOWN_SYMBOL.test(message);
      if (isUncertain || !(isImport || code === "reportUndefinedVariable")) continue;
      const offset = this.offsetOf(error);
      const imports = isImport ? await this.libraries.importsIn(path) : [];
      const names = isImport
        ? imports
            .filter((each) => !each.isOptional && (each.moduleOffset === offset || holds(each, offset)))
            .map(({ binds }) => binds)
        : (/\p{IDC}+/u.exec(linesOf(this.context.workspace, path).text.slice(offset)) ?? []);
      const gap = (await this.unbuilt(error)) ?? {
        cause: say`the changed lines use a name that an older error leaves without a type: ${pathText(path)}:${line} ${message}`,
        remedy: "fix it in the same change",
      };
      for (const name of names) this.note(path, name, gap);
    }
  }

  /** For an import of a module that the project's build makes, as it does `_version.py` or from a `.pyx` file. */
  private async unbuilt(error: Diagnostic): Promise<Gap | undefined> {
    const { workspace } = this.context;
    const module = missingModuleOf(error);
    if (!module) return undefined;
    const dotted = module.replace(/^\.+/, "");
    const dots = module.length - dotted.length;
    const bases = dots ? [posix.join(error.path, "../".repeat(dots))] : this.layout.roots;
    const stems = bases
      .map((base) => posix.join(base, dotted.replaceAll(".", "/")))
      .filter((stem) => !stem.startsWith(".."));
    const files = stems.map((stem) => `${stem}.py`);
    if (stems.some((stem) => workspace.changed.some((path) => path.startsWith(stem)))) return undefined;
    const isMade =
      stems.some((stem) => workspace.exists(`${stem}.pyx`)) ||
      (await ignoredAmong(workspace.root, files)).size > 0;
    const cause = say`${pathText(error.path)} imports ${module}, which the project's build has not made here`;
    return isMade ? { cause, remedy: "build or install the project" } : undefined;
  }

  private async withDoubts(error: Diagnostic): Promise<Diagnostic> {
    const { workspace } = this.context;
    const { path, line, code, message, isUncertain } = error;
    if (missingModuleOf(error)) return { ...error, gap: await this.unbuilt(error) };
    if (code === "reportUndefinedVariable") return { ...error, gap: this.names.get(path)?.get("*") };
    const changed = changedLines(workspace, path);
    const isOfArguments = code === "reportCallIssue" && WRONG_ARGUMENTS.test(message);
    if (INDEPENDENT.test(code) || UNKNOWN_SYMBOL.test(message)) return error;
    if (!this.names.size && !(isOfArguments && changed.length)) return error;
    const lines = linesOf(workspace, path);
    const offset = this.offsetOf(error);
    const { calls, attributes } = await this.unknowns.modelOf(path);
    // A missing argument is reported at the call's start, and any other fault at the argument.
    const call = /^(Arguments? missing|Expected \d+ more)/.test(message)
      ? calls.findLast(({ start }) => start === offset)
      : calls.findLast(({ callee, end }) => callee.end <= offset && offset < end);
    const member =
      code === "reportAttributeAccessIssue"
        ? attributes.findLast((range) => holds(range, offset))
        : undefined;
    const subject: Range = (isOfArguments ? call?.callee : member) ?? {
      start: lines.startOf(line),
      end: lines.startOf(line + 1),
    };
    const gap = await this.unknowns.gapIn(path, [subject]);
    // basedpyright stops at a call's first wrong argument.
    const hidesErrors =
      isOfArguments && !isUncertain && !gap && call !== undefined && overlaps(changed, call);
    return { ...error, gap, hidesErrors };
  }
}
