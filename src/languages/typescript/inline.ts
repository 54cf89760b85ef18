import { CONTINUES_LINE } from "./outline/editing";
import { type Dialect, isNumber, operatorOf, type Parameter, type Piece } from "../../refactor/inline/rules";
import { has, refuse, type Syntax } from "../../syntax/tree";

const OWN_THIS = `function_declaration function_expression generator_function generator_function_declaration
  method_definition class_static_block public_field_definition field_definition`;
const FUNCTIONS = `${OWN_THIS} arrow_function`;
const LOGICAL = "&& || ??";
const CASTS = "as_expression satisfies_expression";

/** What gives `this` its meaning at a node. */
export const ownerOfThis = (node: Syntax): Syntax | undefined => node.parent?.closest(OWN_THIS);

export const cast = (piece: Piece, type: string, isLoose: boolean): Piece => ({
  ...piece,
  text: `${isLoose ? `(${piece.text})` : piece.text} as ${type}`,
  rank: typescript.precedence.findIndex((level) => has(level, "as_expression")),
});

const isVar = (holder: Syntax): boolean =>
  holder.standsIn("variable_declaration") || holder.tokens.includes("var");
const withExport = (node: Syntax): Syntax => node.through("export_statement");
const leftmost = (node: Syntax): Syntax[] => node.path().filter(({ start }) => start === node.start);

/** `o.x`, `o["x"]` or `{ x } = o`. */
function runsGetter(node: Syntax): boolean {
  const name = node.is("shorthand_property_identifier_pattern")
    ? node
    : node.is("member_expression subscript_expression pair_pattern")
      ? (node.get("property") ?? node.get("key") ?? node.get("index")?.children[0])
      : undefined;
  return name !== undefined && node.source.getters.has(name.text);
}

function parameterOf(node: Syntax): Parameter {
  const name = node.get("pattern") ?? node.get("left") ?? node;
  if (!name.is("identifier")) refuse(`the parameter ${node.brief} is not a plain name; use edit`);
  return { name, fallback: node.get("value") ?? node.get("right"), type: node.get("type")?.children[0] };
}

function statementOf(declarator: Syntax): Syntax {
  const list = declarator.parent as Syntax;
  return list.children.length > 1 ? declarator : withExport(list);
}

/** Without semicolons, a line that starts with a bracket or a sign goes on from the line above. */
function joinsLineAbove(text: string, at: Syntax): boolean {
  const statement = leftmost(at).find((node) => node.is("expression_statement"));
  if (
    !statement?.standsIn("program statement_block switch_case switch_default") ||
    !CONTINUES_LINE.test(text)
  )
    return false;
  if (/;$/.test(at.source.text.slice(Math.max(0, at.start - 1), at.start))) return false;
  const above = (statement.parent as Syntax).children.filter(({ end }) => end <= at.start).slice(-2);
  return above.some(
    (node) =>
      /(expression|_declaration|export|import)/.test(node.type) &&
      !/;$/.test(node.text) &&
      !node.is("function_declaration class_declaration"),
  );
}

