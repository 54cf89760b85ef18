// The way in for the CLI and the hook. A cached answer loads neither a parser nor a renderer.
import { remember } from "../base/cache";
import { decode } from "../base/files";
import type { Settings } from "../base/settings";
import { plural } from "../base/text";
import { fileTypeOf } from "../languages/registry";
import type { FileType } from "../languages/support";
import { flag, inline } from "./sanitise";

export interface OutlineRequest {
  /** `signatures` is Markdown without the file's doc and imports. */
  form: "markdown" | "signatures" | "json";
  settings: Settings;
  /** By default, the one that the name or the shebang shows. */
  language?: FileType;
  /** How many files the process will outline before it exits, if that is known. */
  filesInProcess?: number;
  /** As `Date.now()` counts. */
  deadline?: number;
}

export interface Outline {
  language: string;
  lines: number;
  declarations: number;
  fileTokens: number;
  /** Of the body, when it is Markdown. */
  tokens: number;
  /** All that does not depend on the file's name, so that copies of a file share it. */
  body: string;
}

export type Answer = Outline | { skipped: string };

export async function outlineOf(path: string, bytes: Uint8Array, request: OutlineRequest): Promise<Answer> {
  const language = request.language ?? fileTypeOf(path, () => decode(bytes));
  if (!language) return { skipped: "unsupported language" };
  const { budget, threshold, sanitise } = request.settings;
  return remember(bytes, [language.name, request.form, budget, threshold, sanitise], async () =>
    (await import("./compute")).computeOutline(bytes, language, request),
  );
}

export function markdownOf(name: string, outline: Outline, settings: Settings): string {
  const title = `${inline(name)} (${outline.lines} LoC, ${plural(outline.declarations, "decl")})`;
  return `# ${flag(title, settings.sanitise)}\n\n${outline.body}`;
}

export function jsonOf(path: string, answer: Answer): string {
  if ("skipped" in answer) return `${JSON.stringify({ path, ...answer })}\n`;
  const head = JSON.stringify({ path, language: answer.language, lines: answer.lines });
  return `${head.slice(0, -1)},${answer.body.slice(1)}\n`;
}
