// The lines that say what a file is for.
import type { Lines } from "../base/lines";
import type { Node, OutlineRules } from "./outline-rules";

const MAX_LINES = 3;
export const LICENCE =
  /copyright|©|\(c\) |SPDX-|@licen[sc]e|licen[sc]ed (under|to)|licen[sc]e(:|,? v| file)|(MIT|BSD|Apache|ISC|Public)[ -]Licen[sc]e|permission is hereby|all rights reserved|(terms|under) the .*licen[sc]e|free software|redistribution and use/i;
const DIRECTIVE =
  /^(!|go:|\+build|-\*-|coding[:=]|vim?:|eslint|tslint|jshint|global |prettier-|biome-|istanbul |pylint:|flake8:|ruff:|mypy:|pyright:|type:|noqa|frozen_string_literal:|encoding:|typed:|rubocop:|shellcheck |luacheck:|<reference|@)/;
/** Lua's and Ruby's. */
const LONG_COMMENT = /^(--\[=*\[|=begin)(.*)(\]=*\]|=end)$/s;

function withoutMarkers(comment: string): string[] {
  const isBlock = comment.startsWith("/*");
  return (isBlock ? comment.replace(/^\/\*+!?|\*\/$/g, "") : comment.replace(LONG_COMMENT, "$2"))
    .split("\n")
    .map((line) => line.replace(isBlock ? /^\s*\*+/ : /^(\/\/+!?|#+|--+)/, ""));
}

/** The first paragraph, unless the text opens with a licence. */
function summary(lines: string[]): string[] {
  const paragraph: string[] = [];
  for (const raw of lines) {
    const line = raw.trim().replace(/^@(file|fileoverview|description) /, "");
    if (LICENCE.test(line) || paragraph.length === MAX_LINES) break;
    if (/[\p{L}\p{N}]/u.test(line) && !DIRECTIVE.test(line)) paragraph.push(line);
    else if (paragraph.length) break;
  }
  return paragraph;
}

/** `firstDeclared` is the line of the first declaration: the comment just above it is not the file's. */
export function fileDoc(
  nodes: Node[],
  firstDeclared: number | undefined,
  lines: Lines,
  language: OutlineRules,
): string[] {
  const groups: { text: string[]; endLine: number }[] = [];
  for (const node of nodes) {
    if (language.opening && lines.text.startsWith(language.opening, node.startIndex)) continue;
    if (!language.comments.includes(node.type)) {
      const docstring = language.docstring?.(node, lines.text);
      if (docstring) groups.unshift({ text: docstring.split("\n"), endLine: -1 });
      break;
    }
    const last = groups.at(-1);
    const comment = { text: withoutMarkers(node.text.trimEnd()), endLine: lines.lineAt(node.endIndex - 1) };
    if (last?.endLine === node.startPosition.row && !node.text.startsWith("/*")) {
      last.text.push(...comment.text);
      last.endLine = comment.endLine;
    } else groups.push(comment);
  }
  return (
    groups
      .filter((group) => group.endLine + 1 !== firstDeclared)
      .map((group) => summary(group.text))
      .find((paragraph) => paragraph.length) ?? []
  );
}
