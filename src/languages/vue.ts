// A Vue component: its scripts are read as TypeScript, and its other blocks are spans.
import type { Range } from "../base/lines";
import type { Declaration, Node, OutlineRules, Rule } from "../syntax/outline-rules";
import { field } from "../syntax/rules";
import { typescript } from "./typescript/outline";
import {
  ATTRIBUTES,
  type Block,
  COMMENT,
  componentRules,
  isScript,
  partOf,
  plainDeclarations,
} from "./typescript/outline/components";
import { unwrap } from "./typescript/outline/values";

const OPENING = `${COMMENT}|<([a-zA-Z][\\w-]*)(?![\\w-])(${ATTRIBUTES})>`;
const IN_TEMPLATE = `${COMMENT}|\\{\\{[^{}]*\\}\\}|<(/?)([\\w-]+)(?![\\w-])${ATTRIBUTES}>`;
const COMPONENT = /^(define(Nuxt)?Component|\w+\.extend)$/;
const MACRO = /^(withDefaults|define(Props|Emits|Expose|Slots|Model|Options))$/;

/** The closing tag. Only a template in HTML can hold its own kind of tag. */
function closerOf(text: string, tag: string, attributes: string, from: number): Range {
  const nests = tag === "template" && !/\blang=["']?(?!html)\w/.test(attributes);
  const pattern = new RegExp(nests ? IN_TEMPLATE : `<(/)(${tag})\\s*>`, "g");
  pattern.lastIndex = from;
  let depth = 1;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    if (found[2] === tag && !found[0].endsWith("/>")) depth += found[1] ? -1 : 1;
    if (!depth) return { start: found.index, end: pattern.lastIndex };
  }
  // One that is never closed must not take the script with it.
  const next = text.indexOf("\n<script", from);
  const end = next < 0 ? text.length : next;
  return { start: end, end };
}

/** None for text that does not open with a tag, such as the new text of a symbol. */
function blocksOf(text: string): Block[] {
  if (!/^\s*</.test(text) && !/^<(script|template)[\s>]/m.test(text)) return [];
  const blocks: Block[] = [];
  const pattern = new RegExp(OPENING, "g");
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const [, tag, attributes = ""] = found;
    if (!tag) continue;
    const from = pattern.lastIndex;
    const closer = attributes.endsWith("/")
      ? { start: from, end: from }
      : closerOf(text, tag, attributes, from);
    blocks.push({
      tag,
      attributes,
      start: found.index,
      end: closer.end,
      inner: { start: from, end: closer.start },
    });
    pattern.lastIndex = closer.end;
  }
  return blocks;
}

export const scriptsOf = (text: string): Block[] => blocksOf(text).filter(isScript);

const calleeOf = (call: Node | null | undefined): string =>
  call?.type === "call_expression" ? (field(call, "function")?.text ?? "") : "";

const firstArgument = (call: Node | null | undefined): Node | null | undefined =>
  unwrap(field(call, "arguments")?.namedChildren.find(({ type }) => type !== "comment"));

/** The options of `defineComponent({…})` are members, as those of a plain object are. */
const exportStatement: Rule = (node, scope) => {
  const call = unwrap(field(node, "value"));
  const options = COMPONENT.test(calleeOf(call)) ? firstArgument(call) : undefined;
  if (options?.type !== "object") return plainDeclarations(node, scope);
  const signature = [`export default ${calleeOf(call)}`];
  return { kind: "constant", name: "default", node, signature, members: options };
};

/** What a compiler macro declares is the component's interface. */
function asMacro(found: Declaration, call: Node | null | undefined): Declaration {
  const defined = calleeOf(call) === "withDefaults" ? firstArgument(call) : call;
  const given = field(defined, "type_arguments")?.firstNamedChild ?? firstArgument(defined);
  const members = given && /^object(_type)?$/.test(given.type) ? given : undefined;
  const signature = [...(found.signature?.concat(" = ") ?? []), calleeOf(defined)];
  if (given?.type === "type_identifier") signature.push("<", given, ">");
  return { ...found, public: true, signature, members, body: undefined };
}

const expressionStatement: Rule = (node, scope) => {
  const call = node.firstNamedChild;
  if (!MACRO.test(calleeOf(call))) return plainDeclarations(node, scope);
  const name = calleeOf(call).replace("withDefaults", "defineProps");
  if (name === "defineExpose")
    for (const entry of firstArgument(call)?.namedChildren ?? [])
      scope.file.exports.add((field(entry, "value") ?? entry).text);
  return asMacro({ kind: "constant", name, node }, call);
};

const variables: Rule = (node, scope) => {
  const found = plainDeclarations(node, scope);
  const [first] = found;
  return first && found.length === 1 && MACRO.test(calleeOf(first.body)) ? asMacro(first, first.body) : found;
};

/** A component's props are its interface, so they are listed although they hold no function. */
const pair: Rule = (node, scope) =>
  plainDeclarations(node, scope).map((found) => {
    const isOption =
      scope.parent?.name === "default" && /^(props|emits)$/.test(field(node, "key")?.text ?? "");
    return isOption ? { ...found, kind: "constant" } : found;
  });

/** A computed property is read, not called. */
const method: Rule = (node, scope) =>
  plainDeclarations(node, scope).map((found) =>
    field(scope.parent?.node, "key")?.text === "computed" ? { ...found, kind: "getter" } : found,
  );

export const outline: OutlineRules = {
  ...componentRules((text) => (blocksOf(text).length ? scriptsOf(text) : undefined)),
  publicMeans: "exported, a compiler macro, or named in `defineExpose`",
  regions: (text) =>
    blocksOf(text)
      .filter((block) => !isScript(block))
      .map(partOf),
  declarations: {
    ...typescript.declarations,
    export_statement: exportStatement,
    expression_statement: expressionStatement,
    lexical_declaration: variables,
    pair,
    method_definition: method,
  },
};
