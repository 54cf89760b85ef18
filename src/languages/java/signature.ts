// What `change-signature` needs to know of Java.

import type { Context } from "../../base/context";
import { refuse } from "../../base/errors";
import { keyOf, type Place } from "../../base/places";
import type { Workspace } from "../../base/workspace";
import { commentsAbove } from "../../refactor/signature/docs";
import { listOf } from "../../refactor/signature/lists";
import { placeOf, type SignatureProject } from "../../refactor/signature/project";
import type { Declaration, Mention, Parameter, SignatureRules, Use } from "../../refactor/signature/rules";
import { isLocal, lookUp } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { model } from "./model";
import { familyOf, namesOf, type Occurrence, placeOf as sourceOf } from "./names";

/** Stands for the type of a bare name, which the grammar would not take. */
const KEPT_TYPE = "$kept";
const EVERYDAY =
  /^(String(Builder)?|Object|Integer|Long|Double|Boolean|Math|Class|Runnable|Iterable|CharSequence|\w*Exception)$/;
/** The test runner and the frameworks call methods that have one of these. */
const CALLED_BY_FRAMEWORK =
  /@(\w*Test|Before\w*|After\w*|\w*Mapping|Bean|Inject|Autowired|JsonCreator|\w*Listener|Subscribe)\b/;

function withKeptTypes(list: string): string {
  let depth = 0;
  return list.replace(/[<(]|[>)]|(?<=(?:^|,)\s*)[\p{ID_Continue}$]+(?=\s*(?:,|$))/gu, (piece) => {
    depth += Number("<(".includes(piece)) - Number(">)".includes(piece));
    return depth || ">)".includes(piece) ? piece : `${KEPT_TYPE} ${piece}`;
  });
}

const modifiersOf = (node: Syntax): string => node.children.find((each) => each.is("modifiers"))?.text ?? "";

function parameterOf(node: Syntax): Parameter {
  const isRest = node.is("spread_parameter");
  const pattern = (isRest ? node.children.at(-1) : node)?.get("name");
  const type = node.get("type");
  return {
    start: node.start,
    end: node.end,
    kind: isRest ? "rest" : "plain",
    modifiers: node.source.text.slice(node.start, type?.start),
    name: pattern?.text ?? "",
    pattern,
    type: type?.text === KEPT_TYPE ? undefined : type,
    isOptional: isRest,
    byPosition: true,
    byName: false,
  };
}

function declarationsAt(name: Syntax): Declaration[] {
  if (!name.standsIn("method_declaration.name constructor_declaration.name")) return [];
  const node = name.parent as Syntax;
  const list = node.get("parameters") as Syntax;
  return [
    { name, node, list: listOf(list), parameters: list.children.map(parameterOf), body: node.get("body") },
  ];
}

interface Family {
  /** A library's method that it overrides. */
  foreign?: string;
  uses: Occurrence[];
  unknown: Occurrence[];
  hasOverloads: boolean;
}

async function familyAt(context: Context, place: Place, name: string): Promise<Family> {
  const meanings = await namesOf(context, true).of(name, place.path);
  const family = familyOf(meanings, [keyOf(place)], true);
  const code = meanings.occurrences.filter(({ role }) => role !== "doc");
  return {
    foreign: [...family].find((symbol) => !sourceOf(symbol)),
    uses: code.filter(({ symbol }) => family.has(symbol)),
    unknown: code.filter(({ role }) => role === "unknown"),
    hasOverloads: code.some(({ symbol, kind }) => /METHOD|CONSTRUCTOR/.test(kind) && !family.has(symbol)),
  };
}

async function mentions(project: SignatureProject, { name }: Declaration): Promise<Mention[]> {
  const { uses, unknown } = await familyAt(project.context, placeOf(name), name.text);
  const found: Mention[] = [{ name }];
  for (const { path, offset, role } of [...uses, ...unknown])
    found.push({ name: (await project.source(path)).root.at(offset), isUnknown: role === "unknown" });
  return found;
}

async function useAt(_: SignatureProject, name: Syntax, root: Declaration): Promise<Use | undefined> {
  const node = name.is("method_reference")
    ? name
    : (name.through("generic_type scoped_type_identifier").parent as Syntax);
  if (node.is("method_reference")) {
    const isBound = /\bstatic\b/.test(modifiersOf(root.node)) || node.children[0]?.is("this super");
    return isBound
      ? { kind: "value", node, callee: node, receivers: 0 }
      : { kind: "obstacle", reason: "it is a method reference" };
  }
  const given = node.get("arguments");
  const list = given ? listOf(given) : { start: name.end, end: name.end, items: [], isBare: true };
  const all = (given?.children ?? []).map((value) => ({ start: value.start, end: value.end, value }));
  return given || node.is("enum_constant")
    ? { kind: "call", node, list, arguments: all, receivers: 0 }
    : undefined;
}

