// Reads and writes Python's parameter lists.

import { listOf } from "../../../refactor/signature/lists";
import type { Declaration, Entry, Parameter, Shape, Written } from "../../../refactor/signature/rules";
import type { Syntax } from "../../../syntax/tree";
import { KEYWORDS } from "../keywords";
import { scopeAround } from "../model";

export const CONSTRUCTOR = /^__(init|new)__$/;
export const ACCESSOR = /(^|\.)((cached_)?property|getter|setter|deleter)$/;
export const STARS = { plain: "", rest: "*", keywords: "**" };

/** Each without its `@` and its arguments. */
export const decoratorsOf = (node: Syntax): string[] =>
  (node.standsIn("decorated_definition") ? (node.parent as Syntax).children.slice(0, -1) : []).map(
    ({ text }) =>
      text
        .slice(1)
        .replace(/[(#].*/s, "")
        .trim(),
  );

export function classOf({ node }: Pick<Declaration, "node">): Syntax | undefined {
  const scope = scopeAround(node);
  return scope.is("class_definition") ? scope : undefined;
}

export function declarationsAt(name: Syntax): Declaration[] {
  if (!name.standsIn("function_definition.name")) return [];
  const node = name.parent as Syntax;
  const list = node.get("parameters") as Syntax;
  const slash = list.children.findIndex((each) => each.is("positional_separator"));
  const star = list.children.findIndex(({ text }) => text.startsWith("*"));
  const parameters = list.children.flatMap((item, i): Parameter | [] => {
    if (item.is("positional_separator keyword_separator")) return [];
    const whole = item.is("typed_parameter") ? (item.children[0] as Syntax) : (item.get("name") ?? item);
    const kind = whole.is("list_splat_pattern")
      ? "rest"
      : whole.is("dictionary_splat_pattern")
        ? "keywords"
        : "plain";
    const pattern = kind === "plain" ? whole : (whole.children[0] as Syntax);
    const fallback = item.get("value");
    return {
      start: item.start,
      end: item.end,
      kind,
      modifiers: "",
      name: pattern.text,
      pattern,
      type: item.get("type"),
      fallback,
      isOptional: kind !== "plain" || fallback !== undefined,
      byPosition: kind === "rest" || star < 0 || i < star,
      byName: kind === "plain" && i > slash,
    };
  });
  const isBound =
    classOf({ node }) && (name.text === "__new__" || !decoratorsOf(node).includes("staticmethod"));
  const receiver = isBound && parameters[0]?.kind === "plain" ? parameters.shift() : undefined;
  return [{ name, node, list: listOf(list), receiver, parameters, body: node.get("body") }];
}

export function constructorsOf(name: Syntax): Syntax[] {
  const body = name.standsIn("class_definition.name") ? name.parent?.get("body") : undefined;
  const names = (body?.find("function_definition", "function_definition class_definition") ?? []).flatMap(
    (each) => each.get("name") ?? [],
  );
  return ["__new__", "__init__"].flatMap((word) => names.filter(({ text }) => text === word));
}

export function interpret(given: Declaration, old: Declaration): Declaration {
  const [first, ...rest] = given.parameters;
  return first && first.name === old.receiver?.name ? { ...given, receiver: first, parameters: rest } : given;
}

export function faultIn(parameters: Shape[]): string | undefined {
  const keyword = parameters.find(({ name }) => KEYWORDS.has(name));
  if (keyword) return `"${keyword.name}" is a Python keyword; choose another name`;
  const late = parameters.find(
    ({ byPosition, isOptional }, i) =>
      byPosition && !isOptional && parameters.slice(0, i).some((each) => each.isOptional),
  );
  return (
    late &&
    `${late.name} has no default, but follows a parameter that has one; give it one, move it up, or put * before it`
  );
}

export function spell(parameters: Written[], { list, node }: Declaration): Entry[] {
  const marker = (text: string): Entry => ({
    text,
    origin: list.items.find(({ start, end }) => node.source.text.slice(start, end) === text),
  });
  const slash = parameters.findLastIndex(({ kind, byName }) => kind === "plain" && !byName);
  const star = parameters.findIndex(({ kind, byPosition }) => kind !== "plain" || !byPosition);
  return parameters.flatMap(({ kind, name, type, fallback, origin, kept }, i) => {
    const value = fallback === undefined ? "" : type ? ` = ${fallback}` : `=${fallback}`;
    const entry = { text: kept ?? `${STARS[kind]}${name}${type ? `: ${type}` : ""}${value}`, origin };
    return [
      ...(i === star && kind === "plain" ? [marker("*")] : []),
      entry,
      ...(i === slash ? [marker("/")] : []),
    ];
  });
}
