// The places in a file that spell a name, and what the syntax alone says of each.

import { applyEdits } from "../../../base/edits";
import { holds, type Range } from "../../../base/lines";
import { type Place, wordOffsets } from "../../../base/places";
import { lineStart } from "../../../syntax/indentation";
import { rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { field } from "../../../syntax/rules";
import { conditionsAt, regionsIn } from "../check/conditions";
import { endOfAttributes, endOfGroup, lex } from "../lexical";
import { bindingOf } from "../locals";
import { holderOf, isDeclared, nodesAt, withTree } from "../tree";

const BINDING = /pattern$|^(let_\w+|parameter|closure_parameters|for_expression)$/;
const CONDITION = /#\s*!?\s*\[\s*cfg\s*\(/g;
const SERDE_PATH = /\b(default|\w*with|skip_serializing_if|getter|from|try_from|into|remote)\s*=\s*"[\w:]*$/;
const MACRO_CALL = /\b(?!macro_rules\b)(?:\w+::)*\w+!(?=\s*([({[]))/g;

/** One place that spells the old name. */
export interface Mention extends Place {
  kind: "code" | "format" | "link" | "path" | "text";
  /** For a declaration, its kind with the type or trait that has it. Its versions under other `cfg`s have the same. */
  role?: string;
  owner?: string;
  isInTrait: boolean;
  /** The modules and functions around it. */
  nesting: string;
  /** The function, for the declaration of a local. */
  scope?: Range;
  /** Where the local variable is declared that it can only mean. */
  binder?: number;
  isShorthand: boolean;
  isConditional: boolean;
}

function kindOf(text: string, offset: number, node: Node | undefined): Mention["kind"] {
  const before = text.slice(lineStart(text, offset), offset);
  if (node?.type.endsWith("identifier")) return "code";
  if (/comment/.test(node?.type ?? ""))
    return /\[`[\w:@]*$|\]\([\w:]*$|\]: [\w:]*$|\[[\w:]*$/.test(before) ? "link" : "text";
  if (SERDE_PATH.test(before)) return "path";
  return /(?<!\{)\{$/.test(before) ? "format" : "text";
}

function asVariable(node: Node | undefined): Pick<Mention, "binder" | "isShorthand"> {
  const parent = node?.parent?.type ?? "";
  const isShorthand = node?.type === "shorthand_field_identifier" || parent === "shorthand_field_initializer";
  const isVariable =
    node?.type === "identifier" && !isShorthand && !/^(token_|scoped_|macro_invocation)/.test(parent);
  return { isShorthand, binder: isVariable ? bindingOf(node)?.startIndex : undefined };
}

/** The grammar leaves a macro's arguments as tokens. Most parse as those of a call, or as an array or a block. */
function readAsCode(text: string, tokens: Mention[]): Promise<void> {
  const masked = text.replace(MACRO_CALL, (call, bracket) =>
    bracket === "(" ? call.replace("!", "_") : " ".repeat(call.length),
  );
  return withTree(masked, (root) => {
    for (const mention of tokens) {
      const nodes = nodesAt(root, mention.offset);
      const statement = nodes.find(({ parent }) => /^(block|source_file)$/.test(parent?.type ?? ""));
      if (statement && !statement.hasError) Object.assign(mention, asVariable(nodes[0]));
    }
  });
}

export async function mentionsIn(path: string, text: string, name: string): Promise<Mention[]> {
  const tokens: Mention[] = [];
  const regions = regionsIn(lex(text));
  const nameOf = (node: Node | undefined): string | undefined =>
    (field(node, "trait") ?? field(node, "type") ?? field(node, "name"))?.text
      .replace(/<.*/s, "")
      .replace(/.*::/, "");
  const mentions = await withTree(text, (root) =>
    wordOffsets(text, name).map((offset) => {
      const nodes = nodesAt(root, offset);
      const [node, parent] = nodes;
      const owner = isDeclared(nodes) ? (nameOf(holderOf(nodes)) ?? "") : undefined;
      const around = nodes.slice(2).filter(({ type }) => /^(mod|function)_item$/.test(type));
      const local = BINDING.test(parent?.type ?? "")
        ? around.find(({ type }) => type === "function_item")
        : undefined;
      const mention = {
        path,
        offset,
        kind: kindOf(text, offset, node),
        owner,
        isInTrait: holderOf(nodes)?.type === "trait_item",
        role: owner === undefined ? undefined : `${parent?.type.replace("_signature", "")} ${owner}`,
        nesting: around.map((each) => field(each, "name")?.text).join(),
        scope: local && rangeOf(local),
        ...asVariable(node),
        isConditional: conditionsAt(regions, offset).length > 0,
      };
      if (parent?.type === "token_tree") tokens.push(mention);
      return mention;
    }),
  );
  if (tokens.length) await readAsCode(text, tokens);
  return mentions;
}

/** The text without the `cfg` attributes over these places. */
export function unconditional(text: string, offsets: number[]): string {
  const lexed = lex(text);
  const regions = regionsIn(lexed).filter((region) => offsets.some((offset) => holds(region, offset)));
  const edits = [...lexed.bare.matchAll(CONDITION)].flatMap(({ index: start }) => {
    const end = endOfGroup(lexed.bare, start);
    const isOver = regions.some(
      (region) =>
        region.start === start || (region.start < start && start < endOfAttributes(lexed.bare, region.start)),
    );
    return isOver ? { start, end, text: text.slice(start, end).replace(/[^\r\n]/g, " ") } : [];
  });
  return applyEdits(text, edits);
}
