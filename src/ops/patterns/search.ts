// Finds a pattern's matches.

import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import type { SgNode } from "@ast-grep/napi";
import { attempt } from "../../base/errors";
import { MAX_FILE_BYTES } from "../../base/files";
import { Lines } from "../../base/lines";
import { distinct, pathText, say, type Wording } from "../../base/message";
import { looksBinary } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import { parseAs, sourcesOf, VUE } from "../../languages/ast-grep";
import { prefilter, scopeOf, searchDisk } from "./files";
import { failIfMalformed, rulesFor } from "./pattern";
import { variablesIn } from "./rule";

export interface Match {
  path: string;
  line: number;
  column: number;
  endLine: number;
  text: string;
  captures: Record<string, string>;
}

export interface Found {
  /** The first `limit`, by path and position. A match comes before those inside it. */
  matches: Match[];
  total: number;
  files: number;
  warnings: Wording[];
}

export interface Query {
  pattern: string;
  path: string;
  lang?: string;
  limit: number;
}

interface Spans {
  whole: [start: number, end: number];
  captures: [name: string, start: number, end: number][];
}

/** Only offsets are kept, so that the tree can be freed. */
function spansOf(match: SgNode, names: string[], offset: number): Spans {
  const span = (nodes: SgNode[]): [number, number] => {
    const first = nodes[0]?.range();
    const last = nodes.length > 1 ? nodes.at(-1)?.range() : first;
    return first && last ? [first.start.index + offset, last.end.index + offset] : [0, 0];
  };
  const captures = names.map((name): Spans["captures"][number] => {
    const single = match.getMatch(name);
    return [name, ...span(single ? [single] : match.getMultipleMatches(name))];
  });
  return { whole: span([match]), captures };
}

/** The engine counts a BOM, and our offsets do not. */
const startsWithBom = (path: string): boolean => readFileSync(path).toString("utf8", 0, 3) === "\ufeff";

export async function search(workspace: Workspace, { pattern, path, lang, limit }: Query): Promise<Found> {
  const { files: all, languages, warnings } = await scopeOf(workspace, path, lang);
  // A file that is named is refused when it is read.
  const files = all.filter((file) => {
    const size = file.path === path ? 0 : (attempt(() => statSync(workspace.absolute(file.path)).size) ?? 0);
    if (size > MAX_FILE_BYTES)
      warnings.push(say`${pathText(file.path)}: not searched: is over the 16 MiB limit`);
    return size <= MAX_FILE_BYTES;
  });
  const rules = rulesFor(pattern, languages);
  const names = [...new Set(variablesIn(pattern))];
  const narrow = prefilter(workspace);
  const byFile = new Map<string, Spans[]>();
  let total = 0;
  const add = (file: string, nodes: SgNode[], offset: number): void => {
    if (!nodes.length) return;
    total += nodes.length;
    const spans = nodes.slice(0, limit).map((node) => spansOf(node, names, offset));
    byFile.set(file, [...(byFile.get(file) ?? []), ...spans]);
  };
  const textOf = (file: string): string => workspace.read(file) as string;

  for (const rule of rules) {
    const candidates = await narrow(rule, files);
    const onDisk = workspace.exists(path) ? [] : candidates.filter(({ language }) => language !== VUE);
    const searching = searchDisk(workspace, rule, onDisk, (file, nodes) =>
      add(file, nodes, startsWithBom(workspace.absolute(file)) ? -1 : 0),
    );
    // Meanwhile, the files that the engine passes over are found.
    const searched = new Set(
      onDisk.filter((file) => attempt(() => isUtf8(readFileSync(workspace.absolute(file.path)))) !== false),
    );
    await searching;
    for (const file of candidates.filter((candidate) => !searched.has(candidate))) {
      if (looksBinary(textOf(file.path))) {
        warnings.push(say`${pathText(file.path)}: not searched: binary or UTF-16, not UTF-8 text`);
        continue;
      }
      for (const { language, text, offset } of sourcesOf(file.language, textOf(file.path)))
        if (language === rule.language) add(file.path, parseAs(language, text).findAll(rule.config), offset);
    }
  }
  if (!total) failIfMalformed(rules);

  const matches: Match[] = [];
  for (const file of files.filter((candidate) => byFile.has(candidate.path))) {
    if (matches.length >= limit) break;
    const lines = new Lines(textOf(file.path));
    const spans = (byFile.get(file.path) as Spans[]).sort((a, b) => a.whole[0] - b.whole[0]);
    for (const { whole, captures } of spans.slice(0, limit - matches.length))
      matches.push({
        path: file.path,
        ...lines.positionOf(whole[0]),
        endLine: lines.lineAt(Math.max(whole[0], whole[1] - 1)),
        text: lines.text.slice(...whole),
        captures: Object.fromEntries(captures.map(([name, ...span]) => [name, lines.text.slice(...span)])),
      });
  }
  return { matches, total, files: byFile.size, warnings: distinct(warnings) };
}
