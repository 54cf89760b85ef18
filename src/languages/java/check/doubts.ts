// Which of javac's errors are certain, and which changed code it could not check.

import { basename } from "node:path";
import type { Gap } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { groupBy, remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { changedCode, firstChangeIn, withoutComments, wordsIn } from "../../../checking/changed-code";
import type { Diagnostic } from "../../../checking/checker";
import { cited } from "../../../checking/run-compiler";
import { lastName } from "../imports/lines";
import type { Jdk } from "../jdk";
import { javaFile, type Project } from "../project";
import type { Declaration, JavaError, Report } from "./javac";
import type { Job } from "./jobs";
import { duplicateGap } from "./modules";

const keyOf = ({ path, name, method, signature }: Declaration): string =>
  [path, name, method, signature].join();

export class Doubts {
  private readonly texts = new Map<string, Lines>();
  /** The declarations that the change removed or altered. */
  private readonly gone: Declaration[];
  private readonly failedImports: Map<string, JavaError[]>;
  /** The unchanged code found all of its types, so the change alone is to blame for a missing one. */
  private readonly isComplete: boolean;

  constructor(
    private readonly project: Project,
    private readonly jdk: Jdk,
    private readonly job: Job,
    private readonly after: Report,
    private readonly before: Report,
  ) {
    const remaining = groupBy(after.declarations, keyOf);
    this.gone = before.declarations.filter((each) => !remaining.get(keyOf(each))?.pop());
    this.failedImports = groupBy(
      after.errors.filter(({ kind }) => kind === "import"),
      ({ path }) => path,
    );
    this.isComplete =
      job.hasLibraries === true &&
      !before.errors.some(({ path, kind }) => job.owns(path) && kind !== "other");
  }

  /** What this machine lacks that could explain the error. */
  gapOf(error: JavaError, diagnostic: Diagnostic): Gap | undefined {
    const { workspace, ownFiles } = this.project;
    const place = cited(diagnostic, workspace, ownFiles);
    const level = this.job.levelOf(error.path);
    if (level && level.version > this.jdk.version && error.kind !== "own-member")
      return {
        cause: say`${pathText(level.manifest)} asks for Java ${level.version}, and JDK ${this.jdk.version} fails at ${place}`,
        remedy: `put a JDK ${level.version} first on PATH`,
      };
    if (/preview/.test(error.code) && this.project.manifests.length)
      return { cause: `the build may turn on what ${place} needs`, remedy: "put a later JDK first on PATH" };
    if (error.kind === "syntax") return undefined;
    const duplicate = this.duplicateUsedBy(error.path);
    if (duplicate) return duplicateGap(duplicate, error.path);
    if (this.isComplete || !this.mayLackLibrary(error)) return undefined;
    return { ...this.job.lack, cause: say`${this.job.lack.cause} could explain ${place}` };
  }

  /** After a syntax error, javac checks nothing in the file. */
  hidesErrors({ path, kind, code }: JavaError, changed: string[]): boolean {
    if (kind !== "syntax" && !code.endsWith("duplicate.class")) return false;
    const { text } = this.linesOf(path);
    return (
      changed.includes(path) || this.gone.some(({ name, isPrivate }) => !isPrivate && text.includes(name))
    );
  }

  /** The first place where the change could have caused an error that javac cannot show. */
  unproved(changed: string[], errors: Diagnostic[]): Gap | undefined {
    const { workspace } = this.project;
    const gapAt = (path: string, line: number, why: string): Gap => ({
      cause: say`${pathText(path)}:${line} ${why} a type that javac did not find, so it is not checked`,
      remedy: this.job.lack.remedy,
    });
    const changes = new Map(changed.map((path) => [path, changedCode(workspace, path)]));
    const unchecked = this.after.unchecked.filter(({ path }) => this.job.owns(path));
    for (const { path, start, end } of unchecked) {
      const code = changes.get(path);
      if (!code) continue;
      const lines = this.linesOf(path);
      const line = firstChangeIn(code, { startLine: lines.lineAt(start), endLine: lines.lineAt(end - 1) });
      if (!line) continue;
      const shown = errors.find((error) => error.gap && error.path === path && error.line === line);
      return shown?.gap ?? gapAt(path, line, "depends on");
    }
    for (const { path, start, end, method } of this.gone.length ? unchecked : []) {
      const lines = this.linesOf(path);
      const words = wordsIn(withoutComments(lines.text.slice(start, end)));
      const isSeen = (each: Declaration): boolean =>
        !each.isPrivate || (each.path === path && (!each.method || each.method === method));
      const used = this.gone.find((each) => isSeen(each) && (!each.name || words.includes(each.name)));
      if (used)
        return gapAt(path, lines.lineAt(start), `uses ${used.name || "exceptions"}, which changed, with`);
    }
    // A name whose import is removed fails just as it did when the import failed.
    for (const { path, kind, subject } of this.before.errors) {
      if (kind !== "import" || !changes.has(path) || !this.job.owns(path)) continue;
      const use = this.after.errors.find(
        (error) =>
          error.path === path &&
          ["name", "open"].includes(error.kind) &&
          [error.subject, "*"].includes(lastName(subject)) &&
          !this.mayBeImported(error),
      );
      const isKept = this.failedImports.get(path)?.some((error) => error.subject === subject);
      if (use && !isKept) return gapAt(path, this.linesOf(path).lineAt(use.offset), "has lost the import of");
    }
    return undefined;
  }

  private mayLackLibrary(error: JavaError): boolean {
    const { kind, subject } = error;
    const { manifests, files, workspace } = this.project;
    if (kind === "open")
      return (
        this.after.errors.some((other) => other.kind !== "open" && this.mayLackLibrary(other)) ||
        this.usesLombok()
      );
    if (kind === "import" || kind === "qualified")
      return (
        !this.isRemoved(subject) && (kind === "import" || manifests.length > 0 || /\.[A-Z]/.test(subject))
      );
    if (kind !== "name" && kind !== "jdk-name") return false;
    if (this.mayBeImported(error)) return true;
    // A build can generate a class into any package, or compile one from another language.
    const isKnown =
      kind === "jdk-name" ||
      this.isRemoved(subject) ||
      files.some(({ path }) => basename(path, ".java") === subject && workspace.exists(path));
    return (
      manifests.length > 0 && /^[A-Z$]/.test(subject) && /class|variable/.test(error.message) && !isKnown
    );
  }

  private mayBeImported({ path, subject }: JavaError): boolean {
    const imports = this.failedImports.get(path) ?? [];
    return imports.some(
      (each) => [subject, "*"].includes(lastName(each.subject)) && !this.isRemoved(each.subject),
    );
  }

  /** Whether a simple or qualified name goes through something that the project declared before the change. */
  private isRemoved(name: string): boolean {
    return this.gone.some((each) => {
      if (each.method) return false;
      const { className } = javaFile(this.project.workspace.original, each.path);
      const isInPackage = name.startsWith(className.replace(/[^.]*$/, ""));
      return name.split(".")[0] === each.name || (isInPackage && name.split(".").includes(each.name));
    });
  }

  private usesLombok(): boolean {
    return (
      !this.job.processors?.length &&
      this.job.set.files.some(({ path }) => this.linesOf(path).text.includes("lombok."))
    );
  }

  /** A class that two roots declare, where the file does not lie beside the one that javac was given. */
  private duplicateUsedBy(path: string): string | undefined {
    const { duplicates, files } = this.job.set;
    const root = duplicates.size ? files.find((file) => file.path === path)?.root : undefined;
    const isBeside = (name: string): boolean =>
      files.some((file) => file.root === root && basename(file.path, ".java") === name);
    return root && wordsIn(this.linesOf(path).text).find((word) => duplicates.has(word) && !isBeside(word));
  }

  private linesOf(path: string): Lines {
    return remembered(this.texts, path, () => new Lines(this.project.workspace.read(path) ?? ""));
  }
}
