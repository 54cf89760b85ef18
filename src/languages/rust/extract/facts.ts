// What a run of Rust statements does with its function's variables, and how control leaves it.

import { Refusal } from "../../../base/errors";
import { type LineSpan, Lines, type Range } from "../../../base/lines";
import { groupBy } from "../../../base/maps";
import { Run } from "../../../refactor/statement-run";
import { declaredBy } from "../../../semantics/parser-nodes";
import { ancestorsOf, codeIn, enclosing, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { bindingOf, type Mention, mentionsIn } from "../locals";
import { attributesOf } from "../tree";
import { type Temporary, temporariesOf } from "./drops";
import { itemsFor } from "./items";

export interface Local {
  name: string;
  offset: number;
  isMutable: boolean;
  /** The range certainly gives it away. */
  isMoved: boolean;
  /** Some use of it may not be reached. */
  isConditional: boolean;
  isNeededLater: boolean;
  uses: (Range & { isShorthand: boolean; isInFormat: boolean })[];
}

export interface Exit extends Range {
  /** Such as `return` or `continue 'outer`. */
  jump: string;
  value?: Range;
}

export interface Facts extends Range {
  /** Where the last statement starts and ends. */
  valueStart: number;
  codeEnd: number;
  inputs: Local[];
  /** Declared in the run, and alive but unused after it. */
  leftBehind: Local[];
  temporaries: Temporary[];
  exits: Exit[];
  /** Each `?`. */
  tries: Range[];
  /** How the run ends its function, if it does. */
  tail?: "value" | "return";
  /** It ends with its block's value. */
  hasValue: boolean;
  /** Undefined in a closure that does not declare it. */
  returnType?: string;
  selfType?: string;
  /** Each `self.field`, if the run uses `self` in no other way. */
  fields: (Range & { name: string })[];
  /** Each `Self`. */
  selfTypes: Range[];
  /** The `cfg` attributes of the function, which the new one needs too. */
  conditions: string[];
  /** The function's own imports and constants that the run uses. */
  items: string[];
  lifetimes: string[];
  /** The literals, whose lines must not be indented anew. */
  literals: Range[];
}

const OWNERS = ["function_item", "closure_expression", "async_block"];
const LOOPS = ["for_expression", "while_expression", "loop_expression"];
const REPEATED = [...LOOPS, "closure_expression"];
const CONDITIONAL = [...REPEATED, "if_expression", "match_arm"];

const statementsOf = (node: Node): Node[] =>
  node.type === "block" ? node.namedChildren.filter(({ type }) => type !== "label") : [];

/** Whether its value is the value of the function. */
function isInTail(node: Node, owner: Node): boolean {
  const outer = node.parent as Node;
  if (outer.id === owner.id) return true;
  if (outer.type === "block" ? codeIn(outer).at(-1)?.id !== node.id : outer.text.endsWith(";")) return false;
  return (
    /^(block|expression_statement|if_expression|else_clause|match_\w+)$/.test(outer.type) &&
    isInTail(outer, owner)
  );
}

function exitsOf(run: Run, owner: Node): Exit[] {
  const hidden = run.all("return", "break", "continue").find(({ parent }) => parent?.type === "token_tree");
  if (hidden)
    throw new Refusal(`the ${hidden.text} at ${run.lineOf(hidden)} is inside a macro; leave it out`);
  return run.all("return_expression", "break_expression", "continue_expression").flatMap((node) => {
    const label = codeIn(node).find(({ type }) => type === "label")?.text;
    const value = codeIn(node).find(({ type }) => type !== "label");
    const keyword = node.firstChild?.text as string;
    const target = label
      ? ancestorsOf(node).find(({ firstChild }) => firstChild?.type === "label" && firstChild.text === label)
      : enclosing(node, keyword === "return" ? OWNERS : LOOPS);
    if (keyword === "return" ? target?.id !== owner.id : !target || run.holds(target)) return [];
    if (value && keyword === "break")
      throw new Refusal(`the break at ${run.lineOf(node)} takes a value out of the range; leave it out`);
    return {
      ...rangeOf(node),
      jump: label ? `${keyword} ${label}` : keyword,
      value: value && rangeOf(value),
    };
  });
}

function triesOf(run: Run, owner: Node): Range[] {
  const isTry = (mark: Node): boolean =>
    /^(try_expression|token_tree)$/.test(mark.parent?.type ?? "") && enclosing(mark, OWNERS)?.id === owner.id;
  return run.all("?").filter(isTry).map(rangeOf);
}

function tailOf(run: Run, owner: Node, exits: Exit[]): Facts["tail"] {
  if (exits.some(({ jump }) => jump !== "return")) return undefined;
  if (isInTail(run.last, owner)) return "value";
  return exits.some(({ start }) => start === run.last.startIndex) ? "return" : undefined;
}

/** `mentions` are those of the variable from the start of the run on. */
function localOf(run: Run, binding: Node, mentions: Mention[]): Local {
  const uses = mentions.filter(({ node }) => run.holds(node));
  const isConditional = ({ node }: Mention): boolean =>
    ancestorsOf(node).some(
      (outer) =>
        run.holds(outer) &&
        CONDITIONAL.includes(outer.type) &&
        outer.childForFieldName("value")?.id !== node.id,
    );
  const isGiven = (use: Mention): boolean =>
    /^(arguments|(shorthand_)?field_initializer|tuple_expression)$/.test(use.node.parent?.type ?? "") &&
    !isConditional(use);
  return {
    name: binding.text,
    offset: binding.startIndex,
    isMutable: binding.previousSibling?.type === "mutable_specifier",
    isMoved: uses.some(isGiven),
    isConditional: uses.some(isConditional),
    isNeededLater:
      mentions.some(({ start }) => start >= run.end) ||
      ancestorsOf(run.first).some(
        (outer) => REPEATED.includes(outer.type) && outer.startIndex > binding.startIndex,
      ),
    uses: uses.map(({ start, end, node, isInFormat }) => ({
      start,
      end,
      isInFormat,
      isShorthand: node.parent?.type === "shorthand_field_initializer",
    })),
  };
}

export function factsOf(root: Node, text: string, span: LineSpan): Facts {
  const run = Run.at(root, new Lines(text), span, statementsOf);
  const owner = enclosing(run.first, OWNERS);
  const item = enclosing(run.first, ["function_item"]);
  if (!owner || !item) throw new Refusal("the range is not in a function; change the range");
  if (run.last.type === "attribute_item" || run.first.previousNamedSibling?.type === "attribute_item")
    throw new Refusal("the range parts an attribute from its statement; change the range");
  const block = run.first.parent as Node;
  const mentions = mentionsIn(item).flatMap((mention) => {
    const binding = mention.start >= run.start ? bindingOf(mention.node, mention.name) : undefined;
    return binding && binding.id !== mention.node.id ? { ...mention, binding } : [];
  });
  const byBinding = groupBy(mentions, ({ binding }) => binding.id);
  const described = (binding: Node): Local => localOf(run, binding, byBinding.get(binding.id) ?? []);
  const taken = mentions.filter(({ node, binding }) => run.holds(node) && !run.holds(binding));
  const accesses = taken.filter(({ name }) => name === "self").map(({ node }) => node.parent as Node);
  const isField = (node: Node): boolean =>
    node.lastChild?.type === "field_identifier" && node.parent?.childForFieldName("function")?.id !== node.id;
  const endsBlock = codeIn(block).at(-1)?.id === run.last.id;
  const lets = endsBlock ? [] : run.statements.filter(({ type }) => type === "let_declaration");
  const declared = lets.flatMap(declaredBy);
  const exits = exitsOf(run, owner);
  const impl = enclosing(item, ["impl_item"]);
  return {
    start: run.start,
    end: run.start + text.slice(run.start, run.end).trimEnd().length,
    valueStart: run.last.startIndex,
    codeEnd: run.last.endIndex,
    inputs: [...new Map(taken.map(({ binding }) => [binding.id, binding])).values()].map(described),
    leftBehind: declared
      .filter(({ id }) => !byBinding.get(id)?.some(({ start }) => start >= run.end))
      .map(described),
    temporaries: lets.flatMap(temporariesOf),
    exits,
    tries: triesOf(run, owner),
    tail: tailOf(run, owner, exits),
    hasValue: endsBlock && !run.last.text.endsWith(";") && !run.last.type.endsWith("_item"),
    returnType: owner.childForFieldName("return_type")?.text ?? (owner.id === item.id ? "()" : undefined),
    selfType: impl?.childForFieldName("type")?.text,
    fields: accesses.every(isField)
      ? accesses.map((node) => ({ ...rangeOf(node), name: node.lastChild?.text as string }))
      : [],
    selfTypes: run
      .all("identifier", "type_identifier")
      .filter(({ text }) => text === "Self")
      .map(rangeOf),
    conditions: attributesOf(item).match(/#\[cfg\(.*?\)\]/gs) ?? [],
    items: itemsFor(run, item),
    lifetimes: [impl, item].flatMap(
      (each) => each?.childForFieldName("type_parameters")?.text.match(/(?<=[<,]\s*)'\w+/g) ?? [],
    ),
    literals: run.all("string_literal", "raw_string_literal").map(rangeOf),
  };
}
