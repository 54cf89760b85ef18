import { type Dialect, divides, isNumber, operatorOf, type Parameter } from "../../refactor/inline/rules";
import { has, refuse, type Syntax } from "../../syntax/tree";

const COMPREHENSIONS = "list_comprehension set_comprehension dictionary_comprehension generator_expression";
const DEFINITIONS = "function_definition class_definition lambda";
const SCOPES = `module ${DEFINITIONS} ${COMPREHENSIONS}`;
const BRACKETED = `parenthesized_expression argument_list tuple list set dictionary subscript string ${COMPREHENSIONS}`;
const IMPORTS = "import_statement import_from_statement";

/** The first iterable of a comprehension is evaluated once, and outside it. */
const isFirstIterable = (node: Syntax): boolean =>
  node.standsIn("for_in_clause.right") && node.parent?.parent?.children[1] === node.parent;

/** The scope in which a node is evaluated. */
function scopeAround(node: Syntax): Syntax {
  if (isFirstIterable(node)) return scopeAround(node.parent?.parent as Syntax);
  const parent = node.parent;
  if (!parent) return node;
  return parent.is(SCOPES) && (!parent.is(DEFINITIONS) || node.field === "body")
    ? parent
    : scopeAround(parent);
}

function parameterOf(node: Syntax): Parameter {
  const name = node.get("name") ?? node.children[0] ?? node;
  if (!name.is("identifier") || /splat/.test(node.type))
    refuse(`the parameter ${node.brief} takes any number of arguments; use edit`);
  return { name, fallback: node.get("value") };
}

/** With a literal on one side, these give a number or a string, from another. */
const isScalar = (node: Syntax): boolean =>
  node.is("binary_operator comparison_operator") &&
  (has("is", operatorOf(node).slice(0, 2)) ||
    (!/^(\*|%|in|not in)$/.test(operatorOf(node)) &&
      node.children.some((each) => isNumber(each) || each.is("string") || isScalar(each.bare))));

/** Whether it has a line break that only the brackets around it allow. */
function breaksLine(node: Syntax): boolean {
  const breaksIn = ({ text }: Syntax): number => text.split("\n").length - 1;
  const closed = node.all(BRACKETED).filter((part) => part.is(BRACKETED));
  return breaksIn(node) > closed.reduce((sum, part) => sum + breaksIn(part), 0);
}

