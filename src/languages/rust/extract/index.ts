// rust-analyzer drafts the signature. It loses lifetimes and misjudges borrows, so the compiler picks among repairs.
import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import type { Extractor } from "../../../refactor/refactorings";
import { freshName } from "../../../refactor/statement-run";
import { type Analyzer, analyzerFor } from "../analyzer";
import { checker } from "../check/checker";
import { withTree } from "../tree";
import { type Draft, draftOf, type Parameter } from "./draft";
import { describe, mayHaveDrop, typeWithDrop } from "./drops";
import { type Facts, factsOf, type Local } from "./facts";
import { candidates } from "./text";

/** A file, with the server that knows its types. */
interface Site {
  analyzer: Analyzer;
  workspace: Workspace;
  path: string;
}

/** Three ways to pass the parameters: as drafted, all that can be borrowed, and all that can be moved. */
type Passings = Record<"drafted" | "borrowed" | "moved", Parameter[]>;

const dropOf = ({ analyzer, workspace, path }: Site, { offset }: Local): Promise<string | undefined> =>
  typeWithDrop(analyzer, workspace, { path, offset });

async function refuseEarlyDrops(site: Site, facts: Facts, name: string): Promise<void> {
  const refusal = (value: string): Refusal =>
    new Refusal(
      `${value} would be dropped when ${name} returns, which is earlier; leave it out or take the rest of its block`,
    );
  for (const local of facts.leftBehind) {
    const type = !local.isMoved && (await dropOf(site, local));
    if (type) throw refusal(`${local.name} (${type})`);
  }
  for (const temporary of facts.temporaries)
    if (await mayHaveDrop(site.analyzer, site.workspace, site.path, temporary))
      throw refusal(`the borrowed ${temporary.text.split("\n")[0]}`);
}

async function receiverOf(site: Site, { inputs }: Facts, { receiver }: Draft): Promise<string | undefined> {
  const self = inputs.find(({ name }) => name === "self");
  if (!self || !receiver || receiver.startsWith("&") || self.isMoved) return receiver;
  return self.isNeededLater || (await dropOf(site, self)) ? `&${receiver}` : receiver;
}

async function passingsOf(site: Site, { inputs }: Facts, { parameters }: Draft): Promise<Passings> {
  const { drafted, borrowed, moved }: Passings = { drafted: [], borrowed: [], moved: [] };
  for (const parameter of parameters) {
    const local = inputs.find(({ name }) => name === parameter.name);
    const isChanged = Boolean(local?.isMutable) && (parameter.isMutable || parameter.borrow === "&mut ");
    const lent: Parameter = parameter.borrow
      ? parameter
      : { ...parameter, borrow: isChanged ? "&mut " : "&", isMutable: false };
    // A copy would lose changes, and a move would drop the value earlier.
    const mustLend =
      local && ((isChanged && local.isNeededLater) || (!local.isMoved && (await dropOf(site, local))));
    moved.push(mustLend && (local.isConditional || local.isNeededLater) ? lent : parameter);
    drafted.push(mustLend ? lent : parameter);
    borrowed.push(mustLend || (!local?.isMoved && !parameter.type.startsWith("&")) ? lent : parameter);
  }
  return { drafted, borrowed, moved };
}

/** The fields of `self` that the range uses, each as a parameter of its own. */
async function fieldsOf(
  { analyzer, workspace, path }: Site,
  facts: Facts,
  { receiver }: Draft,
): Promise<Parameter[]> {
  const code = workspace.text(path).slice(facts.start, facts.end);
  const fields: Parameter[] = [];
  for (const { name: field, end } of receiver ? facts.fields : []) {
    if (fields.some((each) => each.field === field)) continue;
    const { type } = await describe(analyzer, workspace, { path, offset: end - field.length });
    const name = freshName(field, code.replaceAll(`self.${field}`, ""));
    fields.push({ name, field, type, borrow: receiver?.includes("mut") ? "&mut " : "&", isMutable: false });
  }
  return fields;
}

/** The ways to try once the compiler has rejected the drafted one for `reason`. */
function repairsFor(
  reason: string,
  { inputs }: Facts,
  passings: Passings,
  fields: Parameter[],
): Parameter[][] {
  const { drafted, borrowed, moved } = passings;
  const mutably = (each: Parameter): Parameter =>
    inputs.some(({ name, isMutable }) => isMutable && name === each.name)
      ? { ...each, borrow: "&mut ", isMutable: false }
      : each;
  return [
    // Where a variable borrows one field of `self`, the others can only be lent one by one.
    fields.length > 0 && /^cannot (borrow|use) `\*?self/.test(reason) && [...fields, ...drafted],
    // rust-analyzer misses a change that is made inside a macro, such as `write!`.
    /^cannot borrow .* as mutable/.test(reason) && drafted.map(mutably),
    borrowed,
    // A value is given away only when the compiler has said that the range consumes it.
    reason.startsWith("cannot move out") && moved,
  ].filter((way) => way !== false);
}

export const extract: Extractor = async (context, path, span, name) => {
  const { workspace } = context;
  const text = workspace.text(path);
  const facts = await withTree(text, (root) => factsOf(root, text, span));
  const analyzer = await analyzerFor(context, name, path);
  const site = { analyzer, workspace, path };
  const draft = await draftOf(context, analyzer, path, facts);
  await refuseEarlyDrops(site, facts, name);
  draft.receiver = await receiverOf(site, facts, draft);
  const passings = await passingsOf(site, facts, draft);
  const fields = await fieldsOf(site, facts, draft);

  const errorsIn = (edits: TextEdit[]): Promise<Diagnostic[]> =>
    checker.check(
      { ...context, workspace: workspace.with({ files: new Map([[path, { edits }]]) }) },
      { changed: [path] },
    );
  const tried = new Set<string>();
  const ways = [passings.drafted];
  let [old, reason]: [Set<string>?, string?] = [];
  for (const parameters of ways)
    for (const edits of candidates(text, facts, draft, name, parameters)) {
      if (tried.size === tried.add(JSON.stringify(edits)).size) continue;
      const errors = await errorsIn(edits);
      if (errors.length) old ??= new Set((await errorsIn([])).map(({ message }) => message));
      const added = errors.find(({ message }) => !old?.has(message));
      if (!added) return { files: new Map([[path, { edits }]]) };
      if (reason !== undefined) continue;
      reason = added.message.split("\n")[0] as string;
      ways.push(...repairsFor(reason, facts, passings, fields));
    }
  throw new Refusal(
    `no signature was found with which the range compiles as a function (${reason}); change the range`,
  );
};
