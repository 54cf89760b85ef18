import { commentsAbove } from "../../../refactor/signature/docs";
import type { Renaming, SignatureRules, Temporary } from "../../../refactor/signature/rules";
import { lookUp, scopeOf } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { inlining } from "../inline";
import { attributesOn, declarationsAt, faultIn, spell, withAttributes } from "./declarations";
import { mentions, originOf, otherUses, ownerOf, useAt } from "./uses";

/** Members of the standard library that a project's own often share a name with. */
const COMMON =
  /^(new|from|into|default|len|is_empty|get|set|insert|remove|push|pop|add|next|iter|map|filter|fold|find|join|split|contains|write|read|flush|clear|extend|parse|path|take|build|run|name|kind)$/;

const binding = ({ name = "_", text }: Temporary): string => `let ${name} = ${text};`;

/** Where the format strings of macros take the parameter by its name. */
function inFormatStrings(parameter: Syntax, to: string): Renaming[] {
  const hole = new RegExp(
    `\\{\\{|(?<=\\{)${parameter.text}(?=[:}])|(?<=\\{[^{}]*[:.<>^0])${parameter.text}(?=\\$)`,
    "g",
  );
  return scopeOf(parameter)
    .find("string_literal raw_string_literal")
    .flatMap((literal) => {
      const list = literal.parent as Syntax;
      const isFormat =
        list.is("token_tree") || list.children.some(({ impliedName }) => impliedName === parameter.text);
      if (!isFormat || lookUp(parameter.text, literal) !== parameter) return [];
      // Only the first string formats, but for those that `assert_eq!` compares.
      const skipped = /_(eq|ne)!$/.test(list.parent?.get("function")?.text ?? "") ? 2 : 0;
      if (
        list.children.slice(skipped).find((each) => each.is("string_literal raw_string_literal")) !== literal
      )
        return [];
      return [...literal.text.matchAll(hole)]
        .filter(([found]) => found !== "{{")
        .map(({ index, 0: { length } }) => ({
          start: literal.start + index,
          end: literal.start + index + length,
          text: to,
        }));
    });
}

function renamedAt(use: Syntax, to: string): Renaming[] {
  const { start, end, text, source } = use;
  if (use.standsIn("shorthand_field_initializer")) return [{ start, end, text: `${text}: ${to}` }];
  if (!use.standsIn("token_tree")) return [{ start, end, text: to }];
  // Among a macro's tokens, only the neighbours tell a field, a path or a macro from a variable.
  const braces = use.parent as Syntax;
  const [before, after] = [source.text.slice(braces.start, start), source.text.slice(end, end + 40)];
  const isField =
    braces.text.startsWith("{") && /^\p{Lu}/u.test(braces.sibling(-1)?.text ?? "") && /[{,]\s*$/.test(before);
  if (/^(::|!(?!=))/.test(after) || (isField && /^\s*:/.test(after))) return [];
  return [{ start, end, text: isField && /^\s*[,}]/.test(after) ? `${text}: ${to}` : to }];
}

export const signature: SignatureRules = {
  code: inlining,
  withParameters: (list) => `fn f(${list}) {}`,
  withArgument: (value) => `const _: () = f(${value});`,
  declarationsAt,
  faultIn,
  spell,
  ownerOf,
  docsOf: ({ node }) => [{ start: commentsAbove(withAttributes(node)).start, end: node.start }],
  async reliance(project, { name, node }) {
    if (/no_mangle|export_name/.test(attributesOn(node)) || node.closest("foreign_mod_item"))
      return "code in another language shares it";
    return (await originOf(project, name)) ? undefined : "it implements a library's trait";
  },
  hasExactTypes: true,

  renamed: (parameter, uses, to) => [
    ...uses.flatMap((use) => renamedAt(use, to)),
    ...inFormatStrings(parameter, to),
  ],
  isCopied: (type) => type?.is("primitive_type reference_type") === true,

  mentions,
  useAt,
  otherUses,
  isCommon: async (_, { text }) => COMMON.test(text),

  spread: (name) => name,
  // The compiler knows the prelude, other crates, and what a glob brings in.
  isGlobal: ({ text, source, end }) =>
    !/^[\p{Ll}_]/u.test(text) || /^(::|[!(])/.test(source.text.slice(end, end + 2)) || text.endsWith("!"),
  pure: /\.(clone|len|is_empty|to_(string|owned|vec)|as_(str|ref|bytes|slice|deref|path)|into)$|^(String|Vec|Box|Path|PathBuf|Default)::(new|from|default)$|^format!$/,
  movesArguments: true,
  isStatement: (node) =>
    node.standsIn("block") && !node.type.endsWith("_item") && withAttributes(node) === node,
  statementFor: binding,
  enclosed(temporaries, call, node) {
    const block = `{ ${temporaries.map(binding).join(" ")} ${call} }`;
    return node.standsIn(
      "arguments match_arm.value closure_expression.body let_declaration.value field_initializer",
    ) || !node.parent?.parent?.parent
      ? block
      : `(${block})`;
  },
  wrappable: "arguments let_declaration.value field_initializer.value return_expression",
  wrapper: (parameters, call) => `|${parameters.map(({ name }) => name).join(", ")}| ${call}`,
};
