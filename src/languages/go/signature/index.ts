import { posix } from "node:path";
import { locate } from "../../../lsp/defaults";
import { commentsAbove } from "../../../refactor/signature/docs";
import { listOf } from "../../../refactor/signature/lists";
import type { SignatureProject } from "../../../refactor/signature/project";
import { placeOf } from "../../../refactor/signature/project";
import type { Argument, Declaration, SignatureRules, Use } from "../../../refactor/signature/rules";
import { REPLACED } from "../../../refactor/signature/rules";
import { effectsOf, writesTo } from "../../../semantics/effects";
import { fileOf } from "../../../semantics/model";
import { changes, declarationOf, isImported, isLocal } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { serverForFile } from "../gopls";
import { inlining } from "../inline";
import { isExported } from "../tree";
import { declarationsAt, faultIn, interpret, spell } from "./declarations";

const PREDECLARED =
  /^(u?int\d*|uintptr|float\d+|complex\d*|byte|rune|bool|string|error|any|comparable|len|cap|min|max|make|new|append|copy|delete|clear|close|panic|recover|print(ln)?|real|imag)$/;
/** The methods that the standard library looks for at run time, whatever a package imports. */
const DYNAMIC =
  /^(String|GoString|Format|Error|Unwrap|Is|As|(Marshal|Unmarshal)(JSON|Text|Binary|XML|YAML))$/;

const packageOf = ({ source }: Syntax): string | undefined =>
  source.root.find("package_identifier", "function_declaration method_declaration")[0]?.text;

/** 1 for a method expression, such as `T.m` or `(*pkg.T).m`. */
async function receiversOf(
  project: SignatureProject,
  callee: Syntax,
  { node }: Declaration,
): Promise<number> {
  let owner = node.is("method_declaration method_elem") ? callee.get("operand")?.bare : undefined;
  while (owner?.is("unary_expression index_expression")) owner = owner.get("operand")?.bare;
  const qualifier = owner?.is("selector_expression") ? owner.get("operand") : undefined;
  const isOfPackage = qualifier?.is("identifier") && isImported(declarationOf(qualifier) ?? qualifier);
  const name = isOfPackage ? owner?.get("field") : owner?.is("identifier") ? owner : undefined;
  return Number(
    name !== undefined && (await project.definitionOf(name))?.standsIn("type_spec type_alias") === true,
  );
}

async function useAt(project: SignatureProject, name: Syntax, root: Declaration): Promise<Use | undefined> {
  const callee = name.standsIn("selector_expression.field qualified_type.name")
    ? (name.parent as Syntax)
    : name;
  const node = callee.through(
    "parenthesized_expression index_expression.operand generic_type.type type_instantiation_expression.type",
  );
  const parent = node.parent as Syntax;
  const receivers = await receiversOf(project, callee, root);
  // The grammar takes `f[T](x)` for a conversion.
  if (node.standsIn("call_expression.function type_conversion_expression.type")) {
    const given = parent.get("arguments");
    const values = given?.children ?? parent.getAll("operand");
    const list = given
      ? listOf(given)
      : { start: node.sibling(1)?.start ?? node.end, end: parent.end, items: values };
    const isShort =
      values.length === 1 && root.parameters.filter(({ isOptional }) => !isOptional).length + receivers > 1;
    const all = values.map(
      (value): Argument => ({
        start: value.start,
        end: value.end,
        value,
        spread: isShort || value.is("variadic_argument") ? "rest" : undefined,
      }),
    );
    return isShort && receivers
      ? { kind: "obstacle", reason: "its arguments are spread" }
      : { kind: "call", node: parent, list, arguments: all, receivers };
  }
  if (node.standsIn("binary_expression")) return undefined;
  const holder = parent.is("expression_list") && parent.children.length === 1 ? parent.parent : undefined;
  const variable =
    holder?.is("short_var_declaration var_spec") && !holder.get("type")
      ? (holder.get("name") ?? holder.get("left")?.children[0])
      : undefined;
  if (variable && isLocal(variable) && !writesTo(variable).length)
    return { kind: "alias", name: variable, receivers };
  if (parent.field === "left") return REPLACED;
  return { kind: "value", node, callee: node, receivers };
}

