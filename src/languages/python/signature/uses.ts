// What a mention of a function does with it, in Python.

import { fits } from "../../../refactor/signature/doubts";
import { callsInExamples } from "../../../refactor/signature/examples";
import { listOf } from "../../../refactor/signature/lists";
import type { SignatureProject } from "../../../refactor/signature/project";
import { placeOf } from "../../../refactor/signature/project";
import type { Argument, Call, Caller, Declaration, FoundUse, Use } from "../../../refactor/signature/rules";
import { REPLACED } from "../../../refactor/signature/rules";
import { obstacleAt } from "../../../refactor/signature/search";
import { writesTo } from "../../../semantics/effects";
import { declarationOf, isName } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { scopeAround } from "../model";
import { ACCESSOR, CONSTRUCTOR, classOf, constructorsOf, declarationsAt, decoratorsOf } from "./declarations";

/** The places that name a function, or test for it, and never call it. */
const INERT = `attribute.object comparison_operator not_operator if_statement.condition assert_statement
  expression_statement delete_statement global_statement nonlocal_statement string type`;
const ONLY_LOOKS =
  /^(isinstance|issubclass|callable|hasattr|super|print|repr|id|help|TypeVar|NewType)$|(^|\.)(cast|raises|warns?|register|assert\w+|\w*filter\w*|suppress|__new__)$/;
const LOOKS_UP = /(^|\.)(patch|object|setattr|getattr|spy|methodcaller)$/;
const PASSES_ON = `argument_list keyword_argument.value pair.value list assignment.right return_statement
  default_parameter.value typed_default_parameter.value conditional_expression boolean_operator`;
export const BY_POSITION: Caller = { positions: Infinity, keywords: [] };
const OWN_CLASS = /^(type\(\w+\)|\w+\.__class__)$/;

const accessOf = (name: Syntax): Syntax =>
  name.standsIn("attribute.attribute") ? (name.parent as Syntax) : name;

/** The `c` of `a.b.c[T]`. */
function lastNameOf(node: Syntax): Syntax | undefined {
  if (node.is("subscript")) return lastNameOf(node.get("value") as Syntax);
  return node.is("identifier") ? node : node.get("attribute");
}

/** The callee of the call that a node is an argument of. */
function takerOf(node: Syntax): string {
  const argument = node.through("tuple keyword_argument");
  return (argument.standsIn("argument_list") && argument.parent?.parent?.get("function")?.text) || "";
}

function argumentOf(item: Syntax): Argument {
  const { start, end } = item;
  if (item.is("keyword_argument"))
    return { start, end, value: item.get("value") as Syntax, keyword: item.get("name")?.text };
  const spread = item.is("list_splat") ? "rest" : item.is("dictionary_splat") ? "keywords" : undefined;
  return { start, end, value: item, spread };
}

function callOf(node: Syntax, receivers: number): Call {
  const given = node.get("arguments") as Syntax;
  const list = given.is("argument_list") ? listOf(given) : { ...listOf(given, [given]), isBare: true };
  return { node, list, arguments: (list.items as Syntax[]).map(argumentOf), receivers };
}

/** 1 where a method is reached through its class, so that the first argument is the object. */
async function receiversAt(project: SignatureProject, name: Syntax, root: Declaration): Promise<number> {
  if (!root.receiver || name.text !== root.name.text || decoratorsOf(root.node).includes("classmethod"))
    return 0;
  const object = accessOf(name).get("object");
  if (!object || name.text === "__new__" || OWN_CLASS.test(object.text) || object.text === "cls") return 1;
  const last = lastNameOf(object);
  return last && (await project.definitionOf(last))?.standsIn("class_definition.name") ? 1 : 0;
}

export async function useAt(
  project: SignatureProject,
  name: Syntax,
  root: Declaration,
): Promise<Use | undefined> {
  const callee = accessOf(name);
  const node = callee.through("parenthesized_expression subscript.value");
  const parent = node.parent as Syntax;
  if (node.standsIn(INERT) || ONLY_LOOKS.test(takerOf(node))) return undefined;
  // A property's name stands for its value.
  if (decoratorsOf(root.node).some((each) => ACCESSOR.test(each))) return undefined;
  const receivers = await receiversAt(project, name, root);
  if (node.standsIn("call.function")) {
    const call = callOf(parent, receivers);
    const [first] = call.arguments;
    const isHidden = receivers > 0 && (!first || first.spread || first.keyword);
    return isHidden ? { kind: "obstacle", reason: "its arguments are spread" } : { kind: "call", ...call };
  }
  if (node.standsIn("assignment.left")) {
    const value = parent.get("right");
    if (!value || value.is("none")) return undefined;
    const other = value.get("attribute") ?? value;
    return other.is("identifier") ? { kind: "replacement", name: other } : REPLACED;
  }
  const variable = node.standsIn("assignment.right") && !parent.get("type") ? parent.get("left") : undefined;
  // In a class, the other name is a method again.
  const isMethod = scopeAround(node).is("class_definition");
  if (variable && isName(variable) && declarationOf(variable) === variable && !writesTo(variable).length)
    if (!isMethod || (root.receiver && callee === name && !/^__\w+__$/.test(variable.text)))
      return { kind: "alias", name: variable, receivers: isMethod ? 0 : receivers };
  const caller = callerOf(node);
  if (!isMethod) return { kind: "value", node, callee, receivers, caller };
  // A wrapper cannot see the names of a class's body, and reaches them through the class once that exists.
  const owner = scopeAround(node);
  const isPlainMethod = callee === name && root.receiver && !decoratorsOf(root.node).length;
  const isReachable = !scopeAround(owner).is("class_definition");
  return isPlainMethod && isReachable && takerOf(node) === "property"
    ? { kind: "value", node, callee, receivers: 1, caller, qualifier: `${owner.get("name")?.text}.` }
    : { kind: "obstacle", reason: "it is used as a value" };
}

