import { commentsAbove } from "../../../refactor/signature/docs";
import type { SignatureRules } from "../../../refactor/signature/rules";
import { isName } from "../../../semantics/scopes";
import { implicitCallerOf } from "../called-by-name";
import { JAVASCRIPT } from "../file-names";
import { inlining } from "../inline";
import { isJsxFactory, isJsxRuntimeExport } from "../jsx-callers";
import { ownerOfThis } from "../model";
import { programsOf } from "../project/programs";
import { isLibraryName } from "../rename/library-names";
import { constructorsOf, declarationsAt, spell } from "./declarations";
import { typeMentions, typeReliance, withOwnType } from "./named-types";
import { CLASSES, mentions, ownerName, servesLibrary } from "./relatives";
import { otherUses, useAt } from "./uses";

const HOST_GLOBALS =
  /^(window|document|self|location|navigator|localStorage|require|module|exports|__(dir|file)name)$/;
const AROUND_DECLARATION = `export_statement ambient_declaration lexical_declaration variable_declaration
  member_expression assignment_expression expression_statement`;

export const signature: SignatureRules = {
  code: inlining,
  withParameters: (list) => `class C { f(${list}) {} }`,
  withArgument: (value) => `f(${value});`,
  declarationsAt,
  standsFor: constructorsOf,
  spell,
  ownerOf: (declaration) => ownerName(declaration)?.text,
  docsOf({ name }) {
    let node = (name.parent ?? name).through(AROUND_DECLARATION);
    while (node.sibling(-1)?.is("decorator")) node = node.sibling(-1) ?? node;
    return [commentsAbove(node)];
  },
  async reliance(project, declaration) {
    const { source, text } = declaration.name;
    if (isJsxRuntimeExport(source.path, text) || (await isJsxFactory(project.context.workspace, text)))
      return "compiled JSX calls it";
    const caller = isName(declaration.name) ? undefined : implicitCallerOf(text);
    if (caller) return caller;
    return (await servesLibrary(project, declaration))
      ? "it implements a member that a library declares"
      : typeReliance(project, declaration);
  },
  prepared: withOwnType,

  renamed: (parameter, uses, to) =>
    uses.map(({ start, end, type }) => ({
      start,
      end,
      text: type.startsWith("shorthand") ? `${parameter.text}: ${to}` : to,
    })),
  reflectionIn: ({ node }, _, moves) =>
    moves
      ? node.source.names
          .get("arguments")
          ?.find((name) => name.is("identifier") && ownerOfThis(name) === node)
      : undefined,

  mentions: async (project, declaration) => [
    ...(await mentions(project, declaration)),
    ...(await typeMentions(project, declaration)),
  ],
  useAt,
  otherUses,
  inherits: ({ name }) => name.closest(CLASSES)?.children.some((each) => each.is("class_heritage")) === true,
  isCommon: async ({ context }, { source, text }) =>
    isLibraryName(await programsOf(context, [source.path]), text),

  spread: (name, kind) => (kind ? `...${name}` : name),
  omitted: "undefined",
  importsTypesApart: true,
  // In TypeScript, the gate knows the global types.
  isGlobal: ({ text }, at) =>
    text in globalThis ||
    HOST_GLOBALS.test(text) ||
    (/^\p{Lu}\p{L}*\p{Ll}/u.test(text) && !JAVASCRIPT.test(at.source.path)),
  pure: /^(String|Number|Boolean|Map|Set|Math\.(min|max|abs|floor|ceil|round)|Object\.keys|path\.(join|dirname|basename))$/,
  isStatement: (node) => node.standsIn("program statement_block switch_case.body switch_default.body"),
  statementFor({ name, text, value }, { source, text: next }) {
    const end = /;\r?$/m.test(source.text) || !/^\p{L}/u.test(next) ? ";" : "";
    if (name) return `const ${name} = ${text}${end}`;
    return value.is("call_expression new_expression await_expression") && /^(?!function\b)\p{L}/u.test(text)
      ? text + end
      : `void (${text})${end}`;
  },
  enclosed(temporaries, call, node) {
    // These mean something else inside a function, or decide whether the arguments are evaluated at all.
    if (
      node.find("await_expression yield_expression optional_chain super").length ||
      node.tokens.includes("?.")
    )
      return undefined;
    if (
      node
        .path()
        .some(
          (outer) =>
            outer.start === node.start &&
            outer.standsIn("program statement_block switch_case switch_default"),
        )
    )
      return undefined;
    const names = temporaries.map(({ name }, i) => name ?? `_${i}`);
    return `((${names.join(", ")}) => ${call})(${temporaries.map(({ text }) => text).join(", ")})`;
  },
  wrappable:
    "arguments pair.value object array variable_declarator.value assignment_expression.right return_statement jsx_expression",
  wrapper(parameters, call, { node, declaration, carry }) {
    const isTyped = !JAVASCRIPT.test(node.source.path);
    // An argument gets its types from the callee.
    const needsTypes =
      isTyped && !node.standsIn("arguments jsx_expression") && !declaration.node.get("type_parameters");
    const list = parameters.map(({ name, kind, type, isOptional }) => {
      const head = kind === "rest" ? `...${name}` : isTyped && isOptional ? `${name}?` : name;
      return needsTypes && type ? `${head}: ${carry(type)}` : head;
    });
    return `${node.is("shorthand_property_identifier") ? `${node.text}: ` : ""}(${list.join(", ")}) => ${call}`;
  },
};
