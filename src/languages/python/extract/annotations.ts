// Copies a variable's annotation to the parameter of an extracted Python function.
import type { Node } from "../../../syntax/outline-rules";
import { field } from "../../../syntax/rules";
import { ancestorsOf } from "../../../syntax/nodes";
import { localsOf, parametersOf, SCOPES, type Use, usesIn } from "./names";

const PLAIN = /^(int|str|float|bool|bytes)$/;
const ALWAYS_DEFINED = /^(["'].*|(\b(int|str|float|bool|bytes|object|list|dict|set|tuple)\b|[[\], ])+)$/;
const TESTS = /^(not|boolean|comparison)_operator$|^(if|elif|while|assert|match)_/;

function mayNarrow({ node, kind }: Use, declaration: Node, type: string): boolean {
  const around = node.parent as Node;
  if (kind !== "read") return node.id !== declaration.id || /\||Optional|Union/.test(type);
  if (around.type === "argument_list") return /^(is|callable|hasattr|type\()/.test(around.parent?.text ?? "");
  return TESTS.test(around.type) && !PLAIN.test(type);
}

/** Whether a type means something only in the function or class where it is written. */
function isLocal(type: string, scope: Node, isMethod: boolean): boolean {
  const words = type.match(/(?<![.\p{ID_Continue}])\p{ID_Continue}+/gu) ?? [];
  const owners = isMethod
    ? [scope]
    : [scope, ...ancestorsOf(scope)].filter((one) => SCOPES.includes(one.type));
  const locals = owners.flatMap((one) => [
    ...localsOf(one, usesIn(field(one, "body"))),
    ...(field(one, "type_parameters")?.text.split(/\W+/) ?? []),
  ]);
  return (!isMethod && /\bSelf\b/.test(type)) || words.some((word) => locals.includes(word));
}

/** The annotation is left out where the code before `start` may have narrowed it. */
export function annotated(name: string, scope: Node, uses: Use[], start: number, isMethod: boolean): string {
  const earlier = uses.filter((use) => use.name === name && use.node.startIndex < start);
  const parameter = parametersOf(scope).find(({ text }) => text === name);
  const declaration = parameter ?? earlier.find(({ kind }) => kind !== "read")?.node;
  const type = declaration && field(declaration.parent as Node, "type")?.text;
  if (!type || /\n|Final/.test(type) || isLocal(type, scope, isMethod)) return name;
  if (earlier.some((use) => mayNarrow(use, declaration, type))) return name;
  // The names in it may not exist yet where the new function is defined.
  const isEvaluatedAlready =
    parameter && (isMethod || !ancestorsOf(scope).some((one) => one.type === "block"));
  const isLazy = /^from __future__ import .*annotations/m.test(scope.tree.rootNode.text);
  return `${name}: ${isEvaluatedAlready || isLazy || ALWAYS_DEFINED.test(type) ? type : JSON.stringify(type)}`;
}
