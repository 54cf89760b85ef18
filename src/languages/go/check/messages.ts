// Go's error text as diagnostics.

import { dirname, resolve } from "node:path";
import { Lines } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import { madeUp } from "../../../checking/error-code";

/** Go prints no codes. The first of these phrases that a message holds stands for one. */
const KINDS = [
  "syntax error",
  "could not import",
  "import cycle",
  "declared and not used",
  "not used",
  "redeclared",
  "already declared",
  "not enough",
  "too many",
  "does not implement",
  "does not satisfy",
  "cannot use",
  "cannot convert",
  "cannot assign",
  "cannot infer",
  "assignment mismatch",
  "mismatched types",
  "invalid operation",
  "invalid argument",
  "unknown field",
  "missing return",
  "duplicate",
  "undefined",
  "undeclared",
  "is not",
  "missing",
  "invalid",
  "cannot",
];
const POSITIONED = /^([^\n]+?):(\d+)(?::(\d+))?(?:\[.*?\])?: (.*)/s;

export class Messages {
  private readonly originals: Map<string, string>;
  private readonly lines = new Map<string, Lines>();

  /** `cwd` is where the tool ran, and `overlay` is what it read in place of the project's files. */
  constructor(
    private readonly workspace: Workspace,
    private readonly cwd: string,
    overlay: Record<string, string>,
  ) {
    this.originals = new Map(Object.entries(overlay).map(([original, copy]) => [copy, original]));
  }

  /** Errors that name no file of the project go to the start of `fallback`. */
  parse(output: string, fallback: string): Diagnostic[] {
    const entries = output
      .split(/\n(?=\S)/)
      .filter((entry) => entry.trim() && !/^(# |go: downloading )/.test(entry));
    const positioned = entries.map((entry) => POSITIONED.exec(entry)).filter((match) => match !== null);
    // The C compiler also prints warnings, notes and the chain of includes.
    const parts = positioned.filter(([, , , , message = ""]) => !/^(warning|note): /.test(message));
    // A `//line` comment can name any file.
    return parts.length
      ? parts.map(
          (match) =>
            this.placed(match, fallback) ?? this.atStart(fallback, match[0], `${match[1]}:${match[2]}`),
        )
      : [this.atStart(fallback, entries.join("\n"))];
  }

  atStart(path: string, text: string, origin: string = "nowhere"): Diagnostic {
    return { path, line: 1, column: 1, origin, ...this.described(text) };
  }

  private placed(
    [, file = "", lineText, byteColumn, message = ""]: string[],
    home: string,
  ): Diagnostic | undefined {
    // The C compiler runs in the package's folder.
    const isC = /^(fatal )?error: /.test(message) && !file.endsWith(".go");
    const absolute = resolve(isC ? dirname(this.workspace.absolute(home)) : this.cwd, file);
    const path = relativeWithin(this.workspace.root, this.originals.get(absolute) ?? absolute);
    if (!path || !this.workspace.exists(path)) return undefined;
    const line = Number(lineText);
    const place = byteColumn
      ? { column: this.column(path, line, Number(byteColumn)) }
      : { column: 1, origin: "line" };
    return { path, line, ...place, ...this.described(message) };
  }

  /** Go counts bytes, a BOM's among them. */
  private column(path: string, line: number, byteColumn: number): number {
    const read = (): Lines => new Lines(this.workspace.state(path)?.bytes.toString() ?? "");
    const bytes = Buffer.from(remembered(this.lines, path, read).slice(line));
    const before = bytes.subarray(0, Math.max(0, byteColumn - 1));
    return before.toString().replace(/^\uFEFF/, "").length + 1;
  }

  private described(text: string): Pick<Diagnostic, "code" | "message"> {
    const message = text
      .replace(/^(fatal )?error: |\n +\d* +\|.*/g, "")
      .replace(/\n\t.*:\d+:\d+: .*| at [^\n]*\.go:\d+(:\d+)?/g, "")
      .replace(/\S*\.(go|mod|work):\d+(:\d+)?: /g, "")
      .replaceAll(`${this.workspace.root}/`, "")
      .replace(/\s+/g, " ")
      .trim();
    const code = (KINDS.find((kind) => message.includes(kind)) ?? "compile").replaceAll(" ", "-");
    return { code: madeUp(code), message };
  }
}
