// All that can be selected in a file. Unlike the index, it has fields, and what is declared inside functions.
import { remember } from "../base/cache";
import type { LineSpan, Lines } from "../base/lines";
import type { FileType } from "../languages/support";
import type { Literal } from "../syntax/literals";
import type { CodeSymbol } from "../syntax/symbols";

/** A larger file's symbols would push many others out of the cache. */
const MAX_KEPT_CHARACTERS = 1_000_000;

interface WholeFile {
  symbols: CodeSymbol[];
  unparsed: LineSpan[];
  comments: Literal[];
}

function withoutParts({ part: _part, children, ...symbol }: CodeSymbol): CodeSymbol {
  return { ...symbol, children: children.map(withoutParts) };
}

async function parse(lines: Lines, entry: FileType): Promise<WholeFile> {
  const language = await entry.outline();
  const { withParsedFile } = await import("../syntax/read-symbols");
  const { literalsOf, literalsUnder } = await import("../syntax/literals");
  const { symbols, unparsed, literals } = await withParsedFile(lines, language, ({ nodes, ...file }) => {
    // A text with errors is parsed in pieces.
    const root = nodes[0]?.tree.rootNode;
    const isOneTree =
      root && !file.unparsed.length && nodes.length === root.namedChildCount && !root.hasError;
    return { ...file, literals: isOneTree ? literalsUnder(root, lines.text, language) : undefined };
  });
  const comments = (literals ?? (await literalsOf(lines.text, language))).filter(
    ({ kind }) => kind === "comment",
  );
  return { symbols: symbols.map(withoutParts), unparsed, comments };
}

export function readWholeFile(lines: Lines, entry: FileType): Promise<WholeFile> {
  const isKept = (): boolean => lines.text.length < MAX_KEPT_CHARACTERS;
  return remember(Buffer.from(lines.text), [entry.name, "whole"], () => parse(lines, entry), isKept);
}