export const typescript: Dialect = {
  name: "typescript",
  names: "identifier shorthand_property_identifier shorthand_property_identifier_pattern",
  isLabel: (name) =>
    (name.standsIn("import_specifier.name") && name.parent?.get("alias") !== undefined) ||
    name.standsIn("export_specifier.alias") ||
    (name.standsIn("export_specifier") && name.closest("export_statement")?.get("source") !== undefined) ||
    (name.field === "name" && /^jsx_/.test(name.parent?.type ?? "") && /^[a-z]/.test(name.text)),
  binders: `variable_declarator.name formal_parameters arrow_function.parameter catch_clause.parameter
    import_specifier import_clause namespace_import import_require_clause function_declaration.name
    generator_function_declaration.name function_expression.name generator_function.name class.name
    class_declaration.name abstract_class_declaration.name enum_declaration.name function_signature.name
    internal_module.name type_parameter.name type_alias_declaration.name interface_declaration.name`,
  patterns: `required_parameter.pattern optional_parameter.pattern object_pattern array_pattern rest_pattern
    pair_pattern.value assignment_pattern.left object_assignment_pattern.left parenthesized_expression
    non_null_expression type_assertion ${CASTS}`,
  binds: (_, pattern) =>
    pattern.standsIn("for_in_statement.left")
      ? pattern.parent?.tokens.some((token) => has("const let var", token))
      : undefined,
  scopes: `${FUNCTIONS} program statement_block for_statement for_in_statement catch_clause switch_body class
    class_declaration function_signature method_signature abstract_method_signature function_type
    constructor_type call_signature construct_signature type_alias_declaration interface_declaration`,
  scopeOf(name, nearest) {
    if (isVar(name.through(this.patterns).parent as Syntax))
      return nearest.closest(`${FUNCTIONS} program`) as Syntax;
    const isOwn =
      nearest === name.parent && name.field === "name" && /_(declaration|signature)$/.test(nearest.type);
    return isOwn ? (nearest.parent?.closest(this.scopes) as Syntax) : nearest;
  },
  // The defaults of parameters do not see the body's variables.
  isVisible: (name, scope, at) =>
    !(scope.is(FUNCTIONS) && scope.get("parameters")?.contains(at) && scope.get("body")?.contains(name)),
  writes:
    "assignment_expression.left augmented_assignment_expression.left update_expression for_in_statement.left",
  imports: "import_statement",
  importOf(name) {
    const module = name.closest("import_statement")?.get("source")?.text.slice(1, -1) ?? "";
    if (name.standsIn("namespace_import")) return { module, names: [], alias: name.text };
    if (!name.standsIn("import_specifier")) return { module, names: [], defaultName: name.text };
    return {
      module,
      names: [{ name: name.parent?.get("name")?.text ?? "", alias: name.parent?.get("alias")?.text }],
    };
  },
  exports: "export_specifier export_statement.value",
  isPublic(name) {
    const holder = name.parent as Syntax;
    if (holder.is("method_definition")) return !/^(private\s|(static\s+)?#)/.test(holder.text);
    return (holder.is("variable_declarator") ? (holder.parent as Syntax) : holder).standsIn(
      "export_statement",
    );
  },

  functions: FUNCTIONS,
  eagerParts(node) {
    const isStatic = /field_definition$|_block$/.test(node.type) && node.tokens.includes("static");
    return node.children.filter((part) => isStatic || part.is("computed_property_name decorator"));
  },
  repeated: `for_statement.condition for_statement.increment for_statement.body for_in_statement.body
    while_statement do_statement`,
  isSharedByRounds(name) {
    return isVar(name.through(this.patterns).parent as Syntax);
  },
  isConditional(node) {
    const parent = node.parent as Syntax;
    if (node.field === "right")
      return has(`${LOGICAL} &&= ||= ??=`, operatorOf(parent)) || /pattern$/.test(parent.type);
    if (has("arguments index", node.field))
      return parent.all("arguments").some((part) => part.is("optional_chain") || part.tokens.includes("?."));
    return has("consequence alternative", node.field) || node.is("switch_body catch_clause");
  },
  guarded: "try_statement",
  call: "call_expression",
  member: ["member_expression", "object", "property"],
  objects: "member_expression.object subscript_expression.object",
  getters: {
    word: "get",
    names:
      /(?<=\bget\s+["']?)[#$\p{ID_Continue}]+(?=["']?\s*\()|(?<=\bdefineProperty\([^,]+,\s*["'])[^"']+(?=["'],\s*\{[^}]*\bget\b)/gu,
  },
  hasEffect: (node) =>
    node.is(`call_expression new_expression await_expression yield_expression assignment_expression class
      augmented_assignment_expression update_expression for_in_statement`) ||
    operatorOf(node) === "delete" ||
    runsGetter(node),
  allocates: (node) =>
    node.is(
      "object array regex arrow_function function_expression generator_function jsx_element jsx_self_closing_element",
    ),
  reads: (node) =>
    node.is("subscript_expression spread_element object_pattern array_pattern") || operatorOf(node) === "in",
  inspects: (node) => node.is("template_substitution"),
  exits: "return_statement throw_statement break_statement continue_statement",

  precedence: [
    "sequence_expression",
    "assignment_expression augmented_assignment_expression arrow_function yield_expression",
    "ternary_expression",
    ...["??", "||", "&&", "|", "^", "&", "== != === !==", `< > <= >= in instanceof ${CASTS}`],
    ...["<< >> >>>", "+ -", "* / %", "**"],
    "unary_expression await_expression update_expression type_assertion",
  ],
  binary: "binary_expression",
  unchained: "**",
  operands: `unary_expression await_expression type_assertion ${CASTS}`,
  atoms: `member_expression.object subscript_expression.object call_expression.function new_expression.constructor
    non_null_expression class_heritage extends_clause decorator`,
  needsParentheses({ node, text, rank }, at) {
    const parent = at.parent as Syntax;
    const operators = [node, parent].map((each) => (each.is("binary_expression") ? operatorOf(each) : ""));
    if (
      operators.every((each) => has(LOGICAL, each)) &&
      operators.filter((each) => each === "??").length === 1
    )
      return true;
    if (operators[1] === "**" && at.field === "left" && node.is("unary_expression await_expression"))
      return true;
    if (parent.is("binary_expression") && (rank !== undefined || node.is(CASTS))) return true;
    if (at.standsIn("ternary_expression.condition"))
      return node.is(
        "ternary_expression arrow_function yield_expression assignment_expression augmented_assignment_expression",
      );
    if (at.standsIn("new_expression.constructor") && text.includes("(")) return true;
    if (
      at.standsIn(this.atoms) &&
      (isNumber(node) || text.includes("?.") || (node.is("new_expression") && !node.get("arguments")))
    )
      return true;
    const starts = leftmost(at);
    if (starts.some((each) => each.standsIn("arrow_function.body")) && text.startsWith("{")) return true;
    return (
      starts.some((each) => each.is("expression_statement")) &&
      /^(\{|(async\s+)?function\b|class\b)/.test(text)
    );
  },
  spell(text, { node }, at) {
    if (at.is("shorthand_property_identifier"))
      return at.text === "__proto__"
        ? `["__proto__"]: ${text}`
        : text === at.text
          ? text
          : `${at.text}: ${text}`;
    if (node.is(`${FUNCTIONS} class`) && !node.get("name") && at.parent?.get("property")?.text === "name")
      refuse(`${at.where} reads the name that ${at.text} gives its value`);
    if (operatorOf(at.through("parenthesized_expression").parent as Syntax) === "delete")
      refuse(`the delete at ${at.where} would remove something else`);
    const isNamePlace =
      at.closest("type_query") || (at.field === "name" && /^jsx_/.test(at.parent?.type ?? ""));
    if (
      isNamePlace &&
      !(at.closest("type_query") ? /^[\p{L}_$][\p{L}\d_$.]*$/u : /^\p{Lu}[\w$]*$|^[\w$]+(\.[\w$]+)+$/u).test(
        text.replace(/^(true|false|null)$/, ""),
      )
    )
      refuse(`${at.where} needs a name where ${at.brief} stands; change that use first`);
    // Called as a member, it would get the object as its `this`.
    const isCallee = at
      .through("parenthesized_expression non_null_expression")
      .standsIn("call_expression.function");
    const spelled =
      isCallee && (node.is("member_expression subscript_expression") || text === "eval")
        ? `(0, ${text})`
        : text;
    return joinsLineAbove(spelled, at) ? `;${spelled}` : spelled;
  },

  variableOf(name) {
    const declarator = name.parent as Syntax;
    const value = declarator.get("value");
    if (!name.standsIn("variable_declarator.name") || !value) return undefined;
    if (declarator.parent?.tokens.includes("using"))
      refuse(`${name.text} is disposed of at the end of its block`);
    return { name, value, type: declarator.get("type")?.children[0], statement: statementOf(declarator) };
  },
  typed(piece, { type }) {
    if (!type || has("string number boolean bigint", type.text)) return piece;
    return cast(
      piece,
      type.text,
      /^(?!member|call|new|subscript).*(_expression|arrow_function)$/.test(piece.node.type),
    );
  },
  functionAt(name) {
    const holder = name.parent as Syntax;
    const node = holder.is("variable_declarator") ? holder.get("value") : holder;
    const isFunction = node?.is(FUNCTIONS) && !/field_definition$/.test(node.type);
    return name.field === "name" && isFunction ? node : undefined;
  },
  simpleFunction(node, name) {
    const trait = node.tokens.find((token) => has("async * get set", token));
    if (trait) refuse(`${name.text} is declared with \`${trait}\`, so a call is more than its expression`);
    const before = node.parent?.children[node.parent.children.indexOf(node) - 1];
    if (node.get("decorator") || before?.is("decorator"))
      refuse(`${name.text} has a decorator, which a call runs`);
    const body = node.get("body") as Syntax;
    const [only, second] = body.children;
    const returned = only?.is("return_statement") && !second ? only.children[0] : undefined;
    const result = body.is("statement_block") ? returned : body;
    if (!result) refuse(`the body of ${name.text} is more than one returned expression; use edit`);
    const own = result.all().filter((each) => ownerOfThis(each) === node);
    const isMethod = node.is("method_definition");
    const bound = own.find(
      (each) => has("arguments super new.target", each.text) || (each.is("this") && !isMethod),
    );
    if (bound) refuse(`${name.text} uses ${bound.brief}, which means something else at a call`);
    const list = node.get("parameters")?.children ?? [node.get("parameter") as Syntax];
    return {
      node,
      statement: node.standsIn("variable_declarator") ? statementOf(node.parent as Syntax) : withExport(node),
      parameters: list.filter((each) => !each.get("pattern")?.is("this")).map(parameterOf),
      result,
      receivers: isMethod ? own.filter((each) => each.is("this")) : undefined,
    };
  },
};
