import type { TextEdit } from "../../base/edits";
import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import type { InlineRules, Parameter } from "../../refactor/inline/rules";
import { scopeOf } from "../../semantics/scopes";
import { has, type Syntax } from "../../syntax/tree";
import { COMPREHENSIONS, model, scopeAround } from "./model";

const BRACKETED = `parenthesized_expression argument_list tuple list set dictionary subscript string ${COMPREHENSIONS}`;

function parameterOf(node: Syntax): Parameter {
  const name = node.get("name") ?? node.children[0] ?? node;
  if (!name.is("identifier") || /splat/.test(node.type))
    refuse(`the parameter ${node.brief} takes any number of arguments; use edit`);
  return { name, fallback: node.get("value") };
}

/** Whether it has a line break that only the brackets around it allow. */
function breaksLine(node: Syntax): boolean {
  const breaksIn = ({ text }: Syntax): number => text.split("\n").length - 1;
  const closed = node.all(BRACKETED).filter((part) => part.is(BRACKETED));
  return breaksIn(node) > closed.reduce((sum, part) => sum + breaksIn(part), 0);
}

/** `{total=}` prints its own text, so it becomes `total={total!r}` before that text changes. */
function withLabelSpelledOut(hole: Syntax, at: Syntax): TextEdit[] {
  const sign = hole.parts.find((part) => part.is("="));
  if (!sign || at.start > sign.start) return [];
  const [expression, next] = [sign.sibling(-1), sign.sibling(1)] as [Syntax, Syntax];
  const label = hole.source.text.slice(hole.start + 1, next.start);
  const quotes = hole.path().flatMap((each) => (each.is("string") ? [each.text.slice(-1)] : []));
  if (/[\\\n#]/.test(label) || quotes.some((quote) => label.includes(quote)))
    refuse(
      say`the f-string at ${at.where} prints the text of its expression, which cannot stand outside its braces`,
    );
  return [
    { start: hole.start, end: hole.start + 1, text: `${label.replace(/[{}]/g, "$&$&")}{` },
    { start: expression.end, end: next.start, text: next.is("}") ? "!r" : "" },
  ];
}

export const inlining: InlineRules = {
  ...model,
  precedence: [
    "expression_list yield named_expression",
    ...["lambda", "conditional_expression", "or", "and", "not_operator", "comparison_operator"],
    ...["|", "^", "&", "<< >>", "+ -", "* / // % @", "unary_operator", "**", "await"],
  ],
  binary: "binary_operator boolean_operator comparison_operator conditional_expression",
  unchained: "** comparison_operator conditional_expression",
  operands: "not_operator unary_operator",
  atoms: "attribute.object subscript.value call.function await list_splat dictionary_splat",
  needsParentheses: ({ node, text }, at) =>
    (breaksLine(node) && !at.standsIn("argument_list parenthesized_expression")) ||
    (at.standsIn("attribute.object") && node.is("integer")) ||
    (at.standsIn("for_in_clause if_clause") && node.is("lambda conditional_expression")) ||
    (at.closest("interpolation") !== undefined && /^(\{|lambda\b)/.test(text)),
  spell(text, { node }, at) {
    if (at.closest("case_pattern") && !node.is("string integer float"))
      refuse(say`the pattern at ${at.where} takes only a literal or a dotted name`);
    const hole = at.closest("interpolation");
    if (!hole) return text;
    // Before Python 3.12, an f-string cannot hold its own quote.
    const quotes = at.path().flatMap((each) => (each.is("string") ? [each.text.slice(-1)] : []));
    const isPlain =
      !(text.includes('"') && text.includes("'")) &&
      node.all().every((each) => !each.is("string_content") || !/["']/.test(each.text));
    const requoted = isPlain ? text.replaceAll(quotes[0] as string, quotes[0] === '"' ? "'" : '"') : text;
    if (/[\\\n#]/.test(text) || quotes.some((quote) => requoted.includes(quote)))
      refuse(say`${node.brief} cannot stand in the f-string at ${at.where}; use edit`);
    return requoted;
  },

  editsAround: (at) =>
    at.path().flatMap((hole) => (hole.is("interpolation") ? withLabelSpelledOut(hole, at) : [])),

  variableOf(name) {
    const assignment = name.parent as Syntax;
    const value = assignment.get("right");
    if (!name.standsIn("assignment.left") || !value) return undefined;
    if (value.is("assignment") || assignment.standsIn("assignment"))
      refuse(`${name.text} is assigned in one piece with another name; split the assignment first`);
    if (scopeAround(name).is("class_definition"))
      refuse(`${name.text} is an attribute, which an instance or a subclass can override`);
    if (/^__\w+__$/.test(name.text)) refuse(`Python and its tools read ${name.text} by its name`);
    return { name, value, statement: assignment.through("expression_statement") };
  },
  functionAt: (name) => (name.standsIn("function_definition.name") ? name.parent : undefined),
  simpleFunction(node, name) {
    if (node.standsIn("decorated_definition")) refuse(`${name.text} has a decorator, which a call runs`);
    if (node.tokens.includes("async")) refuse(`${name.text} is async, so a call is more than its expression`);
    if (/^__\w+__$/.test(name.text)) refuse(`Python itself calls ${name.text}`);
    const isDoc = (each: Syntax, index: number): boolean =>
      index === 0 && (each.children[0] ?? each).is("string string_start") && !each.is("return_statement");
    const [only, second] = (node.get("body") as Syntax).children.filter((each, index) => !isDoc(each, index));
    const result = only?.is("return_statement") && !second ? only.children[0] : undefined;
    if (!result) refuse(`the body of ${name.text} is more than one returned expression; use edit`);
    const bound = result
      .all()
      .find((each) => each.is("yield named_expression") || has("super locals __class__", each.text));
    if (bound) refuse(`${name.text} uses ${bound.brief}, which means something else at a call`);
    const parameters = (node.get("parameters") as Syntax).children
      .filter((each) => !/separator$/.test(each.type))
      .map(parameterOf);
    const self = scopeAround(node).is("class_definition") ? parameters.shift() : undefined;
    const receivers =
      self &&
      result
        .all()
        .filter((each) => each.is("identifier") && each.text === self.name.text && !this.isLabel?.(each));
    return { node, statement: node, parameters, result, receivers };
  },

  isMethod: (name) => scopeOf(name).is("class_definition"),
  reflection: ["eval", "exec", "locals"],
  evaluatesDefaultsOnce: true,
  importsByValue: true,
  async unseenUse(_, name) {
    const listsIt = (statement: Syntax): boolean =>
      /^__all__\b/.test(statement.text) &&
      statement.find("string_content").some(({ text }) => text === name.text);
    return scopeOf(name).parent ? undefined : name.source.root.children.find(listsIt);
  },
  isUniversal: (name) => !/^(__(file|name|package|spec|doc)__|globals)$/.test(name),
  refuseIfBoundToPlace(node, _, at) {
    const isPrivate = node.is("identifier") && /^__\w*[^_]_?$/.test(node.text);
    if (isPrivate && node.closest("class_definition") !== at.closest("class_definition"))
      refuse(say`${node.text} is private to its class, and ${at.where} is outside it`);
  },
  rebased: (module, from, to) => (module.startsWith(".") && from !== to ? undefined : module),
  bareImport(_, module) {
    if (!module.startsWith(".")) return `import ${module}`;
    const [, parent, last] = /^(\.+|.*(?=\.))\.?([^.]+)$/.exec(module) ?? [];
    return last && `from ${parent} import ${last}`;
  },
};