export const python: Dialect = {
  name: "python",
  names: "identifier",
  isLabel(name) {
    if (name.standsIn("attribute.attribute keyword_argument.name")) return true;
    const dotted = name.parent as Syntax;
    if (!dotted.is("dotted_name")) return false;
    return (
      dotted.children[0] !== name ||
      dotted.standsIn("aliased_import relative_import import_from_statement.module_name")
    );
  },
  binders: `assignment.left augmented_assignment.left for_statement.left for_in_clause.left named_expression.name
    as_pattern_target parameters lambda_parameters function_definition.name class_definition.name delete_statement
    aliased_import.alias splat_pattern`,
  patterns: `pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern typed_parameter.
    default_parameter.name typed_default_parameter.name tuple list expression_list parenthesized_expression`,
  binds: (name) =>
    name.standsIn("dotted_name")
      ? name.parent?.standsIn(IMPORTS) ||
        (name.parent?.standsIn("case_pattern keyword_pattern") && name.parent.children.length === 1)
      : undefined,
  scopes: SCOPES,
  scopeOf(name, nearest) {
    if (name.through(this.patterns).standsIn("parameters lambda_parameters")) return nearest;
    let scope = scopeAround(name);
    while (name.standsIn("named_expression") && scope.is(COMPREHENSIONS)) scope = scopeAround(scope);
    const stated = name.source.names
      .get(name.text)
      ?.find((each) => each.standsIn("global_statement nonlocal_statement") && scopeAround(each) === scope);
    if (!stated) return scope;
    if (stated.standsIn("global_statement")) return name.source.root;
    const declares = (outer: Syntax): boolean =>
      name.source.names
        .get(name.text)
        ?.some(
          (each) => each.closest(SCOPES) === outer && each.through(this.patterns).standsIn(this.binders),
        ) === true;
    return (
      scope
        .path()
        .slice(1)
        .find((outer) => outer.is("function_definition") && declares(outer)) ?? scope
    );
  },
  isVisible(name, scope, at) {
    let around = scopeAround(at);
    // Until a class has bound a name, its body reads the global.
    const isBound = (name.standsIn("assignment") ? (name.parent as Syntax) : name).end <= at.start;
    if (scope.is("class_definition")) return around === scope && isBound;
    while (around !== scope && around.parent) around = scopeAround(around);
    return around === scope;
  },
  writes: "assignment.left augmented_assignment.left for_statement.left delete_statement as_pattern_target",
  imports: IMPORTS,
  importOf(name) {
    const from = name.closest(IMPORTS)?.get("module_name")?.text;
    const alias = name.field === "alias" ? name.text : undefined;
    const imported = (name.parent?.get("name") ?? (name.parent as Syntax)).text;
    return from
      ? { module: from, names: [{ name: imported, alias }] }
      : { module: imported, names: [], alias };
  },
  isPublic: (name) => !/^_(?!_.*__$)/.test(name.text) && !scopeAround(name).closest("function_definition"),

  functions: "function_definition lambda generator_expression",
  eagerParts(node) {
    if (node.is("generator_expression")) return node.children[1]?.children.filter(isFirstIterable) ?? [];
    const defaults = node.get("parameters")?.children.map((each) => each.get("value")) ?? [];
    return [...defaults, node.get("name")].filter((part) => part !== undefined);
  },
  repeated: `for_statement.body while_statement.condition while_statement.body ${COMPREHENSIONS}`,
  isSharedByRounds(name) {
    const inner = name.closest(`for_statement while_statement for_in_clause ${DEFINITIONS}`);
    return inner !== undefined && !inner.is(DEFINITIONS);
  },
  isConditional(node) {
    const index = node.parent?.children.indexOf(node) as number;
    if (node.standsIn("conditional_expression")) return index !== 1;
    if (node.standsIn("comparison_operator")) return index > 1;
    return (
      has("consequence alternative", node.field) ||
      node.standsIn("boolean_operator.right assert_statement") ||
      node.is("except_clause else_clause case_clause")
    );
  },
  skipsToOuter: (node) => (isFirstIterable(node) ? node.parent?.parent : undefined),
  guarded: "try_statement with_statement.body",
  rightFirst: "assignment",
  call: "call",
  member: ["attribute", "object", "attribute"],
  objects: "attribute.object subscript.value",
  getters: {
    word: "property",
    names:
      /(?<=@[\w.]*property\b.*\r?\n(?:[ \t]*[@#].*\r?\n)*[ \t]*def +)\p{ID_Continue}+|(?<!\p{ID_Continue})\p{ID_Continue}+(?=\s*=\s*property\()/gu,
  },
  hasEffect: (node) =>
    node.is(`call await yield named_expression augmented_assignment delete_statement list_splat for_statement
      with_item decorator assert_statement ${IMPORTS} ${COMPREHENSIONS}`) ||
    (node.is("attribute") && node.source.getters.has(node.get("attribute")?.text ?? "")),
  allocates: (node) => node.is("list dictionary set lambda"),
  reads: (node) => node.is("subscript dictionary_splat"),
  inspects: (node) =>
    node.is(
      "binary_operator comparison_operator boolean_operator not_operator conditional_expression interpolation",
    ) && !isScalar(node),
  canFail: (node) => node.is("subscript") || (node.is("binary_operator") && divides(node)),
  exits: "return_statement raise_statement break_statement continue_statement",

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
      refuse(`the pattern at ${at.where} takes only a literal or a dotted name`);
    const hole = at.closest("interpolation");
    if (!hole) return text;
    if (hole.tokens.includes("=")) refuse(`the f-string at ${at.where} prints the text of its expression`);
    // Before Python 3.12, an f-string cannot hold its own quote.
    const quotes = at.path().flatMap((each) => (each.is("string") ? [each.text.slice(-1)] : []));
    const isPlain =
      !(text.includes('"') && text.includes("'")) &&
      node.all().every((each) => !each.is("string_content") || !/["']/.test(each.text));
    const requoted = isPlain ? text.replaceAll(quotes[0] as string, quotes[0] === '"' ? "'" : '"') : text;
    if (/[\\\n#]/.test(text) || quotes.some((quote) => requoted.includes(quote)))
      refuse(`${node.brief} cannot stand in the f-string at ${at.where}; use edit`);
    return requoted;
  },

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
};
