// A file's signatures and its calls of members, and whether one fits the other, as far as syntax shows.
import { holds } from "../../../base/lines";
import { groupBy } from "../../../base/maps";
import { ancestorsOf, codeIn, enclosing, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";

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

const SCOPES = ["function_definition", "class_definition"];

const nameOf = (node: Node): string => node.childForFieldName("name")?.text ?? "";

const isDecorated = ({ parent }: Node, decorator: RegExp): boolean =>
  parent?.type === "decorated_definition" && codeIn(parent).some(({ text }) => decorator.test(text));

function signatureOf(definition: Node): Signature {
  const scopes = ancestorsOf(definition)
    .filter(({ type }) => SCOPES.includes(type))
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
  const isBound = scopes.at(-1)?.type === "class_definition" && !isDecorated(definition, /^@staticmethod\b/);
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

/** After `x.other = name`, a function that is not a method is listed under that name too. */
export function signaturesIn(text: string): Promise<Signature[]> {
  return withParser("python", (parse) => {
    const root = parse(text);
    const attached = groupBy(root.descendantsOfType("assignment"), (node) => {
      const value = node.childForFieldName("right");
      return value?.type === "identifier" ? value.text : "";
    });
    return root.descendantsOfType("function_definition").flatMap((definition) => {
      if (isDecorated(definition, /^@(\w+\.)?overload\b/)) return [];
      const signature = signatureOf(definition);
      const scope = enclosing(definition, SCOPES) ?? root;
      const assignments = scope.type === "class_definition" ? [] : (attached.get(signature.name) ?? []);
      const others = assignments
        .filter(({ startIndex }) => holds(rangeOf(scope), startIndex))
        .flatMap((node) => node.childForFieldName("left")?.childForFieldName("attribute")?.text ?? [])
        .filter((name) => name !== signature.name)
        .map((name) => ({ ...signature, name, qualifiedName: `${signature.qualifiedName} (as ${name})` }));
      return [signature, ...others];
    });
  });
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
