// In `T{k: 1}`, only T tells whether k is a field's name or a variable.
import { declarationOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";

/** Ends a cycle of names, which only code that does not compile has. */
const MAX_STEPS = 20;

const isKey = (element: Syntax): boolean =>
  element.is("literal_element") &&
  element.standsIn("keyed_element") &&
  element.parent?.children[0] === element;

/** As far as this package spells it out. */
function underlying(type: Syntax | undefined, steps: number = MAX_STEPS): Syntax | undefined {
  let next: Syntax | undefined;
  if (type?.is("type_identifier")) next = declarationOf(type)?.parent?.get("type");
  else if (type?.is("generic_type")) next = type.get("type");
  else if (type?.is("pointer_type")) next = type.children.at(-1);
  return next && steps ? underlying(next, steps - 1) : type;
}

/** A literal inside another may leave its type out. */
function typeOf(braces: Syntax): Syntax | undefined {
  const holder = braces.parent as Syntax;
  if (holder.is("composite_literal")) return underlying(holder.get("type"));
  const outer = typeOf(holder.closest("literal_value") as Syntax);
  return underlying(outer?.get(outer.is("map_type") ? (isKey(holder) ? "key" : "value") : "element"));
}

export function isFieldKey(name: Syntax): boolean {
  const key = name.parent as Syntax;
  if (!isKey(key)) return false;
  const type = typeOf(key.parent?.parent as Syntax);
  if (type?.is("map_type slice_type array_type implicit_length_array_type")) return false;
  // Another package's struct can only be given its exported fields.
  return type?.is("struct_type") || /^\p{Lu}/u.test(name.text);
}