async function reliance(
  { context }: SignatureProject,
  { name, node, body, parameters }: Declaration,
): Promise<string | undefined> {
  const modifiers = modifiersOf(node);
  if (name.text === "main" || /\bnative\b/.test(modifiers)) return "code outside Java's sources shares it";
  if (CALLED_BY_FRAMEWORK.test(modifiers)) return "a framework calls it";
  if (parameters.some(({ pattern }) => pattern?.parent?.get("dimensions")))
    return "a parameter has its [] after its name";
  const abstracts = node.parent?.children.filter(
    (each) => each.is("method_declaration") && !each.get("body"),
  );
  if (!body && node.standsIn("interface_body") && abstracts?.length === 1) return "a lambda may implement it";
  const { foreign } = await familyAt(context, placeOf(name), name.text);
  return foreign && `it overrides ${foreign}`;
}

export const signature: SignatureRules = {
  code: {
    ...model,
    rebased: (module) => module,
    variableOf(name) {
      const [statement, value] = [name.parent?.parent, name.parent?.get("value")];
      return statement?.getAll("declarator").length === 1 && value ? { name, value, statement } : undefined;
    },
  },
  withParameters: (list) => `class C { void f(${withKeptTypes(list)}) {} }`,
  withArgument: (value) => `class C { Object c = f(${value}); }`,
  declarationsAt,
  standsFor(name) {
    const all = name.parent?.get("body")?.find("constructor_declaration", "class_declaration block") ?? [];
    return all.length === 1 ? all.flatMap((each) => each.get("name") ?? []) : [];
  },
  faultIn(parameters) {
    const untyped = parameters.find(({ type }) => !type);
    return untyped && `${untyped.name} is new, so it needs a type`;
  },
  spell: (parameters) =>
    parameters.map(({ kept, modifiers, type, kind, name, origin }) => ({
      text: kept ?? `${modifiers}${type}${kind === "rest" ? "..." : ""} ${name}`,
      origin,
    })),
  ownerOf: ({ node }) => node.closest(/^(class|interface|enum|record)_declaration$/)?.get("name")?.text,
  docsOf: ({ node }) => [commentsAbove(node)],
  reliance,
  hasExactTypes: true,

  renamed: (_, uses, text) => uses.map(({ start, end }) => ({ start, end, text })),

  mentions,
  useAt,
  async refuseIfCaptured({ context }, { name }, after) {
    const { path } = name.source;
    const before = await familyAt(context, placeOf(name), name.text);
    if (!before.hasOverloads) return;
    // The declarations of the name keep their order.
    const declared = async (workspace: Workspace): Promise<number[]> =>
      (await namesOf({ ...context, workspace }, true).of(name.text, path)).occurrences
        .filter(
          (each) => each.path === path && each.role === "declaration" && /METHOD|CONSTRUCTOR/.test(each.kind),
        )
        .map(({ offset }) => offset);
    const offset = (await declared(after))[(await declared(context.workspace)).indexOf(name.start)] ?? 0;
    const { uses, unknown } = await familyAt({ ...context, workspace: after }, { path, offset }, name.text);
    // The gate names the calls that no longer resolve.
    if (uses.length !== before.uses.length && unknown.length === before.unknown.length)
      refuse(
        `with these parameters, a call would change between this ${name.text} and an overload; rename one of them first`,
      );
  },

  spread: (name) => name,
  isGlobal: ({ text, source, end }) => /^\p{Lu}/u.test(text) || source.text[end] === ".",
  // An unchanged text has the file's imports fixed.
  qualified: ({ text, end }, meant) =>
    !meant && /^\p{Lu}.*\p{Ll}/u.test(text) && !EVERYDAY.test(text) ? { end, text } : undefined,
  pure: /^(String\.valueOf|(List|Set|Map|Optional)\.(of|empty))$/,
  isStatement: (node) =>
    node.standsIn("block constructor_body switch_block_statement_group") &&
    !node.is("explicit_constructor_invocation"),
  statementFor({ name, text, value }) {
    const isStatement = value.is(
      "method_invocation object_creation_expression assignment_expression update_expression",
    );
    return name || !isStatement ? `var ${name ?? "unused"} = ${text};` : `${text};`;
  },
  wrappable: "argument_list variable_declarator.value assignment_expression.right return_statement",
  wrapper(parameters, call, { node }) {
    // A lambda's parameter cannot hide a local variable.
    const isTaken = parameters.some(({ name, kind }) => kind === "rest" || lookUp(name, node, isLocal));
    return isTaken
      ? undefined
      : `(${parameters.map(({ name }) => name).join(", ")}) -> ${call.replace(/\s*::\s*/, ".")}`;
  },
};
