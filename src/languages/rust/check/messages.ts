// rustc's JSON messages as diagnostics.
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import { identityOf } from "../../../checking/error-code";
import type { Mirror } from "../project/mirror";
import { gapInError } from "./obstacles";

interface Span {
  file_name: string;
  line_start: number;
  line_end: number;
  /** In code points. */
  column_start: number;
  column_end: number;
  is_primary: boolean;
  label: string | null;
  suggested_replacement?: string | null;
  text: { text: string }[];
  expansion: { span: Span } | null;
}

export interface CompilerMessage {
  level: string;
  message: string;
  rendered?: string;
  code: { code: string } | null;
  spans: Span[];
  children?: CompilerMessage[];
}

type Position = Pick<Diagnostic, "path" | "line" | "column">;

export interface CompilerError extends Diagnostic {
  /** The first line of the text at fault. It may lie in a macro's definition, while the error stands at the call. */
  culprit?: Position & { text: string };
}

interface Paths {
  workspace: Workspace;
  /** Undefined outside the project. */
  pathOf(file: string): string | undefined;
  mirror?: Mirror;
}

/** After these, rustc stops or keeps quiet about names: a cycle, and a missing module or crate. */
const SILENCING_CODE = /^E0(391|463|583|761)$/;

function located(span: Span, { workspace, pathOf }: Paths): CompilerError["culprit"] {
  const path = pathOf(span.file_name);
  if (!path || !workspace.exists(path)) return undefined;
  const characters = [...(span.text[0]?.text ?? "")];
  return {
    path,
    line: span.line_start,
    column: characters.slice(0, span.column_start - 1).join("").length + 1,
    text: characters
      .slice(span.column_start - 1, span.line_end > span.line_start ? undefined : span.column_end - 1)
      .join(""),
  };
}

/** An error that has no place in the project stands at the top of `fallback`. */
export function errorOf(
  { level, message, rendered, code, spans }: CompilerMessage,
  fallback: string,
  paths: Paths,
): CompilerError[] {
  if (level !== "error") throw new Error(`rustc crashed: ${message}`);
  if (!spans.length && message.startsWith("aborting due to")) return [];
  const primary = spans.find(({ is_primary }) => is_primary);
  const chain: Span[] = [];
  for (let span = primary; span; span = span.expansion?.span) chain.push(span);
  const places = chain.flatMap((span) => located(span, paths) ?? []);
  const { path, line, column } = places.at(-1) ?? { path: fallback, line: 1, column: 1 };
  const inner = places.slice(0, -1).map((place) => `${place.path}:${place.line}:${place.column}`);
  const outside = `${primary?.file_name}:${primary?.line_start}:${primary?.column_start}`;
  const text = primary?.label && primary.label !== message ? `${message}: ${primary.label}` : message;
  const isGlob = code?.code === "E0432" && primary?.text[0]?.text.includes("*");
  return [
    {
      path,
      line,
      column,
      origin: places.length ? inner.join() || undefined : outside,
      // Errors of syntax and of macros have no code.
      code:
        code?.code ?? (message.replace(/`[^`]*`/g, "").match(/[a-z]+/gi) ?? ["error"]).slice(0, 3).join("-"),
      message: (paths.mirror?.withRealPaths(text) ?? text).replace(/(\.rs):\d+:\d+(: \d+:\d+)?/g, "$1"),
      hidesErrors: !code || SILENCING_CODE.test(code.code) || isGlob,
      gap: gapInError(rendered ?? ""),
      culprit: places[0],
    },
  ];
}

export function distinct<T extends Diagnostic>(errors: T[]): T[] {
  const byKey = new Map<string, T>();
  for (const error of errors) {
    const key = identityOf(error) + error.message;
    if (!byKey.has(key)) byKey.set(key, error);
  }
  return [...byKey.values()];
}
