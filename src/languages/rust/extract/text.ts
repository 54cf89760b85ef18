// Writes the new Rust function, and the call that takes the place of the range.
import { editedRange, type TextEdit } from "../../../base/edits";
import { indentAt } from "../../../syntax/indentation";
import { postfixAfter } from "../locals";
import type { Draft, Parameter } from "./draft";
import type { Facts } from "./facts";
import { type Flow, flowOf } from "./flow";
import { signaturesOf } from "./signature";

/** Each use of what has become a reference reads through it. */
function dereferences(text: string, { inputs, fields }: Facts, parameters: Parameter[]): TextEdit[] {
  const through = (name: string, end: number): string => {
    const next = postfixAfter(text, end);
    return next === "." || next === "[" ? name : next ? `(*${name})` : `*${name}`;
  };
  const edits: TextEdit[] = [];
  for (const { name, uses } of inputs) {
    if (!parameters.some((each) => each.name === name && each.borrow)) continue;
    for (const { start, end, isShorthand, isInFormat } of uses)
      if (!isInFormat)
        edits.push({ start, end, text: isShorthand ? `${name}: *${name}` : through(name, end) });
  }
  for (const { name: field, start, end } of fields) {
    const name = parameters.find((each) => each.field === field)?.name;
    if (name) edits.push({ start, end, text: through(name, end) });
  }
  return edits;
}

function reindentation(text: string, facts: Facts, indent: string): TextEdit[] {
  const margin = indentAt(text, facts.start);
  return [...text.slice(facts.start, facts.end).matchAll(new RegExp(`(?<=\n)${margin}(?![\r\n])`, "g"))]
    .map(({ index }) => facts.start + index)
    .filter((start) => !facts.literals.some((literal) => literal.start < start && start < literal.end))
    .map((start) => ({ start, end: start + margin.length, text: indent }));
}

function bodyOf(text: string, facts: Facts, draft: Draft, flow: Flow, parameters: Parameter[]): string {
  const { indent, unit } = draft.home;
  const inner = indent + unit;
  const edits = [
    ...flow.edits,
    ...dereferences(text, facts, parameters),
    ...reindentation(text, facts, inner),
  ];
  const self = draft.receiver ? undefined : facts.selfType?.replace(/<.*/s, "");
  if (self) edits.push(...facts.selfTypes.map((range) => ({ ...range, text: self })));
  const semicolon = { start: facts.codeEnd, end: facts.codeEnd, text: ";" };
  let ending = "";
  if (flow.finish && facts.hasValue && !/^(\(\)|!)$/.test(draft.outputType)) {
    edits.unshift({ start: facts.valueStart, end: facts.valueStart, text: "let value = " });
    edits.push(semicolon);
    ending = flow.finish("value");
  } else if (flow.finish) {
    if (facts.hasValue && text[facts.codeEnd - 1] !== "}") edits.push(semicolon);
    ending = flow.finish(draft.outputs?.replace(/\bmut /g, "") ?? "()");
  }
  const lines = [...facts.items, editedRange(text, facts, edits), ...(ending ? [ending] : [])];
  return `{\n${lines.map((line) => `${inner}${line}\n`).join("")}${indent}}`;
}

/** The ways to write the change with these parameters, the plainest first. */
export function* candidates(
  text: string,
  facts: Facts,
  draft: Draft,
  name: string,
  parameters: Parameter[],
): Generator<TextEdit[]> {
  const { offset, before, after, indent } = draft.home;
  const given = parameters.map((each) => each.borrow + (each.field ? `self.${each.field}` : each.name));
  const isSplit = parameters.some(({ field }) => field);
  const owner = isSplit ? "Self::" : draft.receiver ? "self." : "";
  const invocation = `${owner}${name}(${given.join(", ")})${draft.modifiers.includes("async") ? ".await" : ""}`;
  const attributes = facts.conditions.map((each) => `${each}\n${indent}`).join("");
  const head = `${before}${indent}${attributes}${draft.modifiers}fn ${name}`;
  const signed = isSplit ? { ...draft, receiver: undefined } : draft;
  for (const library of ["core", "std"]) {
    const flow = flowOf(text, facts, draft, library);
    const call = flow.call(invocation).replaceAll("\n", `\n${indentAt(text, facts.start)}`);
    const body = bodyOf(text, facts, draft, flow, parameters);
    for (const signature of signaturesOf(facts, signed, parameters, flow.type))
      yield [
        { start: facts.start, end: facts.end, text: call },
        { start: offset, end: offset, text: `${head}${signature} ${body}${after}` },
      ];
  }
}
