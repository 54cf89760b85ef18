// Applies rules to one text.

import type { NapiConfig, SgNode } from "@ast-grep/napi";
import type { TextEdit } from "../../base/edits";
import { countBefore, sortedEdits } from "../../base/edits";
import type { Range } from "../../base/lines";
import { parseAs, SCRIPT_LANGUAGES, sourcesOf } from "../../languages/ast-grep";
import { lineStart, startsLine } from "../../syntax/indentation";
import { withComments } from "./comments";
import { reasonsToLeave } from "./exceptions";
import type { Expansion, Fix, Rule } from "./rule";
import { expand } from "./template";

/** What follows a JavaScript statement that needs no semicolon. */
const ENDS_BY_ITSELF =
  /[ \t]*(?:\}|$|(?:\/\/.*)?\r?\n(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:[\w$}@"'#]|$))/y;

interface Note {
  offset: number;
  text: string;
}

/** The new text of a match, and the comments of it that go above its line. */
interface Replacement extends TextEdit {
  above?: TextEdit;
}

export interface Applied {
  /** In order, and without overlaps. */
  edits: TextEdit[];
  /** How many matches they rewrite. */
  count: number;
  /** On the matches that stay as they are. */
  notes: Note[];
}

function expandedTo(
  match: SgNode,
  step: "prev" | "next",
  expansion: Expansion | undefined,
  utils: NapiConfig["utils"],
): SgNode {
  if (!expansion) return match;
  const { stopBy = "neighbor", ...rule } = expansion;
  for (let node = match[step](); node; node = node[step]()) {
    if (node.matches({ rule, utils })) return node;
    if (stopBy === "neighbor" || (stopBy !== "end" && node.matches({ rule: stopBy, utils }))) break;
  }
  return match;
}

function replacedRange(match: SgNode, { config }: Rule, fix: Fix): Range {
  return {
    start: expandedTo(match, "prev", fix.expandStart, config.utils).range().start.index,
    end: expandedTo(match, "next", fix.expandEnd, config.utils).range().end.index,
  };
}

/** ast-grep replaces the whole match. What a bare pattern does not spell out stays, if it matters. */
function sparingRest(edit: TextEdit, end: number, source: string, language: string): (TextEdit | Note)[] {
  const rest = source.slice(end, edit.end).trim();
  if (!/^[;,]?$/.test(rest))
    return [
      { ...edit, end },
      { offset: edit.start, text: "the code goes on after the pattern's end, and that rest is kept" },
    ];
  ENDS_BY_ITSELF.lastIndex = edit.end;
  const isOptional = SCRIPT_LANGUAGES.includes(language) && ENDS_BY_ITSELF.test(source);
  const isNeeded = rest === ";" && !isOptional && !/(^|;)\s*$/.test(edit.text);
  return [isNeeded ? { ...edit, end } : edit];
}

async function outcomesOf(root: SgNode, source: string, rule: Rule): Promise<(Replacement | Note)[]> {
  const matches = root.findAll(rule.config);
  if (!matches.length) return [];
  const reasonFor = await reasonsToLeave(root, source, rule);
  return matches.flatMap((match): Replacement | Note | (Replacement | Note)[] => {
    const offset = match.range().start.index;
    const filled = (text: string): string => expand(text, match, source, rule.language) ?? text;
    const reason = reasonFor(match);
    if (reason) return { offset, text: `left alone: ${reason}` };
    if (!rule.fix) return { offset, text: filled(rule.message ?? "matches a rule that has no fix") };
    const whole = replacedRange(match, rule, rule.fix);
    const end = rule.endOf?.(match) ?? whole.end;
    const { template, restore, above } = withComments(
      match,
      { ...whole, end },
      source,
      rule,
      rule.fix.template,
    );
    const text = expand(template, match, source, rule.language);
    if (text === undefined)
      return { offset, text: "left alone: the transform could change a multi-line string" };
    const edit = { ...whole, text: restore(text), above };
    return rule.endOf ? sparingRest(edit, end, source, rule.language) : edit;
  });
}

/** Of matches that overlap, the one that starts first is rewritten, which is the outermost. */
export async function applyRules(rules: Rule[], language: string, text: string): Promise<Applied> {
  const [found, notes]: [Replacement[], Note[]] = [[], []];
  for (const source of sourcesOf(language, text)) {
    const fitting = rules.filter((rule) => rule.language === source.language);
    if (!fitting.length) continue;
    const root = parseAs(source.language, source.text);
    const outcomes = await Promise.all(fitting.map((rule) => outcomesOf(root, source.text, rule)));
    const placed = ({ start, end, text }: TextEdit): TextEdit => ({
      start: start + source.offset,
      end: end + source.offset,
      text,
    });
    for (const outcome of outcomes.flat()) {
      if ("offset" in outcome) notes.push({ ...outcome, offset: outcome.offset + source.offset });
      else found.push({ ...placed(outcome), above: outcome.above && placed(outcome.above) });
    }
  }
  const edits: Replacement[] = [];
  for (const edit of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (edit.start >= (edits.at(-1)?.end ?? 0)) edits.push(edit);
    else if (edit.end > (edits.at(-1) as TextEdit).end || edits.at(-1)?.text)
      notes.push({ offset: edit.start, text: "not rewritten, as it overlaps a match that was" });
  }
  const comments = edits.flatMap(({ above }) => {
    if (!above) return [];
    // A match that is expanded may have taken that place in.
    const previous = edits[countBefore(edits, above.start) - 1];
    return previous && previous.end > above.start
      ? { ...above, start: previous.start, end: previous.start }
      : above;
  });
  const all = sortedEdits([...comments, ...edits.map(({ above: _, ...edit }) => edit)]);
  return { edits: all, count: edits.length, notes: notes.sort((a, b) => a.offset - b.offset) };
}

/** Code that is deleted takes its line along, if it had that to itself. */
export function withoutEmptiedLines(edits: TextEdit[], text: string): TextEdit[] {
  const restOfLine = /[ \t]*(\r?\n|$)/y;
  return edits.map((edit) => {
    restOfLine.lastIndex = edit.end;
    if (edit.text || text[edit.end - 1] === "\n" || !restOfLine.test(text)) return edit;
    return startsLine(text, edit.start)
      ? { start: lineStart(text, edit.start), end: restOfLine.lastIndex, text: "" }
      : edit;
  });
}
