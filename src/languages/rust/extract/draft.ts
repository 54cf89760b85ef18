// What rust-analyzer makes of the range: where the function goes, what it takes and what it gives.

import type { Context } from "../../../base/context";
import { applyEdits, mapOffset, sortedEdits, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { ancestorsOf, codeIn, enclosing } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import type { Analyzer } from "../analyzer";
import { withTree } from "../tree";
import type { Facts } from "./facts";

export interface Parameter {
  name: string;
  /** Of the variable itself. */
  type: string;
  borrow: "" | "&" | "&mut ";
  isMutable: boolean;
  /** It stands for this field of `self`. */
  field?: string;
}

export interface Draft {
  /** Such as `async `. */
  modifiers: string;
  receiver?: string;
  parameters: Parameter[];
  generics: string[];
  where: string;
  /** The pattern that takes the variables that it declares. */
  outputs?: string;
  outputType: string;
  /** The function goes at `offset` of the original text, between these. */
  home: { offset: number; before: string; after: string; indent: string; unit: string };
  /** The lifetimes of the `impl` that it is in. */
  inherited: string[];
}

/** Its own control flow is often wrong, so it is shown the range without any. */
function withoutExits({ start, exits, tries, returnType = "_" }: Facts): TextEdit[] {
  const type = /\bimpl\b/.test(returnType) ? "_" : returnType;
  return sortedEdits([
    // It does not offer to extract a lone name.
    { start, end: start, text: "let _ = (); " },
    ...tries.map((range) => ({ ...range, text: ".unwrap()" })),
    ...exits.flatMap(({ start, end, value }) =>
      value
        ? [
            { start, end: value.start, text: `({ let _: ${type} = ` },
            { start: end, end, text: "; loop {} })" },
          ]
        : [{ start, end, text: "(loop {})" }],
    ),
  ]);
}

function homeOf(made: Node, call: Node, extracted: string, original: string): Draft["home"] {
  const impl = enclosing(made, ["impl_item"]);
  const isNewImpl = impl && codeIn(impl.childForFieldName("body")).length === 1;
  const outer = isNewImpl ? impl : made;
  // The text on the side of the new item away from the call is as it was.
  const offset = (
    made.startIndex < call.startIndex
      ? extracted.slice(0, outer.startIndex)
      : original.slice(0, original.length - extracted.slice(outer.endIndex).trimStart().length)
  ).trimEnd().length;
  const depth = ancestorsOf(made).filter(({ type }) => /^(declaration_list|block)$/.test(type)).length;
  const unit = /^\t/m.test(original) ? "\t" : "    ";
  const [indent, margin] = [unit.repeat(depth), unit.repeat(Math.max(depth - 1, 0))];
  if (!isNewImpl) return { offset, indent, unit, before: "\n\n", after: "" };
  const head = extracted.slice(impl.startIndex, made.startIndex).trim();
  return { offset, indent, unit, before: `\n\n${margin}${head}\n`, after: `\n${margin}}` };
}

function parameterOf(parameter: Node, argument: Node | undefined): Parameter {
  const borrow = (/^&(mut )?/.exec(argument?.text ?? "")?.[0] ?? "") as Parameter["borrow"];
  return {
    name: parameter.childForFieldName("pattern")?.text as string,
    type: (parameter.childForFieldName("type") as Node).text.slice(borrow.length),
    borrow,
    isMutable: parameter.text.startsWith("mut "),
  };
}

export async function draftOf(
  { workspace }: Context,
  analyzer: Analyzer,
  path: string,
  facts: Facts,
): Promise<Draft> {
  const original = workspace.text(path);
  const edits = withoutExits(facts);
  const scratch = workspace.with({ files: new Map([[path, { edits }]]) });
  const shown = applyEdits(original, edits);
  const range = { start: facts.start, end: mapOffset(facts.codeEnd, edits).offset };
  const extracted = await analyzer.textAfter(scratch, {
    path,
    range,
    kind: "refactor.extract",
    title: /^Extract into function/,
  });
  const known = new Set(shown.match(/\bfun_name\d*/g));
  return withTree(extracted ?? "", (root) => {
    const [call, made] = ["call_expression", "function_item"].map((type) =>
      root.descendantsOfType(type).find((node) => {
        const name = node.childForFieldName(type === "function_item" ? "name" : "function")?.text ?? "";
        return /^(self\.)?fun_name\d*$/.test(name) && !known.has(name.replace("self.", ""));
      }),
    );
    if (!call || !made)
      throw new Refusal("rust-analyzer cannot extract the range; check that some target compiles it");
    const site = call.parent?.type === "await_expression" ? call.parent : call;
    if (/^(if|match) /.test(extracted?.slice(facts.start) ?? "") || site.parent?.type === "try_expression")
      throw new Refusal("a macro in the range leaves the function or the loop; leave it out");
    const all = codeIn(made.childForFieldName("parameters"));
    const given = codeIn(call.childForFieldName("arguments"));
    const parameters = all
      .filter(({ type }) => type === "parameter")
      .map((parameter, i) => parameterOf(parameter, given[i]));
    const binding =
      site.parent?.type === "let_declaration" && site.parent.startIndex >= facts.start
        ? site.parent
        : undefined;
    const part = (type: string): string | undefined => codeIn(made).find((each) => each.type === type)?.text;
    return {
      modifiers: part("function_modifiers")?.concat(" ") ?? "",
      receiver: all.find(({ type }) => type === "self_parameter")?.text,
      parameters,
      generics: codeIn(made.childForFieldName("type_parameters")).map(({ text }) => text),
      where: part("where_clause")?.replace(/^/, " ") ?? "",
      outputs: binding?.text.slice("let ".length, binding.text.indexOf("=")).trim(),
      outputType: made.childForFieldName("return_type")?.text ?? "()",
      home: homeOf(made, call, extracted as string, original),
      inherited:
        enclosing(made, ["impl_item"])?.childForFieldName("type_parameters")?.text.match(/'\w+/g) ?? [],
    };
  });
}