/** How a built-in function calls what it is given. */
function callerOf(value: Syntax): Caller | undefined {
  const taker = takerOf(value);
  const callee = value.closest("call")?.get("function");
  if (callee && isName(callee) && declarationOf(callee)) return undefined;
  const isKey = value.parent?.get("name")?.text === "key" && /^(sorted|min|max)$|\.sort$/.test(taker);
  const isMapped = /^(map|filter)$/.test(taker) && value.parent?.children[0] === value;
  return isKey || isMapped || taker === "property" ? BY_POSITION : undefined;
}

/** The calls in a class that construct whichever subclass they run for. */
const ownConstructions = (owner: Syntax): Syntax[] =>
  owner
    .find("call")
    .filter(
      (call) =>
        /^(cls|type\(self\)|self\.__class__)$/.test(call.get("function")?.text ?? "") &&
        call.closest("class_definition") === owner,
    );

/** Those of a class's ancestors in the project. */
async function inheritedConstructions(project: SignatureProject, owner: Syntax): Promise<Syntax[]> {
  const lineage = new Set([owner]);
  for (const current of lineage)
    for (const base of current.get("superclasses")?.children ?? []) {
      const name = lastNameOf(base);
      const found = name && (await project.definitionOf(name));
      if (found?.standsIn("class_definition.name")) lineage.add(found.parent as Syntax);
    }
  return [...lineage].slice(1).flatMap(ownConstructions);
}

/** Where a class is constructed without its name, or is passed on and so may be. */
async function usesOfClass(
  project: SignatureProject,
  owner: Syntax,
  declaration: Declaration,
): Promise<FoundUse[]> {
  const shared = (calls: Syntax[], other: Declaration): FoundUse[] =>
    calls
      .filter((call) => fits(other, callOf(call, 0)))
      .map((call) => obstacleAt(call, "it constructs subclasses with other constructors too"));
  const found = shared(await inheritedConstructions(project, owner), declaration);
  const classes = new Set([owner]);
  for (const current of classes) {
    const calls = ownConstructions(current);
    for (const call of calls) {
      const at = call.get("function") as Syntax;
      // The resolver lists `cls(…)` itself.
      if (at.text !== "cls") found.push({ ...placeOf(at), at, use: { kind: "call", ...callOf(call, 0) } });
    }
    for (const { name, isImport } of await project.usesOf(current.get("name") as Syntax)) {
      const value = accessOf(name).through("subscript.value");
      const heir = value.parent?.standsIn("class_definition.superclasses") ? value.parent.parent : undefined;
      const others = heir ? constructorsOf(heir.get("name") as Syntax).flatMap(declarationsAt) : [];
      if (heir && !others.length) classes.add(heir);
      found.push(...others.flatMap((other) => shared(calls, other)));
      const isPassed = value.through("tuple").standsIn(PASSES_ON) && !name.closest("type subscript");
      if (!isImport && !heir && isPassed && !ONLY_LOOKS.test(takerOf(value)))
        found.push(obstacleAt(name, "the class is used as a value"));
    }
  }
  return found;
}

export async function otherUses(project: SignatureProject, declarations: Declaration[]): Promise<FoundUse[]> {
  const first = declarations[0] as Declaration;
  const owner = CONSTRUCTOR.test(first.name.text) ? classOf(first) : undefined;
  const word = (owner?.get("name") ?? first.name).text;
  const found = owner ? await usesOfClass(project, owner, first) : [];
  const isQuoted = new RegExp(`["'.]${word}["']`);
  for (const path of await project.filesWith(word)) {
    if (!isQuoted.test(project.context.workspace.read(path) as string)) continue;
    for (const key of (await project.source(path)).root.find("string_content"))
      if (key.text.split(".").at(-1) === word && LOOKS_UP.test(takerOf(key.parent as Syntax)))
        found.push(obstacleAt(key, "it is looked up or replaced by its name", true));
  }
  const examples = await callsInExamples(project, declarations, word, {
    examplesIn: (text) =>
      Array.from(text.matchAll(/^[ \t]*>>> .*(\r?\n[ \t]*\.\.\. .*)*/gm), ({ index, 0: { length } }) => ({
        start: index,
        end: index + length,
      })),
    margin: /^[ \t]*(>>>|\.\.\.) /gm,
    async callAt(file, offset, code) {
      const isMember = code[offset - 1] === ".";
      if (!owner && classOf(first) && !isMember) return undefined;
      const { root } = await project.fragment(file, offset, code.slice(offset));
      const name = root.at(offset);
      return name.standsIn("call.function") && !name.parent?.find("ERROR").length
        ? { ...callOf(name.parent as Syntax, 0), node: undefined }
        : undefined;
    },
  });
  return [...found, ...examples];
}
