import { Failure, Refusal } from "../base/errors";
import { say } from "../base/message";
import type { Fitting } from "../refactor/fit";
import { refuseIfInDoubt, refuseIfShared, type Site, wholeStatement } from "../refactor/site";
import { indentAt } from "../syntax/indentation";
import { BODY, FILE, type Op, SYMBOL } from "./op";
import { changeAt } from "./symbols/change-at";
import {
  asPartOfGroup,
  endingWith,
  type NewText,
  placed,
  readNewText,
  terminatedLike,
} from "./symbols/new-text";
import { type PartSite, replacePart } from "./symbols/parts";

/** A new doc replaces the old one, but not the directives among it, which change what the code does. */
function withDoc({ layout, editing, stretch }: Site, text: NewText): { start: number; text: NewText } {
  const isDirective = (comment: string): boolean => editing.directive?.test(comment) === true;
  const given = text.layout.literals
    .filter(({ end }) => end <= text.indent.length + text.doc.length)
    .map((comment) => text.layout.slice(comment));
  if (!given.length) return { start: stretch.code.start, text };
  const old = stretch.doc.map((comment) => layout.slice(comment));
  if (given.every(isDirective)) {
    const prose = old.findLastIndex((comment) => !isDirective(comment));
    return { start: stretch.doc[prose + 1]?.start ?? stretch.code.start, text };
  }
  const kept = old.filter((comment) => isDirective(comment) && !given.includes(comment));
  const doc = text.doc + kept.map((comment) => `${comment}\n${text.indent}`).join("");
  // Comments above that are no part of the doc, such as a licence, are not written twice.
  const repeatsAll =
    layout.codeAfter(0) === stretch.code.start && layout.text.startsWith(given[0] as string, layout.skip(0));
  return { start: repeatsAll ? layout.skip(0) : stretch.start, text: { ...text, doc } };
}

function replacement(site: Site, given: NewText): Fitting {
  const { layout, symbol, description, warnings } = site;
  const { code, separatorEnd } = site.stretch;
  // A separator that stands apart stays where it is, and so does what lies between.
  const apart = separatorEnd > code.end + 1 ? { separator: "", separatorEnd: code.end, end: code.end } : {};
  const stretch = { ...site.stretch, ...apart };
  const { start, text } = withDoc(site, given);
  const isInBody = layout.language.offside && symbol.parameters !== undefined;
  const replacesTail =
    text.tail !== "" || isInBody || layout.lineBreaks(stretch.separatorEnd, stretch.end) > 0;
  const end = replacesTail ? stretch.end : stretch.separatorEnd;
  const isFollowed = !layout.endsLine(stretch.end);
  const isRequired = isFollowed || layout.slice(stretch.code).endsWith("}");
  const needsSeparator = site.separator === "," || (isRequired && stretch.separator);
  const ended = needsSeparator
    ? endingWith(text, stretch.separator)
    : terminatedLike(text, stretch.separator);

  const hadDocstring = layout.literals.some(
    ({ kind, start: at }) => kind === "docstring" && at > start && at < end,
  );
  if (hadDocstring && !text.hasDocstring)
    warnings.push(say`the docstring of ${description} is part of its body, and the new text has none`);
  if (site.editing.numbersLaterParts?.(site.node))
    warnings.push(say`the constants after ${description} may take their values from it`);
  const indent = indentAt(layout.text, stretch.code.start);
  return { start, end, ...placed(ended, indent, site), after: text.tail && isFollowed ? `\n${indent}` : "" };
}

export const replaceSymbol: Op<{ file: string; symbol: string; body: string }> = {
  name: "replace-symbol",
  summary: "Replace a whole declaration",
  example: "src/ledger.ts Ledger.post < post.ts",
  parameters: [FILE, SYMBOL, BODY],
  async plan({ file, symbol, body }, { workspace }) {
    const text = await readNewText(workspace, file, body);
    if (!text.code)
      throw new Failure("the new text is only a comment; to remove the symbol, use delete-symbol");
    const ofPart = (site: PartSite): Fitting[] => replacePart(site, body);
    return changeAt(workspace, file, symbol, ofPart, (site) => {
      refuseIfShared(site);
      refuseIfInDoubt(site);
      const part = site.group ? asPartOfGroup(text, site) : text;
      if (part) return [replacement(site, part)];
      if (site.group?.size === 1) return [replacement(wholeStatement(site), text)];
      throw new Refusal(
        say`${site.description} shares its "${site.group?.keywords}" with others; give one declaration of that kind, or use edit`,
      );
    });
  },
};
