// The uncached way from a file's bytes to its outline.
import { decode } from "../base/files";
import { Lines } from "../base/lines";
import type { FileType } from "../languages/support";
import { skipWasmOptimiser } from "../syntax/parser";
import { readSymbols } from "../syntax/read-symbols";
import { flatten, isDeclaration } from "../syntax/symbols";
import { budgetFor, hasRoomForLandmarks, renderWithin } from "./budget";
import { toJson } from "./json";
import type { Answer, OutlineRequest } from "./outline";
import { reasonToSkip } from "./skip";
import { estimateFileTokens, estimateTokens } from "./tokens";

const SMALL_JOB_BYTES = 1_000_000;

export async function computeOutline(
  bytes: Uint8Array,
  entry: FileType,
  request: OutlineRequest,
): Promise<Answer> {
  const { settings, form, deadline } = request;
  const lines = new Lines(decode(bytes));
  const skipped = reasonToSkip(lines, settings.threshold, entry.isData);
  if (skipped) return { skipped };

  if (bytes.length * (request.filesInProcess ?? Infinity) < SMALL_JOB_BYTES) skipWasmOptimiser();
  const fileTokens = estimateFileTokens(lines.text);
  const budget = budgetFor(settings.budget, fileTokens);
  const language = await entry.outline();
  const file = await readSymbols(lines, language, {
    wantsLandmarks: (read) => form === "json" || hasRoomForLandmarks(read, budget),
    deadline,
  });
  const declarations = flatten(file.symbols).filter(isDeclaration).length;
  if (!declarations)
    return { skipped: file.unparsed.length ? "no declarations could be parsed" : "no declarations" };

  const shown = form === "signatures" ? { ...file, doc: [], imports: [] } : file;
  const body =
    form === "json"
      ? JSON.stringify(toJson(file, settings.sanitise))
      : renderWithin({ ...shown, hasOverloads: language.hasOverloads }, budget, settings.sanitise);
  const tokens = form === "json" ? 0 : estimateTokens(body);
  return { language: entry.name, lines: lines.count, declarations, fileTokens, tokens, body };
}
