// Which of a compiler's errors a missing setting could explain, and which could hide others.
import { basename } from "node:path";
import { Lines } from "../../../base/lines";
import { type ChangedCode, withoutComments, wordsIn } from "../../../checking/changed-code";
import type { Diagnostic } from "../../../checking/checker";
import type { Project } from "../project";

const MISSING_HEADER = /^(.+): No such file or directory|^'(.+)' file not found/;
/** What a define, another header or another standard could supply. */
const NOT_FOUND =
  /undeclared|not (been )?declared|implicit declaration|unknown type|does not name a|no (member|type|template) named|not a member|incomplete|storage size|undefined type|#error|static.assert|-std=|C\+\+\d\d|C\d\d/;
/** After these, every declaration still means what it did, so the code around them is checked. */
const LOCAL =
  /undeclared (here|\(first)|implicit declaration|static.assert|too (few|many) arguments|no matching (member )?function|(cannot|could not) convert|invalid (conversion|operands)|incompatible|\[-Werror/;
const DEDUCES = /\b(auto|decltype|typeof|constexpr|using|typedef)\b/;
const MACRO_NAME = /\b[A-Z_][A-Z\d_]{2,}\b/;

/** An error in a library's header starts with that header. */
const textOf = ({ message }: Diagnostic): string => message.replace(/^in \/.*?: /, "");
const namesIn = (error: Diagnostic): string[] =>
  Array.from(
    textOf(error)
      .replace(/; did you mean.*/, "")
      .matchAll(/[‘'](?:[\w :]*[ :])?(\w+)[’']/g),
    ([, name = ""]) => name,
  );

export class Doubts {
  private readonly removedNames: Set<string>;
  private readonly writtenNames: Set<string>;

  constructor(
    private readonly project: Project,
    private readonly changes: Map<string, ChangedCode>,
  ) {
    const { workspace, buildFiles } = project;
    const inBuild = buildFiles.map((path) => workspace.read(path)).join("\n");
    const written = [...changes].flatMap(([path, { lines }]) => {
      const text = new Lines(workspace.read(path) ?? "");
      return lines.flatMap((line) => wordsIn(text.slice(line)));
    });
    this.writtenNames = new Set(written);
    const removed = [...changes.values()].flatMap((code) => wordsIn(code.removed));
    this.removedNames = new Set(
      removed.filter((name) => !this.writtenNames.has(name) && !inBuild.includes(name)),
    );
  }

  /** A header that the change itself removed is not missing from this machine. */
  lacksHeader(error: Diagnostic): boolean {
    const [, gcc, header = gcc] = MISSING_HEADER.exec(textOf(error)) ?? [];
    const { workspace } = this.project;
    const isRemoved = (path: string): boolean =>
      basename(path) === basename(header ?? "") && !workspace.exists(path);
    return header !== undefined && !workspace.changed.some(isRemoved);
  }

  /** Whether other defines or include folders could make the error go away. */
  dependsOnSettings(error: Diagnostic): boolean {
    const text = textOf(error);
    if (MISSING_HEADER.test(text)) return this.lacksHeader(error);
    if (NOT_FOUND.test(text)) return !namesIn(error).some((name) => this.removedNames.has(name));
    // A macro that the build defines can stand anywhere, and can stand for anything.
    return (
      MACRO_NAME.test(this.lineOf(error, /^expected/.test(text) ? 1 : 0)) ||
      /conflicting|redefinition/.test(text)
    );
  }

  /** A compiler says nothing of code that uses a broken declaration, and names a missing name only once. */
  hidesErrors(error: Diagnostic): boolean {
    return (
      !LOCAL.test(textOf(error)) ||
      DEDUCES.test(this.lineOf(error, 0)) ||
      this.changes.get(error.path)?.lines.includes(error.line) === true ||
      (/undeclared|implicit/.test(error.message) &&
        namesIn(error).some((name) => this.writtenNames.has(name)))
    );
  }

  /** With `around` lines on each side. */
  private lineOf({ path, line }: Diagnostic, around: number): string {
    const lines = new Lines(this.project.workspace.read(path) ?? "");
    return withoutComments(lines.slice(Math.max(1, line - around), line + around)).replace(
      /^\s*#\s*(if|el|endif).*/gm,
      "",
    );
  }
}
