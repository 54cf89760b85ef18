// rust-analyzer drafts the signature. It loses lifetimes and misjudges borrows, so the compiler picks among repairs.
import { applyEdits, type TextEdit } from "../../base/edits";
import { Refusal } from "../../base/errors";
import { analyzerFor } from "../../toolchains/rust/analyzer";
import { checker } from "../../toolchains/rust/checker";
import { postfixAfter } from "../../toolchains/rust/scopes";
import { withTree } from "../../toolchains/rust/tree";
import type { Diagnostic } from "../../toolchains/toolchain";
import { freshName } from "../statement-run";
import type { Extractor } from "./extractor";
import { type Draft, draftOf, type Parameter } from "./rust-draft";
import { describe, mayHaveDrop, typeWithDrop } from "./rust-drops";
import { type Facts, factsOf } from "./rust-facts";
import { type Flow, flowOf } from "./rust-flow";
import { signaturesOf } from "./rust-signature";

function bodyOf(
  text: string,
  facts: Facts,
  draft: Draft,
  flow: Flow,
  parameters: Parameter[],
  margin: string,
): string {
  const { indent } = draft.home;
  const inner = indent + (/^\t/m.test(text) ? "\t" : "    ");
  const edits = [...flow.edits];
  for (const { name, uses } of facts.inputs) {
    if (!parameters.some((each) => each.name === name && each.borrow)) continue;
    for (const { start, end, isShorthand, isInFormat } of uses) {
      const next = postfixAfter(text, end);
      if (isInFormat || next === "." || next === "[") continue;
      edits.push({ start, end, text: isShorthand ? `${name}: *${name}` : next ? `(*${name})` : `*${name}` });
    }
  }
  for (const { name: field, start, end } of facts.fields) {
    const name = parameters.find((each) => each.field === field)?.name;
    const next = postfixAfter(text, end);
    if (name)
      edits.push({
        start,
        end,
        text: next === "." || next === "[" ? name : next ? `(*${name})` : `*${name}`,
      });
  }
  for (const { index } of text
    .slice(facts.start, facts.end)
    .matchAll(new RegExp(`(?<=\n)${margin}(?![\r\n])`, "g"))) {
    const start = facts.start + index;
    if (!facts.literals.some((literal) => literal.start < start && start < literal.end))
      edits.push({ start, end: start + margin.length, text: inner });
  }
  const self = draft.receiver ? undefined : facts.selfType?.replace(/<.*/s, "");
  if (self) edits.push(...facts.selfTypes.map((range) => ({ ...range, text: self })));
  let ending = "";
  if (flow.finish && facts.hasValue && !/^(\(\)|!)$/.test(draft.outputType)) {
    edits.unshift({ start: facts.valueStart, end: facts.valueStart, text: `let value = ` });
    edits.push({ start: facts.codeEnd, end: facts.codeEnd, text: ";" });
    ending = flow.finish("value");
  } else if (flow.finish) {
    if (facts.hasValue && text[facts.codeEnd - 1] !== "}")
      edits.push({ start: facts.codeEnd, end: facts.codeEnd, text: ";" });
    ending = flow.finish(draft.outputs?.replace(/\bmut /g, "") ?? "()");
  }
  const statements = applyEdits(text.slice(0, facts.end), edits).slice(facts.start);
  return `{\n${inner}${[...facts.items, statements].join(`\n${inner}`)}${ending && `\n${inner}${ending}`}\n${indent}}`;
}

/** The ways to write the change, the plainest first. */
function* candidates(
  text: string,
  facts: Facts,
  draft: Draft,
  name: string,
  ways: Iterable<Parameter[]>,
): Generator<TextEdit[]> {
  const margin = text.slice(text.lastIndexOf("\n", facts.start) + 1, facts.start);
  const { offset, before, after, indent } = draft.home;
  for (const parameters of ways) {
    for (const flow of ["core", "std"].map((library) => flowOf(text, facts, draft, library))) {
      const given = parameters
        .map((each) => each.borrow + (each.field ? `self.${each.field}` : each.name))
        .join(", ");
      const isSplit = parameters.some(({ field }) => field);
      const invocation = `${isSplit ? "Self::" : draft.receiver ? "self." : ""}${name}(${given})${draft.modifiers.includes("async") ? ".await" : ""}`;
      const body = bodyOf(text, facts, draft, flow, parameters, margin);
      for (const signature of signaturesOf(
        facts,
        isSplit ? { ...draft, receiver: undefined } : draft,
        parameters,
        flow.type,
      )) {
        const attributes = facts.conditions.map((each) => `${each}\n${indent}`).join("");
        const declaration = `${attributes}${draft.modifiers}fn ${name}${signature} ${body}`;
        yield [
          { start: facts.start, end: facts.end, text: flow.call(invocation).replaceAll("\n", `\n${margin}`) },
          { start: offset, end: offset, text: before + indent + declaration + after },
        ];
      }
    }
  }
}