async function reliance(
  { context }: SignatureProject,
  { name, node, body }: Declaration,
): Promise<string | undefined> {
  const { path, text } = name.source;
  if (node.is("function_declaration")) {
    const isTest = path.endsWith("_test.go") && /^(Test|Benchmark|Example|Fuzz)/.test(name.text);
    if (isTest || /^(main|init)$/.test(name.text)) return "Go itself calls it";
    const { start, end } = commentsAbove(node);
    return !body || /^\/\/(export|go:linkname) /m.test(text.slice(start, end))
      ? "code in another language shares it"
      : undefined;
  }
  if (!node.is("method_declaration")) return undefined;
  if (DYNAMIC.test(name.text)) return "the standard library looks for this method";
  // The compiler does not see a type assertion fail.
  const server = await serverForFile(context, path);
  const served = isExported(name.text)
    ? await locate(server, context.workspace, "implementation", placeOf(name))
    : [];
  const foreign = served.find(({ uri }) => !server.pathOf(uri) && !/\/(internal|builtin)\//.test(uri));
  return foreign && `it implements an interface of the package ${posix.basename(posix.dirname(foreign.uri))}`;
}

export const signature: SignatureRules = {
  code: inlining,
  withParameters: (list) => `package p\nfunc f(${list.replace(/([^,\s])\n$/, "$1,\n")}) {}\n`,
  withArgument: (value) => `package p\nvar _ = f(${value})\n`,
  declarationsAt,
  interpret,
  faultIn,
  spell,
  ownerOf: ({ node }) =>
    (node.get("receiver")?.find("type_identifier")[0] ?? node.closest("type_spec")?.get("name"))?.text,
  docsOf: ({ node }) => [commentsAbove(node)],
  reliance,
  hasExactTypes: true,

  renamed: (_, uses, text) => uses.map(({ start, end }) => ({ start, end, text })),
  needsLocalsUsed: true,

  mentions: async (project, { name }) => [{ name }, ...(await project.namesakesOf(name))],
  useAt,

  spread: (name, kind) => (kind ? `${name}...` : name),
  // What stands before a dot may be a package that is still to be imported.
  isGlobal: ({ text, source, end }) => PREDECLARED.test(text) || (!source.path && source.text[end] === "."),
  qualified(name, meant, at) {
    if (name.text === packageOf(at) && name.source.text[name.end] === ".")
      return { end: name.end + 1, text: "" };
    if (!meant || isImported(meant) || isLocal(meant) || !isExported(name.text)) return undefined;
    if ([at.source, ...fileOf(at).siblings].includes(meant.source)) return undefined;
    const folder = `/${posix.dirname(meant.source.path)}"`;
    const alias = at.source.root
      .find("import_spec", "block")
      .find(({ text }) => text.endsWith(folder))
      ?.get("name");
    return { end: name.end, text: `${alias?.text ?? packageOf(meant)}.${name.text}` };
  },
  findsImports: true,
  pure: /^(make|new|string|context\.(Background|TODO)|errors\.New|time\.Duration)$/,
  isStatement: (node) => node.standsIn("statement_list block"),
  statementFor: ({ name, text }) => (name ? `${name} := ${text}` : `_ = ${text}`),
  wrappable: "argument_list expression_list literal_element",
  wrapper(parameters, call, { declaration, node, carry }) {
    // A method value holds a copy of a receiver that is no pointer.
    const isCopied = declaration.node.get("receiver")?.text.includes("*") === false;
    if (declaration.node.get("type_parameters")) return undefined;
    if (
      isCopied &&
      effectsOf(node).operands.some((name) => writesTo(name).some((use) => changes(use) === true))
    )
      return undefined;
    const list = parameters.map(
      ({ name, kind, type }) => `${name} ${kind === "rest" ? "..." : ""}${carry(type as Syntax)}`,
    );
    const result = declaration.node.get("result");
    return `func(${list.join(", ")}) ${result ? `${carry(result)} { return` : "{"} ${call} }`;
  },
};
