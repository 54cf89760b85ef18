// Copies a variable's annotation to the parameter of an extracted Python function.

import type { Syntax } from "../../../syntax/tree";
import { DEFINITIONS } from "../model";
import type { Access } from "./accesses";
import { declares, parametersOf } from "./accesses";

const PLAIN = /^(int|str|float|bool|bytes)$/;
const ALWAYS_DEFINED = /^(["'].*|(\b(int|str|float|bool|bytes|object|list|dict|set|tuple)\b|[[\], ])+)$/;
const TESTS = /^(not|boolean|comparison)_operator$|^(if|elif|while|assert|match)_/;

function mayNarrow({ node, kind }: Access, declaration: Syntax, type: string): boolean {
  const around = node.parent as Syntax;
  if (kind !== "read") return node !== declaration || /\||Optional|Union/.test(type);
  if (around.type === "argument_list") return /^(is|callable|hasattr|type\()/.test(around.parent?.text ?? "");
  return TESTS.test(around.type) && !PLAIN.test(type);
}

/** Whether a type means something only in the function or class where it is written. */
function isLocalType(type: string, scope: Syntax, isMethod: boolean): boolean {
  const words = type.match(/(?<![.\p{ID_Continue}])\p{ID_Continue}+/gu) ?? [];
  const owners = isMethod ? [scope] : scope.path().filter((one) => one.is(DEFINITIONS));
  return (
    (!isMethod && /\bSelf\b/.test(type)) || words.some((word) => owners.some((one) => declares(one, word)))
  );
}

/** The annotation is left out where the code before `start` may have narrowed it. */
export function annotated(
  name: string,
  scope: Syntax,
  uses: Access[],
  start: number,
  isMethod: boolean,
): string {
  const earlier = uses.filter((use) => use.name === name && use.node.start < start);
  const parameter = parametersOf(scope).find(({ text }) => text === name);
  const declaration = parameter ?? earlier.find(({ kind }) => kind !== "read")?.node;
  const type = declaration && (declaration.parent as Syntax).get("type")?.text;
  if (!type || /\n|Final/.test(type) || isLocalType(type, scope, isMethod)) return name;
  if (earlier.some((use) => mayNarrow(use, declaration, type))) return name;
  // The names in it may not exist yet where the new function is defined.
  const isEvaluatedAlready =
    parameter &&
    (isMethod ||
      !scope
        .path()
        .slice(1)
        .some((one) => one.type === "block"));
  const isLazy = /^from __future__ import .*annotations/m.test(scope.source.text);
  return `${name}: ${isEvaluatedAlready || isLazy || ALWAYS_DEFINED.test(type) ? type : JSON.stringify(type)}`;
}
