// What a mention of a function does with it, in TypeScript and JavaScript.

import { wordOffsets } from "../../../base/places";
import { listOf } from "../../../refactor/signature/lists";
import type { SignatureProject } from "../../../refactor/signature/project";
import { placeOf } from "../../../refactor/signature/project";
import type { Declaration, FoundUse, Use } from "../../../refactor/signature/rules";
import { REPLACED } from "../../../refactor/signature/rules";
import { obstacleAt } from "../../../refactor/signature/search";
import { operatorOf, writesTo } from "../../../semantics/effects";
import { isName } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { COMPONENT } from "../file-names";
import { accessOf, constructorsOf, declarationsAt, HOLDERS, WRAPPERS } from "./declarations";
import { CLASSES, ownerName } from "./relatives";

/** The places that name a function, or test for it, and never call it. */
const INERT = `type_query literal_type export_specifier export_statement.value unary_expression expression_statement
  if_statement.condition ternary_expression.condition jsx_closing_element required_parameter.pattern
  optional_parameter.pattern method_definition.name`;
const ITERATES = /\.(map|flatMap|forEach|filter|find\w*|some|every|reduce\w*|replace\w*|from)$/;
const MOCKS = /\b(spyOn|stub|spy|mock\.method|replaceProperty)$/;
/** What a test may say of a function without calling it or reading its arguments. */
const IGNORES_ARGUMENTS =
  /^(\.(not|to|be|have|been))*\.(an?|exist|ok|undefined|instanceOf|instanceof|called(Once|Twice)?|callCount|toBe(TypeOf|InstanceOf|Defined|Undefined|Truthy|Falsy)|to(HaveBeen|Be)Called(Times|Once)?)$/;
const MOCKED = "a mock may expect the old arguments";

const obstacle = (reason: string): Use => ({ kind: "obstacle", reason });

function callOf(node: Syntax, receivers: number): Use {
  const list = node.get("arguments");
  if (!list)
    return {
      kind: "call",
      node,
      list: { start: node.end, end: node.end, items: [], isBare: true },
      arguments: [],
      receivers,
    };
  if (!list.is("arguments")) return obstacle("it tags a template");
  const all = list.children.map((value) => ({
    start: value.start,
    end: value.end,
    value,
    spread: value.is("spread_element") ? ("rest" as const) : undefined,
  }));
  return { kind: "call", node, list: listOf(list), arguments: all, receivers };
}

/** The `f` of `f`, `a.f` or `a.f.bind(a)`. */
function nameIn(value: Syntax): Syntax | undefined {
  const callee = value.get("function");
  if (callee?.get("property")?.text === "bind" && value.get("arguments")?.children.length === 1)
    return nameIn(callee.get("object") as Syntax);
  return value.is("identifier") ? value : value.get("property");
}

/** The `.to.be.a` of `expect(f).to.be.a("function")`, if no other assertion is chained to it. */
function matcherAfter(expectation: Syntax): string {
  let chain = expectation;
  while (chain.standsIn("member_expression.object")) chain = chain.parent as Syntax;
  const goesOn = chain.standsIn("call_expression.function") && chain.parent?.standsIn("member_expression");
  return goesOn ? "" : chain.text.slice(expectation.text.length).replace(/\s/g, "");
}

function valueUse(node: Syntax, callee: Syntax): Use | undefined {
  const variable = node.standsIn("variable_declarator.value") ? node.parent?.get("name") : undefined;
  if (variable?.is("identifier") && !node.parent?.get("type") && !writesTo(variable).length)
    return { kind: "alias", name: variable, receivers: 0 };
  const taker = node.standsIn("arguments") ? (node.parent?.parent?.get("function")?.text ?? "") : "";
  if (taker === "expect" && IGNORES_ARGUMENTS.test(matcherAfter(node.parent?.parent as Syntax)))
    return undefined;
  if (/^expect$|\.mocked$/.test(taker)) return { kind: "obstacle", reason: MOCKED, seesArguments: true };
  return { kind: "value", node, callee, receivers: 0, getsMoreArguments: ITERATES.test(taker) };
}

/** `f.call(…)`, `f.apply(…)` and `f.bind(…)`. */
function memberUse(callee: Syntax, member: Syntax): Use | undefined {
  const method = member.get("property")?.text ?? "";
  if (/^(length|mock\w*)$/.test(method)) return obstacle(`its .${method} is used`);
  if (!/^(call|apply|bind)$/.test(method)) return undefined;
  const call = member.standsIn("call_expression.function") ? member.parent : undefined;
  const [receiver, second] = call?.get("arguments")?.children ?? [];
  if (call && method === "call" && receiver && !receiver.is("spread_element")) return callOf(call, 1);
  const isPlain =
    call && method === "bind" && !second && receiver?.text === (callee.get("object")?.text ?? "null");
  return isPlain ? valueUse(call, callee) : obstacle(`its arguments go through .${method}`);
}

