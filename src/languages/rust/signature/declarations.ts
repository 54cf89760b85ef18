// Reads and writes Rust's parameter lists.

import type { Range } from "../../../base/lines";
import { listOf } from "../../../refactor/signature/lists";
import type { Declaration, Entry, Parameter, Shape, Written } from "../../../refactor/signature/rules";
import type { Syntax } from "../../../syntax/tree";

/** The first of the attributes that stand before a node, or the node. */
export function withAttributes(node: Syntax): Syntax {
  const before = node.sibling(-1);
  return before?.is("attribute_item") ? withAttributes(before) : node;
}

export const attributesOn = (node: Syntax): string =>
  node.source.text.slice(withAttributes(node).start, node.start);

/** The items of a list, each with the range that takes in its attributes. */
export const itemsOf = (list: Syntax): (Range & { value: Syntax })[] =>
  list.parts
    .filter((part) => (part.isNamed || part.is("_")) && !part.is("attribute_item") && !part.impliedName)
    .map((value) => ({ start: withAttributes(value).start, end: value.end, value }));

function parameterOf({ start, end, value }: Range & { value: Syntax }): Parameter {
  // Only in a given list does a name stand alone, which the grammar takes for a type.
  const pattern = value.is("self_parameter")
    ? value.children.at(-1)
    : (value.parts.find(({ field }) => field === "pattern") ?? value);
  const { text, start: nameStart } = pattern as Syntax;
  return {
    start,
    end,
    kind: "plain",
    modifiers: value.source.text.slice(start, nameStart),
    name: text,
    pattern,
    type: value.is("parameter") ? value.get("type") : undefined,
    isOptional: false,
    byPosition: true,
    byName: false,
  };
}

export function declarationsAt(name: Syntax): Declaration[] {
  if (!name.standsIn("function_item.name function_signature_item.name")) return [];
  const node = name.parent as Syntax;
  const list = node.get("parameters") as Syntax;
  const parameters = itemsOf(list).map(parameterOf);
  const items = [...parameters];
  const receiver = parameters[0]?.name === "self" ? parameters.shift() : undefined;
  return [{ name, node, list: listOf(list, items), receiver, parameters, body: node.get("body") }];
}

export function faultIn(parameters: Shape[]): string | undefined {
  const untyped = parameters.find(({ type }) => !type);
  return untyped && `${untyped.name} is new, so it needs a type`;
}

export function spell(parameters: Written[], { body }: Declaration): Entry[] {
  return parameters.map(({ modifiers, name, type, origin, kept }) => {
    // Only a function with a body may make a parameter mutable.
    const head = body ? modifiers : modifiers.replace(/(?<!&.*)\bmut\s+$/, "");
    return { text: kept ?? `${head}${name}${type ? `: ${type}` : ""}`, origin };
  });
}
