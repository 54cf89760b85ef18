// A file's signatures and its calls of members, and whether one fits the other, as far as syntax shows.
import type { Node } from "../../languages/language";
import { ancestorsOf, codeIn } from "../../syntax/nodes";
import { withParser } from "../../syntax/parser";

interface Parameter {
  name: string;
  isRequired: boolean;
  byPosition: boolean;
  byName: boolean;
}

export interface Signature {
  name: string;
  /** With the functions and classes around it. */
  qualifiedName: string;
  /** Without `self` or `cls`. */
  parameters: Parameter[];
  takesMorePositions: boolean;
  takesMoreNames: boolean;
}

/** `x.name(…)`. */
export interface Call {
  name: string;
  /** Of the name. */
  offset: number;
  positions: number;
  names: string[];
  /** It has `*` or `**`, which may fill any parameter. */
  isOpen: boolean;
}

const nameOf = (node: Node): string => node.childForFieldName("name")?.text ?? "";

function signatureOf(definition: Node): Signature {
  const scopes = ancestorsOf(definition)
    .filter(({ type }) => /^(function|class)_definition$/.test(type))
    .reverse();
  const list = codeIn(definition.childForFieldName("parameters"));
  const slash = list.findIndex(({ text }) => text === "/");
  const star = list.findIndex(({ text }) => /^\*(?!\*)/.test(text));
  const parameters = list.flatMap(({ type, text, firstNamedChild }, i) =>
    /^[*/]/.test(text)
      ? []
      : {
          name: firstNamedChild?.text ?? text,
          isRequired: !type.endsWith("default_parameter"),
          byPosition: star < 0 || i < star,
          byName: i > slash,
        },
  );
  const decorators = definition.parent?.type === "decorated_definition" ? codeIn(definition.parent) : [];
  const isBound =
    scopes.at(-1)?.type === "class_definition" &&
    !decorators.some(({ text }) => /^@staticmethod\b/.test(text));
  return {
    name: nameOf(definition),
    qualifiedName: [...scopes, definition].map(nameOf).join("."),
    parameters: parameters.slice(isBound && parameters[0]?.byPosition ? 1 : 0),
    takesMorePositions: star >= 0 && list[star]?.text !== "*",
    takesMoreNames: list.some(({ text }) => text.startsWith("**")),
  };
}

function callOf(call: Node): Call[] {
  const member = call.childForFieldName("function")?.childForFieldName("attribute");
  if (!member) return [];
  const list = call.childForFieldName("arguments") as Node;
  const given = list.type === "argument_list" ? codeIn(list) : [list];
  const names = given.filter(({ type }) => type === "keyword_argument").map(nameOf);
  const spread = given.filter(({ type }) => type.endsWith("_splat")).length;
  const positions = given.length - names.length - spread;
  return [{ name: member.text, offset: member.startIndex, positions, names, isOpen: spread > 0 }];
}

export function signaturesIn(text: string): Promise<Signature[]> {
  return withParser("python", (parse) =>
    parse(text).descendantsOfType("function_definition").map(signatureOf),
  );
}

export function callsIn(text: string): Promise<Call[]> {
  return withParser("python", (parse) => parse(text).descendantsOfType("call").flatMap(callOf));
}

export function fits({ positions, names, isOpen }: Call, signature: Signature): boolean {
  const filled = signature.parameters.filter(({ byPosition }) => byPosition).slice(0, positions);
  const named = (name: string): Parameter | undefined =>
    signature.parameters.find((each) => each.byName && each.name === name);
  const given = [...filled, ...names.flatMap((name) => named(name) ?? [])];
  return (
    (filled.length === positions || signature.takesMorePositions) &&
    (names.every(named) || signature.takesMoreNames) &&
    new Set(given).size === given.length &&
    (isOpen || signature.parameters.every((each) => !each.isRequired || given.includes(each)))
  );
}