export const extract: Extractor = async (context, path, span, name) => {
  const { workspace } = context;
  const text = workspace.text(path);
  const facts = await withTree(text, (root) => factsOf(root, text, span));
  const analyzer = await analyzerFor(context, name, path);
  const draft = await draftOf(context, analyzer, path, facts);
  const dropOf = (offset: number): Promise<string | undefined> =>
    typeWithDrop(analyzer, workspace, { path, offset });
  for (const local of facts.leftBehind) {
    const type = !local.isMoved && (await dropOf(local.offset));
    if (type)
      throw new Refusal(
        `${local.name} (${type}) would be dropped when ${name} returns, which is earlier; leave it out or take the rest of its block`,
      );
  }
  for (const temporary of facts.temporaries)
    if (await mayHaveDrop(analyzer, workspace, path, temporary))
      throw new Refusal(
        `the borrowed ${temporary.text.split("\n")[0]} would be dropped when ${name} returns, which is earlier; leave it out or take the rest of its block`,
      );

  // A copy would lose changes, and a move would drop the value earlier.
  const self = facts.inputs.find((each) => each.name === "self");
  if (self && draft.receiver && !draft.receiver.startsWith("&") && !self.isMoved)
    if (self.isNeededLater || (await dropOf(self.offset))) draft.receiver = `&${draft.receiver}`;
  const [drafted, borrowed, moved]: [Parameter[], Parameter[], Parameter[]] = [[], [], []];
  for (const parameter of draft.parameters) {
    const local = facts.inputs.find((each) => each.name === parameter.name);
    const isChanged = Boolean(local?.isMutable) && (parameter.isMutable || parameter.borrow === "&mut ");
    const lent: Parameter = parameter.borrow
      ? parameter
      : { ...parameter, borrow: isChanged ? "&mut " : "&", isMutable: false };
    const mustLend =
      local && ((isChanged && local.isNeededLater) || (!local.isMoved && (await dropOf(local.offset))));
    moved.push(mustLend && (local.isConditional || local.isNeededLater) ? lent : parameter);
    drafted.push(mustLend ? lent : parameter);
    borrowed.push(mustLend || (!local?.isMoved && !parameter.type.startsWith("&")) ? lent : parameter);
  }

  const fields: Parameter[] = [];
  for (const { name: field, end } of draft.receiver ? facts.fields : []) {
    if (fields.some((each) => each.field === field)) continue;
    const { type } = await describe(analyzer, workspace, { path, offset: end - field.length });
    const others = text.slice(facts.start, facts.end).replaceAll(`self.${field}`, "");
    const borrow = draft.receiver?.includes("mut") ? "&mut " : "&";
    fields.push({ name: freshName(field, others), field, type, borrow, isMutable: false });
  }

  const errorsIn = (edits: TextEdit[]): Promise<Diagnostic[]> =>
    checker.check(
      { ...context, workspace: workspace.with({ files: new Map([[path, { edits }]]) }) },
      { changed: [path] },
    );
  const tried = new Set<string>();
  let [old, reason]: [Set<string>?, string?] = [];
  // A value is given away only when the compiler has said that the range consumes it.
  function* ways(): Generator<Parameter[]> {
    yield drafted;
    // Where a variable borrows one field of `self`, the others can only be lent one by one.
    if (fields.length && /^cannot (borrow|use) `\*?self/.test(reason ?? "")) yield [...fields, ...drafted];
    // rust-analyzer misses a change that is made inside a macro, such as `write!`.
    if (/^cannot borrow .* as mutable/.test(reason ?? ""))
      yield drafted.map((each) =>
        facts.inputs.some(({ name, isMutable }) => isMutable && name === each.name)
          ? { ...each, borrow: "&mut ", isMutable: false }
          : each,
      );
    yield borrowed;
    if (/^cannot move out/.test(reason ?? "")) yield moved;
  }
  for (const edits of candidates(text, facts, draft, name, ways())) {
    if (tried.size === tried.add(JSON.stringify(edits)).size) continue;
    const errors = await errorsIn(edits);
    if (errors.length) old ??= new Set((await errorsIn([])).map(({ message }) => message));
    const added = errors.find(({ message }) => !old?.has(message));
    if (!added) return { files: new Map([[path, { edits }]]) };
    reason ??= added.message.split("\n")[0];
  }
  throw new Refusal(
    `no signature was found with which the range compiles as a function (${reason}); change the range`,
  );
};
