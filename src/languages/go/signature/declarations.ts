// Reads and writes Go's parameter lists.

import { listOf } from "../../../refactor/signature/lists";
import { isSameCode, labelOf } from "../../../refactor/signature/request";
import type { Declaration, Entry, Parameter, Shape, Written } from "../../../refactor/signature/rules";
import type { Syntax } from "../../../syntax/tree";

/** In `a, b int`, each name is an item of the list. */
function parametersIn(group: Syntax): Parameter[] {
  const isRest = group.is("variadic_parameter_declaration");
  const names = group.getAll("name");
  return (names.length ? names : [undefined]).map((pattern, i) => {
    const isGrouped = i < names.length - 1;
    return {
      start: (pattern ?? group).start,
      end: (isGrouped ? (pattern as Syntax) : group).end,
      kind: isRest ? "rest" : "plain",
      modifiers: "",
      name: pattern?.text ?? "",
      pattern,
      type: group.get("type"),
      isOptional: isRest,
      byPosition: true,
      byName: false,
      isGrouped,
    };
  });
}

function functionNamed(name: Syntax): Syntax | undefined {
  if (name.standsIn("function_declaration.name method_declaration.name method_elem.name")) return name.parent;
  // `f := func() {}`, or `var f = func() {}`.
  const left = name.through("expression_list");
  const values = left.standsIn("short_var_declaration.left var_spec.name assignment_statement.left")
    ? left.parent?.get("right value")?.children
    : undefined;
  const type = left.standsIn("var_spec.name") ? left.parent?.get("type") : undefined;
  const node = values?.length === 1 ? values[0] : type;
  return node?.is("func_literal function_type") ? node : undefined;
}

export function declarationsAt(name: Syntax): Declaration[] {
  const node = functionNamed(name);
  if (!node) return [];
  const list = node.get("parameters") as Syntax;
  const parameters = list.children.flatMap(parametersIn);
  return [{ name, node, list: listOf(list, parameters), parameters, body: node.get("body") }];
}

/** To the grammar, a bare name is a type, or shares the type after it. */
export function interpret(given: Declaration, old: Declaration): Declaration {
  const oldOf = (label: string): Parameter | undefined =>
    old.parameters.find((each) => labelOf(each) === label);
  const isNamed = old.parameters.every(({ name }) => name);
  const parameters = given.parameters.map((each, i): Parameter => {
    const own = oldOf(labelOf(each));
    if (!each.name)
      return isNamed && each.type?.is("type_identifier")
        ? { ...each, name: each.type.text, type: undefined }
        : each;
    if (!each.isGrouped || !own) return each;
    // `a, b int64` changes both where they had one type. In `a, c int`, the `a` keeps its own.
    const last = given.parameters.slice(i).find(({ isGrouped }) => !isGrouped) as Parameter;
    return isSameCode(own.type, oldOf(last.name)?.type) && own.name
      ? each
      : { ...each, type: undefined, isGrouped: isSameCode(own.type, each.type) };
  });
  // The receiver may be given as it is declared.
  const [receiver] = old.node.get("receiver")?.children.flatMap(parametersIn) ?? [];
  const [first] = parameters;
  const hasReceiver =
    receiver?.name &&
    first?.name === receiver.name &&
    (!first.type || first.isGrouped || isSameCode(first.type, receiver.type));
  return { ...given, parameters: parameters.slice(hasReceiver ? 1 : 0) };
}

export function faultIn(parameters: Shape[]): string | undefined {
  const untyped = parameters.find(({ type }) => !type);
  return untyped && `${untyped.name} is new, so it needs a type`;
}

export function spell(parameters: Written[], old: Declaration): Entry[] {
  // Either all parameters have names, or none has.
  const isNamed = old.parameters.every(({ name }) => name)
    ? parameters.some(({ name }) => name)
    : parameters.every(({ name }) => name);
  return parameters.map(({ kind, name, type, isGrouped, origin }, i) => {
    const next = parameters[i + 1];
    const spelt = `${kind === "rest" ? "..." : ""}${type}`;
    // Those that shared a type go on doing so in another order.
    const wasShared = origin !== undefined && origin.type === next?.origin?.type;
    const sharesType = (isGrouped || wasShared) && next?.kind === "plain" && next.type === type;
    return { text: !isNamed ? spelt : sharesType ? name || "_" : `${name || "_"} ${spelt}`, origin };
  });
}
