import { refuse } from "../../../base/errors";
import { say } from "../../../base/message";
import type { InlineRules } from "../../../refactor/inline/rules";
import { ATOM } from "../../../refactor/inline/rules";
import { isNumber } from "../../../semantics/effects";
import { scopeOf } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { model } from "../model";
import { hasSuffix, inferredType, isOpen } from "./numbers";
import { refuseVariable } from "./variable";

const PRELUDE = /^(Some|None|Ok|Err|Option|Result|Vec|String|Box|std|core|crate|[iuf](\d+|size)|\w+!)$/;
const NUMERIC = /^([iu](8|16|32|64|128|size)|f32|f64)$/;
const BLOCKS = "block unsafe_block if_expression match_expression loop_expression";

/** The operand that decides the type of a sum or a negation. */
const leading = (node: Syntax): Syntax =>
  node.is("binary_expression unary_expression parenthesized_expression")
    ? leading(node.children[0] as Syntax)
    : node;

export const inlining: InlineRules = {
  ...model,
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
      refuse(say`${at.text} is an argument of a macro at ${at.where}, which may do anything with its text`);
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
  inferredType,
  typed(piece, { value, type: declared, inferred }, at) {
    const { node, text } = piece;
    const type = declared?.text ?? inferred;
    if (!type || (/^(bool|char|&('static )?str)$/.test(type) && /_literal$|^binary/.test(node.type)))
      return piece;
    const first = leading(node);
    if (NUMERIC.test(type) && isNumber(first)) {
      const end = first.end - (text === value.text ? value : node).start;
      const suffix = `${first.text.endsWith(".") ? "0" : ""}_${type}`;
      return hasSuffix(first) ? piece : { ...piece, text: text.slice(0, end) + suffix + text.slice(end) };
    }
    const statesType = (node.get("type") ?? node.get("name"))?.text === type;
    const isSettled =
      NUMERIC.test(type) && !first.is(`call_expression try_expression ${BLOCKS}`) && !isOpen(node);
    if (statesType || isSettled || at.closest("match_pattern")) return piece;
    // The type may choose an impl, cause a coercion, or settle that of another variable.
    return { ...piece, text: `std::convert::identity::<${type}>(${text})`, rank: ATOM };
  },

  server: async () => (await import("./calls")).inlineCalls,
  functionAt: (name) => (name.standsIn("function_item.name") ? name.parent : undefined),

  hasBuildVariants: true,
  isMethod: (name) => scopeOf(name).standsIn("impl_item trait_item"),
  moduleOf: (node) => node.closest("mod_item"),
  isUniversal: (name) => PRELUDE.test(name),
  refuseIfBoundToPlace(node, _, at) {
    if (node.text === "Self" && node.closest("impl_item") !== at.closest("impl_item"))
      refuse(say`Self is another type at ${at.where}`);
  },
  rebased: (module) => (/^(self|super)\b/.test(module) ? undefined : module),
  refuseVariable,
};