export async function useAt(_: SignatureProject, name: Syntax, root: Declaration): Promise<Use | undefined> {
  const callee = accessOf(name);
  let node = callee;
  while (node.standsIn(`${WRAPPERS} instantiation_expression`) && node.parent?.children[0] === node)
    node = node.parent;
  const parent = node.parent as Syntax;
  if (node.standsIn("call_expression.function new_expression.constructor")) return callOf(parent, 0);
  if (node.standsIn("member_expression.object")) return memberUse(callee, parent);
  if (node.standsIn(INERT) || name.closest("type_query type_annotation")) return undefined;
  if (node.standsIn("binary_expression") && !/^(\|\||\?\?)$/.test(operatorOf(parent)))
    if (
      operatorOf(parent) !== "&&" ||
      node.field === "left" ||
      parent.through("binary_expression parenthesized_expression").field === "condition"
    )
      return undefined;
  if (node.standsIn("jsx_opening_element jsx_self_closing_element")) return obstacle("it is a component");

  const unpacked = name.is("shorthand_property_identifier_pattern")
    ? name
    : node.standsIn("pair_pattern.key") && parent.get("value");
  if (unpacked)
    return isName(unpacked) && !unpacked.standsIn("object_assignment_pattern")
      ? { kind: "alias", name: unpacked, receivers: 0 }
      : { ...REPLACED, reason: "another function may be put in its place" };
  if (name.is("shorthand_property_identifier") && !isName(root.name)) return { kind: "replacement", name };
  if (!node.standsIn(HOLDERS)) return valueUse(node, callee);
  const value = parent.get("value right");
  const type = parent.get("type")?.children[0];
  if (!value && type?.is("type_identifier generic_type nested_type_identifier") && type.text !== "Function")
    return { ...REPLACED, reason: `its type, ${type.text}, keeps the old parameters` };
  if (!value || value.is("undefined null")) return undefined;
  const other = nameIn(value);
  return other ? { kind: "replacement", name: other } : REPLACED;
}

/** Where a class is passed on, and so may be constructed under another name. */
async function usesOfClass(project: SignatureProject, owner: Syntax): Promise<FoundUse[]> {
  const found: FoundUse[] = [];
  const classes = new Set([owner]);
  for (const current of classes) {
    for (const made of current.parent?.find("new_expression") ?? []) {
      const callee = made.get("constructor") as Syntax;
      if (/^\(?this\.constructor\b/.test(callee.text))
        found.push({ ...placeOf(callee), at: callee, use: callOf(made, 0) });
    }
    for (const { name, isImport } of await project.usesOf(current)) {
      const value = accessOf(name);
      const heir = value.standsIn("extends_clause class_heritage")
        ? value.closest(CLASSES)?.get("name")
        : undefined;
      if (heir && !constructorsOf(heir).length) classes.add(heir);
      const taker = value.parent?.parent?.get("function")?.text ?? "";
      const isPassed = value.standsIn(
        "arguments pair.value array object variable_declarator.value assignment_expression.right return_statement ternary_expression",
      );
      if (!isImport && isPassed && !/instanceOf|throw|reject|inherits/i.test(taker))
        found.push(obstacleAt(name, "the class is used as a value"));
    }
  }
  return found;
}

export async function otherUses(project: SignatureProject, [first]: Declaration[]): Promise<FoundUse[]> {
  const { workspace } = project.context;
  const { name } = first as Declaration;
  const owner = name.text === "constructor" ? ownerName(first as Declaration) : undefined;
  const word = (owner ?? name).text;
  const found = owner ? await usesOfClass(project, owner) : [];
  const isFactory = (node: Syntax): boolean =>
    /^(vi|jest)\.(mock|doMock)$/.test(node.get("function")?.text ?? "");
  for (const other of isName(name) ? await project.everywhere(word) : [])
    if (declarationsAt(other).some(({ parameters }) => parameters.length) && other.path().some(isFactory))
      found.push(obstacleAt(other, MOCKED));
  for (const path of await workspace.filesContaining(word)) {
    const text = workspace.read(path) as string;
    if (COMPONENT.test(path))
      for (const offset of wordOffsets(text, word).filter((at) => text[at + word.length] === "("))
        found.push({ ...obstacleAt(name, "the compiler does not read this file"), path, offset });
    if (!project.language.isSource(path) || !new RegExp(`["']${word.replaceAll("$", "\\$")}["']`).test(text))
      continue;
    for (const key of (await project.source(path)).root.find("string_fragment"))
      if (key.text === word && MOCKS.test(key.parent?.parent?.parent?.get("function")?.text ?? ""))
        found.push(obstacleAt(key, MOCKED, true));
  }
  return found;
}
