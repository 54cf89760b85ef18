import { ATOM, type Dialect, divides, isNumber, operatorOf } from "../../../refactor/inline/rules";
import { declarationOf } from "../../../semantics/scopes";
import { has, refuse, type Syntax } from "../../../syntax/tree";

/** Macros whose arguments are expressions, and which are therefore parsed as calls. */
const CALL_LIKE =
  /\b(e?print(?:ln)?|format(?:_args)?|write(?:ln)?|panic|(?:debug_)?assert(?:_eq|_ne)?|unreachable|todo|unimplemented)!(?=\()/g;
const NUMERIC = /^([iu](8|16|32|64|128|size)|f32|f64)$/;
const BLOCKS = "block unsafe_block if_expression match_expression loop_expression";
const ITEMS = "function_item const_item static_item struct_item enum_item mod_item type_item trait_item";

const macroOf = (node: Syntax | undefined): string | undefined =>
  node?.is("arguments") ? /^(\w+)!$/.exec(node.parent?.get("function")?.text ?? "")?.[1] : undefined;
const isMutable = (node: Syntax | undefined): boolean =>
  node?.children.some((each) => each.is("mutable_specifier")) === true;

/** The names that a format string takes from its surroundings. */
function captured(list: Syntax): string[] {
  const macro = macroOf(list);
  if (!macro) return [];
  const format = list.children[/_(eq|ne)$/.test(macro) ? 2 : /assert|write/.test(macro) ? 1 : 0];
  if (!format?.is("string_literal raw_string_literal")) return [];
  const holes = format.text.replaceAll("{{", "").match(/(?<!\\u)\{[^{}]*\}/g) ?? [];
  const names = holes.flatMap(
    (hole) => hole.match(/(?<=^\{)[\p{L}_][\p{L}\d_]*|[\p{L}_][\p{L}\d_]*(?=\$)/gu) ?? [],
  );
  const given = list.children.map((each) => each.is("assignment_expression") && each.get("left")?.text);
  return [...new Set(names)].filter((name) => !given.includes(name));
}

/** The operand that decides the type of a sum or a negation. */
const leading = (node: Syntax): Syntax =>
  node.is("binary_expression unary_expression parenthesized_expression")
    ? leading(node.children[0] as Syntax)
    : node;

export const rust: Dialect = {
  name: "rust",
  mask: (text) => text.replace(CALL_LIKE, "$1_").replace(/\bvec!(?=\[)/g, "    "),
  impliedNames: captured,
  names: "identifier self",
  isLabel(name) {
    if (name.standsIn("token_tree"))
      return /(?<!\.)\.$|::$/.test(name.source.text.slice(name.start - 2, name.start));
    if (name.standsIn("assignment_expression.left")) return macroOf(name.parent?.parent) !== undefined;
    if (name.closest("use_declaration")) return name.field === "path" || name.parent?.field === "path";
    return name.standsIn("scoped_identifier.name macro_invocation.macro enum_variant.name attribute");
  },
  binders: `let_declaration.pattern let_condition.pattern for_expression.pattern parameter.pattern closure_parameters
    match_pattern. self_parameter function_item.name const_item.name static_item.name struct_item.name enum_item.name
    mod_item.name type_item.name trait_item.name`,
  patterns: `tuple_pattern tuple_struct_pattern. struct_pattern. field_pattern slice_pattern reference_pattern ref_pattern
    mut_pattern or_pattern captured_pattern parenthesized_expression tuple_expression array_expression
    struct_expression.body field_initializer_list field_initializer.value shorthand_field_initializer`,
  binds(name, pattern) {
    if (name.closest("use_declaration")) return true;
    return /^\p{Lu}/u.test(name.text) && !pattern.standsIn(ITEMS) ? false : undefined;
  },
  scopes: `source_file declaration_list block function_item function_signature_item closure_expression match_arm
    if_expression while_expression for_expression`,
  scopeOf(name, nearest) {
    return name.standsIn("function_item.name") ? (nearest.parent?.closest(this.scopes) as Syntax) : nearest;
  },
  isVisible(name, scope, at) {
    const holder = name.through(this.patterns).parent as Syntax;
    if (holder.is(ITEMS) || name.closest("use_declaration")) return !scope.standsIn("impl_item trait_item");
    if (scope.is("if_expression") && scope.get("alternative")?.contains(at)) return false;
    return at.start >= (holder.is("let_declaration") ? holder : (holder.get("value") ?? name)).end;
  },
  shadows: true,
  writes: "assignment_expression.left compound_assignment_expr.left",
  copies: true,
  lends(use) {
    const whole = use.through(`${this.objects} parenthesized_expression`);
    if (whole.standsIn("reference_expression") && isMutable(whole.parent)) return true;
    const isMatched = whole.standsIn("let_declaration.value let_condition.value match_expression.value");
    if (isMatched && /\bref\s+mut\b/.test(whole.parent?.text ?? "")) return true;
    const mayBorrow =
      (whole !== use && whole.standsIn("call_expression.function")) || use.standsIn("token_tree");
    const holder = declarationOf(use)?.parent;
    return mayBorrow && (isMutable(holder) || isMutable(holder?.get("type"))) ? "maybe" : false;
  },
  imports: "use_declaration",
  importOf(name) {
    const own = name.standsIn("use_as_clause")
      ? (name.parent?.get("path") as Syntax)
      : name.through("scoped_identifier");
    const prefixes = own
      .path()
      .flatMap((each) => (each.is("scoped_use_list") ? (each.get("path")?.text ?? []) : []));
    const parts = [...prefixes.reverse(), own.text].join("::").split("::");
    const last = parts.pop() as string;
    return {
      module: parts.join("::"),
      names: [{ name: last, alias: name.field === "alias" ? name.text : undefined }],
    };
  },
  isPublic: (name) => name.parent?.children[0]?.text === "pub",

  functions: "function_item closure_expression async_block",
  repeated: "for_expression.body while_expression loop_expression",
  isConditional(node) {
    const macro = macroOf(node.parent) ?? "";
    const eager = macro.startsWith("debug_")
      ? 0
      : macro === "assert"
        ? 1
        : macro.startsWith("assert")
          ? 2
          : Infinity;
    return (
      (node.parent?.children.indexOf(node) as number) >= eager ||
      has("consequence alternative", node.field) ||
      node.is("match_block") ||
      (node.standsIn("let_chain") && node.parent?.children[0] !== node) ||
      (node.field === "right" && has("&& ||", operatorOf(node.parent as Syntax)))
    );
  },
  rightFirst: "assignment_expression compound_assignment_expr",
  call: "call_expression",
  member: ["field_expression", "value", "field"],
  objects: "field_expression.value index_expression",
  hasEffect: (node) =>
    (node.is("call_expression") && !/^(Some|Ok|Err)$/.test(node.get("function")?.text ?? "")) ||
    node.is(
      "macro_invocation await_expression try_expression unsafe_block loop_expression while_expression for_expression",
    ),
  allocates: (node) =>
    node.is(
      "struct_expression array_expression closure_expression async_block range_expression call_expression",
    ),
  reads: (node) => node.is("index_expression") || (node.is("unary_expression") && operatorOf(node) === "*"),
  canFail: (node) => node.is("index_expression") || (node.is("binary_expression") && divides(node)),
  exits: "return_expression break_expression continue_expression",

  precedence: [
    ...["", "closure_expression assignment_expression", "range_expression", "||", "&&", "== != < <= > >="],
    ...[
      "|",
      "^",
      "&",
      "<< >>",
      "+ -",
      "* / %",
      "type_cast_expression",
      "unary_expression reference_expression",
    ],
  ],
  binary: "binary_expression range_expression",
  unchained: "== != < <= > >= range_expression",
  operands: "unary_expression reference_expression type_cast_expression",
  atoms: "field_expression.value call_expression.function try_expression await_expression",
  needsParentheses({ node, text, rank }, at) {
    const parent = at.parent as Syntax;
    if (rank === ATOM) return false;
    if (parent.is("index_expression") && parent.children[0] === at)
      return (
        /_expression$/.test(node.type) &&
        !node.is("call_expression field_expression index_expression array_expression") &&
        !text.startsWith("vec!")
      );
    if (at.standsIn("call_expression.function") && node.is("field_expression")) return true;
    if (/\bas\s+\w+$/.test(text) && /^\s*</.test(at.source.text.slice(at.end, at.end + 9))) return true;
    if (
      node.is(BLOCKS) &&
      (at.standsIn(`${this.atoms} ${this.binary} ${this.operands}`) || parent.get("alternative")?.is("block"))
    )
      return true;
    const around = parent.closest(
      "if_expression while_expression for_expression match_expression block match_arm arguments parenthesized_expression",
    );
    return (
      /^(if|while|for|match)_expression$/.test(around?.type ?? "") &&
      node.all("arguments").some((each) => each.is("struct_expression"))
    );
  },
  spell(text, _, at) {
    if (at.standsIn("token_tree"))
      refuse(`${at.text} is an argument of a macro at ${at.where}, which may do anything with its text`);
    if (at.standsIn("shorthand_field_initializer")) return `${at.text}: ${text}`;
    if (!at.impliedName) return text;
    return `${/,\s*$/.test(at.source.text.slice(at.parent?.start, at.start)) ? "" : ","} ${at.text} = ${text}`;
  },

  variableOf(name) {
    const holder = name.parent as Syntax;
    const value = holder.get("value");
    if (!holder.is("let_declaration const_item static_item") || !value || holder.get("alternative"))
      return undefined;
    if (holder.parent?.standsIn("trait_item") || holder.parent?.parent?.get("trait"))
      refuse(`${name.text} belongs to a trait, so its value depends on the type`);
    const above = holder.parent?.children[holder.parent.children.indexOf(holder) - 1];
    if (above?.is("attribute_item"))
      refuse(`${name.text} has the attribute ${above.brief}; remove that first`);
    return { name, value, type: holder.get("type"), statement: holder, isConstant: holder.is("const_item") };
  },
  typed(piece, { value, type }, at) {
    const { node, text } = piece;
    if (!type || (/^(bool|char|&('static )?str)$/.test(type.text) && /_literal$|^binary/.test(node.type)))
      return piece;
    const first = leading(node);
    if (NUMERIC.test(type.text) && isNumber(first)) {
      const end = first.end - (text === value.text ? value : node).start;
      const isTyped =
        /[iu](\d+|size)$/.test(first.text) || (type.text[0] === "f" && /f\d\d$/.test(first.text));
      return isTyped
        ? piece
        : {
            ...piece,
            text: `${text.slice(0, end)}${first.text.endsWith(".") ? "0" : ""}_${type.text}${text.slice(end)}`,
          };
    }
    const statesType = (node.get("type") ?? node.get("name"))?.text === type.text;
    if (
      statesType ||
      at.closest("match_pattern") ||
      (NUMERIC.test(type.text) && !first.is(`call_expression try_expression ${BLOCKS}`))
    )
      return piece;
    // The type may choose an impl or cause a coercion.
    return { ...piece, text: `std::convert::identity::<${type.text}>(${text})`, rank: ATOM };
  },
  server: async () => (await import("./calls")).inlineCalls,
  functionAt: (name) => (name.standsIn("function_item.name") ? name.parent : undefined),
};
