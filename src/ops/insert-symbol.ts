import { Failure } from "../base/errors";
import type { Range } from "../base/lines";
import { say } from "../base/message";
import type { Fitting } from "../refactor/fit";
import {
  itemsOf,
  refuseIfInDoubt,
  type Site,
  separatorAround,
  siteOf,
  wholeStatement,
} from "../refactor/site";
import { indentAt, startsLine } from "../syntax/indentation";
import type { Node } from "../syntax/outline-rules";
import type { CodeSymbol } from "../syntax/symbols";
import { BODY, FILE, type Op } from "./op";
import { beside, insideBraces, type Side } from "./symbols/beside";
import { changeAt } from "./symbols/change-at";
import { asPartOfGroup, endingWith, type NewText, placed, readNewText, unitAt } from "./symbols/new-text";
import { besidePart, intoPart, type PartSite } from "./symbols/parts";

const PLACES = ["before", "after", "into"] as const;

type Args = { file: string; body: string } & Partial<Record<(typeof PLACES)[number], string>>;

function nextTo(site: Site, side: Side, text: NewText): Fitting[] {
  if (side === "after") refuseIfInDoubt(site);
  // A list of declarators is left whole; a bracketed group takes another part of its own kind.
  const part = site.group && !site.separator ? asPartOfGroup(text, site) : undefined;
  if (!part) return beside(wholeStatement(site), side, text);
  const above = side === "after" ? site.node : site.node.previousSibling;
  if (above && site.editing.numbersLaterParts?.(above))
    site.warnings.push(
      "the constants after the new one take their values from their place, which has changed",
    );
  return beside(site, side, part);
}

/** The text replaces the whitespace or the filler at `range`, as a line of its own. */
function asOnlyMember(site: Site, range: Range, text: NewText, closes: boolean): Fitting[] {
  const outer = indentAt(site.layout.text, site.stretch.code.start);
  const indent = outer + unitAt(site, text);
  return [
    { ...range, before: `\n${indent}`, ...placed(text, indent, site), after: closes ? `\n${outer}` : "" },
  ];
}

function intoBody(site: Site, members: Node, text: NewText): Fitting[] {
  const { layout, file, editing, symbol } = site;
  const separator = editing.separators?.[members.type];
  const last = itemsOf(members, file).at(-1);
  if (!last) {
    // A body that has no node of its own is given as its closing token.
    const end = members.isNamed ? insideBraces(members)?.end : members.startIndex;
    const range = { start: layout.skipBack(end ?? site.stretch.end), end: end ?? site.stretch.end };
    return asOnlyMember(site, range, separator === "," ? endingWith(text, ",") : text, end !== undefined);
  }
  if (editing.dividers?.includes(last.type)) {
    const end = layout.skipBack(members.endIndex - 1);
    const member = symbol.children.at(-1);
    if (!member) return asOnlyMember(site, { start: end, end }, text, false);
    const indent = indentAt(layout.text, member.start);
    return [{ start: end, end, before: `\n${indent}`, ...placed(text, indent, site) }];
  }
  const code = {
    start: last.startIndex,
    end: Math.max(layout.codeBefore(last.endIndex), symbol.children.at(-1)?.end ?? 0),
  };
  const stretch = layout.stretchOf(code);
  if (
    editing.filler?.statements.includes(last.text) &&
    layout.text[layout.codeBefore(code.start) - 1] !== ";"
  ) {
    const end = text.tail ? stretch.end : code.end;
    if (!startsLine(layout.text, code.start))
      return asOnlyMember(site, { start: layout.skipBack(code.start), end }, text, false);
    return [{ start: code.start, end, ...placed(text, indentAt(layout.text, code.start), site) }];
  }
  return beside(
    {
      ...site,
      node: last,
      stretch,
      separator: separatorAround(last, editing),
      siblings: symbol.children,
      group: undefined,
    },
    "after",
    text,
  );
}

function into(site: Site, text: NewText): Fitting[] {
  const { file, symbol, siblings, editing, description } = site;
  const moveTo = (other: CodeSymbol): Site =>
    siteOf({ ...site, symbol: other }, file, site.layout, site.warnings);
  const { members } = file.declarationOf(symbol);
  const lastMethod = siblings.findLast(({ owner }) => owner === symbol.name);
  const standsOutside =
    /^(struct|enum|type)$/.test(symbol.kind) && editing.outsideMethod?.test(withoutAttributes(text.code));
  if (standsOutside && editing.takesMethods) {
    const block = siblings.find(
      (other) =>
        other.kind === "impl" &&
        other.name === symbol.name &&
        editing.takesMethods?.(file.declarationOf(other).node),
    );
    if (block) return into(moveTo(block), text);
    throw new Failure(say`${description} has no impl block of its own here; insert one with --after`);
  }
  if (standsOutside || (lastMethod && !members))
    return nextTo(lastMethod ? moveTo(lastMethod) : site, "after", text);
  if (!members) throw new Failure(say`${description} has no members; use --after, replace-symbol or edit`);
  refuseIfInDoubt(site);
  return intoBody(site, members, text);
}

const withoutAttributes = (code: string): string => code.replace(/^((#\[.*?\](?=\s)|@.*|\/\/.*)\s*)+/, "");

export const insertSymbol: Op<Args> = {
  name: "insert-symbol",
  summary: "Add a declaration before, after or inside another",
  example: "src/ledger.ts --after Ledger.post < refund.ts",
  parameters: [
    FILE,
    { name: "before", placeholder: "SYMBOL", help: "above this symbol and its doc" },
    { name: "after", placeholder: "SYMBOL", help: "below this symbol" },
    { name: "into", placeholder: "SYMBOL", help: "as the last member of this class, type or object" },
    BODY,
  ],
  async plan(args, { workspace }) {
    const [place, ...others] = PLACES.filter((name) => args[name] !== undefined);
    if (!place || others.length) throw new Failure("give exactly one of --before, --after and --into");
    const text = await readNewText(workspace, args.file, args.body);
    const atPart = (site: PartSite): Fitting[] =>
      place === "into" ? intoPart(site, args.body) : besidePart(site, place, args.body);
    return changeAt(workspace, args.file, args[place] as string, atPart, (site) =>
      place === "into" ? into(site, text) : nextTo(site, place, text),
    );
  },
};
