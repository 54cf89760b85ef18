// Reads and writes the parameter lists of TypeScript and JavaScript.

import { Failure } from "../../../base/errors";
import { say } from "../../../base/message";
import { listOf } from "../../../refactor/signature/lists";
import type { Declaration, Entry, Parameter, Written } from "../../../refactor/signature/rules";
import type { Syntax } from "../../../syntax/tree";
import { JAVASCRIPT } from "../file-names";

const NAMED = `function_declaration.name generator_function_declaration.name function_signature.name
  function_expression.name generator_function.name method_definition.name method_signature.name
  abstract_method_signature.name`;
/** The places that give a value or a type a name. */
export const HOLDERS = `variable_declarator.name public_field_definition.name field_definition.property
  property_signature.name pair.key assignment_expression.left`;
export const TYPE_NAMES = "type_alias_declaration.name interface_declaration.name";
export const WRAPPERS = "parenthesized_expression non_null_expression as_expression satisfies_expression";

/** The `a.b` or `a["b"]` of which `name` is the `b`, or else `name`. */
export function accessOf(name: Syntax): Syntax {
  const key = name.through("string");
  return key.standsIn("member_expression.property subscript_expression.index") ? (key.parent as Syntax) : key;
}

function functionsIn(node: Syntax | undefined): Syntax[] {
  if (node?.is("arrow_function function_expression generator_function function_type")) return [node];
  if (node?.is(WRAPPERS)) return functionsIn(node.children[0]);
  return node?.is("type_annotation union_type parenthesized_type") ? node.children.flatMap(functionsIn) : [];
}

function signaturesIn(type: Syntax | undefined): Syntax[] {
  if (type?.is("function_type call_signature")) return [type];
  return type?.is("interface_body object_type intersection_type parenthesized_type")
    ? type.children.flatMap(signaturesIn)
    : [];
}

function parameterOf(node: Syntax): Parameter {
  const whole = node.get("pattern left") ?? node;
  const isRest = whole.is("rest_pattern");
  const pattern = isRest ? (whole.children[0] as Syntax) : whole;
  const fallback = whole === node ? undefined : node.get("value right");
  return {
    start: node.start,
    end: node.end,
    kind: isRest ? "rest" : "plain",
    modifiers: node.source.text.slice(node.start, whole.start),
    name: pattern.text,
    pattern,
    type: node.get("type")?.children[0],
    fallback,
    isOptional: isRest || fallback !== undefined || node.is("optional_parameter"),
    byPosition: true,
    byName: false,
  };
}

function declarationOf(name: Syntax, node: Syntax): Declaration {
  const only = node.get("parameter");
  const list = only ? { ...listOf(only, [only]), isBare: true } : listOf(node.get("parameters") as Syntax);
  const parameters = (list.items as Syntax[]).map(parameterOf);
  const receiver = parameters[0]?.name === "this" ? parameters.shift() : undefined;
  return { name, node, list, receiver, parameters, body: node.get("body") };
}

export function declarationsAt(name: Syntax): Declaration[] {
  const whole = accessOf(name);
  const holder = whole.parent as Syntax;
  if (whole.standsIn(NAMED))
    return holder.tokens.some((token) => /^[gs]et$/.test(token)) ? [] : [declarationOf(name, holder)];
  if (whole.standsIn(TYPE_NAMES))
    return signaturesIn(holder.get("value body")).map((node) => declarationOf(name, node));
  const parts = whole.standsIn(HOLDERS) ? [holder.get("value right"), holder.get("type")] : [];
  return parts.flatMap(functionsIn).map((node) => declarationOf(name, node));
}

export function constructorsOf(name: Syntax): Syntax[] {
  const owner = name.parent?.get("value") ?? name.parent;
  const members = name.field === "name" ? (owner?.get("body")?.children ?? []) : [];
  return members.flatMap((member) => member.get("name") ?? []).filter(({ text }) => text === "constructor");
}

/** A signature has no defaults, so it needs the type that one implies. */
function typeOfDefault({ name, fallback = "" }: Written, { node }: Declaration): string {
  if (/^(true|false)$/.test(fallback)) return "boolean";
  if (/^-?[\d.][\d._]*$/.test(fallback)) return "number";
  if (/^["'`]/.test(fallback)) return "string";
  throw new Failure(say`${name} needs a type for the signature at ${node.where}; write it in the list`);
}

export function spell(parameters: Written[], declaration: Declaration): Entry[] {
  const { node, body, name: own } = declaration;
  const isTyped = !JAVASCRIPT.test(node.source.path);
  const lastRequired = parameters.findLastIndex(({ isOptional }) => !isOptional);
  return parameters.map((parameter, i) => {
    const { kind, name, origin, kept, isOptional } = parameter;
    const fallback = body ? parameter.fallback : undefined;
    const isMarked = isTyped && isOptional && kind === "plain" && !fallback;
    // A `?` cannot stand before a parameter that is required.
    const isEarly = isMarked && i < lastRequired;
    if (kept && !isEarly) return { text: kept, origin };
    let type =
      parameter.type ?? (isMarked && parameter.fallback ? typeOfDefault(parameter, declaration) : undefined);
    if (type && isEarly && !/\bundefined$/.test(type))
      type = `${type.includes("=>") ? `(${type})` : type} | undefined`;
    const modifiers =
      body && (own.text === "constructor" || parameter.modifiers.startsWith("@")) ? parameter.modifiers : "";
    const head = `${modifiers}${kind === "rest" ? "..." : ""}${name}${isMarked && !isEarly ? "?" : ""}`;
    return {
      text: `${head}${type && isTyped ? `: ${type}` : ""}${fallback ? ` = ${fallback}` : ""}`,
      origin,
    };
  });
}
