import { posix } from "node:path";
import { refuse } from "../../base/errors";
import { pathText, say } from "../../base/message";
import { routeTo } from "../../refactor/inline/route";
import type { InlineProject, InlineRules, Parameter, Piece } from "../../refactor/inline/rules";
import { folderOf } from "../../refactor/inline/rules";
import { effectsOf, isNumber, operatorOf } from "../../semantics/effects";
import { changes, declarationOf, isImported, isName, mentionsOf } from "../../semantics/scopes";
import { has, type Syntax } from "../../syntax/tree";
import { COMPONENT } from "./file-names";
import { CASTS, FUNCTIONS, LOGICAL, model, ownerOfThis } from "./model";
import { isRelative, relativePath } from "./modules";
import { CONTINUES_LINE } from "./outline/editing";

const cast = (piece: Piece, type: string, isLoose: boolean): Piece => ({
  ...piece,
  text: `${isLoose ? `(${piece.text})` : piece.text} as ${type}`,
  rank: inlining.precedence.findIndex((level) => has(level, "as_expression")),
});

const withExport = (node: Syntax): Syntax => node.through("export_statement");
const leftmost = (node: Syntax): Syntax[] => node.path().filter(({ start }) => start === node.start);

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

/** An imported `let` follows the assignments in its own module. */
async function remoteWriteTo(project: InlineProject, name: Syntax): Promise<Syntax | undefined> {
  const declaration = declarationOf(name);
  if (!declaration || !isImported(declaration)) return undefined;
  const original = model.importOf(declaration).names[0]?.name;
  if (!original) return undefined;
  for (const keyword of ["let", "var"])
    for (const path of await project.filesWith(`export ${keyword} ${original}`, name.source)) {
      const exported = (await project.source(path)).names.get(original)?.find(model.isPublic);
      const write = exported && mentionsOf(exported).find(changes);
      if (write) return write;
    }
  return undefined;
}

/** A regular expression's only state is `lastIndex`, which `test` and `exec` move under the flags `g` and `y`. */
function isStatelessUse(use: Syntax, flags: string): boolean {
  if (flags.includes("y")) return false;
  const member = use.standsIn("member_expression.object") ? use.parent?.get("property")?.text : undefined;
  if (member) return has(flags.includes("g") ? "source flags" : "source flags test exec", member);
  const callee = use.parent?.children[0] === use ? use.parent.parent?.get("function") : undefined;
  return has("match matchAll replace replaceAll search split", callee?.get("property")?.text ?? "");
}

const TAKES_ONE_STATEMENT = `if_statement else_clause for_statement.body for_in_statement while_statement
  do_statement labeled_statement with_statement`;

const LOADS_RELATIVE = /^(import|require(\.resolve)?)\(["'`]\./;

const DEFINED =
  "number string template_string true false null object array arrow_function regex new_expression";

export const inlining: InlineRules = {
  ...model,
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
      refuse(say`${at.where} reads the name that ${at.text} gives its value`);
    if (operatorOf(at.through("parenthesized_expression").parent as Syntax) === "delete")
      refuse(say`the delete at ${at.where} would remove something else`);
    const isNamePlace =
      at.closest("type_query") || (at.field === "name" && /^jsx_/.test(at.parent?.type ?? ""));
    if (
      isNamePlace &&
      !(at.closest("type_query") ? /^[\p{L}_$][\p{L}\d_$.]*$/u : /^\p{Lu}[\w$]*$|^[\w$]+(\.[\w$]+)+$/u).test(
        text.replace(/^(true|false|null)$/, ""),
      )
    )
      refuse(say`${at.where} needs a name where ${at.brief} stands; change that use first`);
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
  hidesIdentity: ({ bare }, uses) =>
    bare.is("regex") && uses.every((use) => isStatelessUse(use, bare.get("flags")?.text ?? "")),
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

  isMethod: (name) => name.standsIn("method_definition"),
  overriding:
    "public_field_definition.name field_definition.property method_signature abstract_method_signature",
  reflection: ["eval"],
  isClosed: ({ source, text }) =>
    /^\s*(import|export)\b|\brequire\(|\bexports\b/m.test(source.text) &&
    !source.names.get(text)?.some((each) => each.standsIn(model.exports ?? "")),
  isRequired: (node) =>
    isName(node) && declarationOf(node)?.closest("variable_declarator")?.text.includes("require(") === true,
  async unseenUse({ context }, name) {
    const paths = model.isPublic(name) ? await context.workspace.filesContaining(name.text) : [];
    const component = paths.find((path) => COMPONENT.test(path));
    return component ? { where: pathText(component) } : undefined;
  },
  async refuseVariable(project, { name, value, statement }, uses) {
    const isDelayed = (use: Syntax): boolean => {
      const { closure, passed } = routeTo(use, statement);
      return closure !== undefined || passed.some(model.hasEffect);
    };
    for (const operand of effectsOf(value).operands) {
      const write = await remoteWriteTo(project, operand);
      if (write && uses.some(isDelayed))
        refuse(say`${operand.text} may change at ${write.where}, before ${name.text} is used`);
    }
  },
  missingArgument: { text: "undefined", isGiven: (value) => value.is(DEFINED) },
  argument(piece, { type }, use, call) {
    const needsAny =
      type?.text === "any" && use.standsIn(this.atoms) && /\.[cm]?tsx?$/.test(call.source.path);
    return needsAny
      ? cast(piece, "any", !piece.node.is("identifier member_expression call_expression this"))
      : piece;
  },
  isUniversal: (name) => !/^(__(file|dir)name|module|exports)$/.test(name),
  refuseIfBoundToPlace(node, code, at) {
    if (node.is("this super meta_property") || node.text === "arguments") {
      const owner = ownerOfThis(node);
      if (!(owner && code.contains(owner)) && (owner !== ownerOfThis(at) || node.source !== at.source))
        refuse(say`${node.brief} means something else at ${at.where}`);
    }
    if (node.is("call_expression") && LOADS_RELATIVE.test(node.text) && folderOf(node) !== folderOf(at))
      refuse(say`${node.brief} means something else at ${at.where}`);
    if (node.is("private_property_identifier") && node.closest("class_body") !== at.closest("class_body"))
      refuse(say`${node.text} is private to its class, and ${at.where} is outside it`);
  },
  emptyStatement: (statement) => (statement.standsIn(TAKES_ONE_STATEMENT) ? "{}" : undefined),
  rebased: (module, from, to) =>
    isRelative(module) && from !== to ? relativePath(`${to}/file`, posix.join(from, module)) : module,
  bareImport: (statement) =>
    `import ${statement.get("source")?.text}${statement.text.endsWith(";") ? ";" : ""}`,
};
