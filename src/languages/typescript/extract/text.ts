// Writes the new function of a script, and the call that takes the place of its statements.
import ts from "typescript6";
import type { TextEdit } from "../../../base/edits";
import type { Range } from "../../../base/lines";
import { insertion } from "../../../refactor/annotations";
import { reindented } from "../../../refactor/reindent";
import { indentAt, startsLine, usualUnit } from "../../../syntax/indentation";
import type { Layout } from "../../../syntax/layout";
import { CONTINUES_LINE } from "../outline/editing";
import { descendantsOf, isStrict, type Run } from "./range";
import type { Service } from "./service";
import { annotationOf, presentMembers, returnTypeOf, typeOf, typeParametersFor } from "./types";
import type { Variable } from "./variables";

export interface Extraction {
  name: string;
  service: Service;
  layout: Layout;
  run: Run;
  /** The statements with their comments. */
  moved: Range;
  style: { semicolon: string; quote: string };
}

export interface Design {
  form: "function" | "method" | "arrow";
  /** The statement or member beside which the function goes. */
  anchor: ts.Node;
  variables: Variable[];
  /** A parameter that is assigned to gets its declared type, not the narrowed one. */
  widely: boolean;
  /** The results are returned `as const`, since a literal type would be widened. */
  keepsLiterals?: boolean;
  /** A member that a test outside the range has shown to be there gets a `!`. */
  assertsMembers?: boolean;
}

export function styleOf(file: ts.SourceFile): Extraction["style"] {
  const nodes = descendantsOf([file]);
  const mostly = (some: ts.Node[], end: string): boolean =>
    2 * some.filter((one) => file.text[one.end - 1] === end).length >= some.length;
  const simple = nodes.filter(
    (one) => ts.isExpressionStatement(one) || ts.isVariableStatement(one) || ts.isReturnStatement(one),
  );
  return {
    semicolon: mostly(simple, ";") ? ";" : "",
    quote: mostly(nodes.filter(ts.isStringLiteral), '"') ? '"' : "'",
  };
}

function modifiersOf(member: ts.Node, isTyped: boolean): string {
  const has = (node: ts.Node, flags: ts.ModifierFlags): boolean =>
    !!(ts.getCombinedModifierFlags(node as ts.Declaration) & flags);
  // A first private member would stop other objects from fitting the class's type.
  const isNominal = (member.parent as ts.ClassLikeDeclaration).members.some(
    (one) =>
      has(one, ts.ModifierFlags.NonPublicAccessibilityModifier) ||
      (one.name && ts.isPrivateIdentifier(one.name)),
  );
  return `${isTyped && isNominal ? "private " : ""}${has(member, ts.ModifierFlags.Static) ? "static " : ""}`;
}

/** The statements that receive the results, and the expression that the function returns. */
function receiving(
  outputs: Variable[],
  call: string,
  isBoxed: boolean,
): { lines: string[]; result?: string } {
  const [first] = outputs;
  if (!first) return { lines: [call] };
  const typed = (one: Variable): string => [one.name, annotationOf(one)].filter(Boolean).join(": ");
  if (outputs.length === 1 && !isBoxed)
    return {
      lines: [`${first.keyword ? `${first.keyword} ${typed(first)}` : first.name} = ${call}`],
      result: first.name,
    };
  const result = `{ ${outputs.map(({ name }) => name).join(", ")} }`;
  const keyword = outputs.find((one) => one.keyword !== "const")?.keyword ?? "const";
  const fits = (one: Variable): boolean =>
    one.keyword === "const" ? keyword !== "var" : one.keyword === keyword && !annotationOf(one);
  if (outputs.every(fits)) return { lines: [`${keyword} ${result} = ${call}`], result };
  const declarations = outputs
    .filter((one) => one.keyword)
    .map((one) => `${one.keyword === "var" ? "var" : "let"} ${typed(one)}`);
  return { lines: [...declarations, `(${result} = ${call})`], result };
}

function withAssertions(layout: Layout, moved: Range, indent: string, members: ts.Node[]): string {
  // Indenting changes only white space, so the other characters keep their count.
  const counts = new Set(members.map(({ end }) => layout.slice({ ...moved, end }).replace(/\s/g, "").length));
  let count = 0;
  return reindented(layout, moved, indent).replace(/\S/g, (char) =>
    counts.has(++count) ? `${char}!` : char,
  );
}

/** The parts of the new function's text that depend on types. */
interface Signature {
  /** From the type parameters to the return type. */
  head: string;
  typeArguments: string;
  /** The `let` of each variable that starts in it. */
  declarations: string[];
}

function signatureOf(
  { service, run, style: { quote } }: Extraction,
  { variables, anchor, widely }: Design,
): Signature {
  const typed = (one: Variable): string =>
    service.isTyped
      ? `${one.name}: ${typeOf(service.checker, one, run, widely).replace(/"([^"'\\]*)"/g, `${quote}$1${quote}`)}`
      : one.name;
  const passed = variables.filter(({ comes }) => comes === "passed");
  const fresh = variables.filter(({ comes }) => comes === "fresh");
  const declarations = fresh.map((one) => `let ${annotationOf(one) ? typed(one) : one.name}`);
  const returnType = returnTypeOf(run);
  const rest = `(${passed.map(typed).join(", ")})${returnType ? `: ${returnType}` : ""}`;
  const mentioned = run.nodes.filter(ts.isTypeReferenceNode).map(({ typeName }) => typeName.getText());
  const generics = typeParametersFor([rest, ...declarations, ...mentioned].join(), run, anchor.parent);
  const angled = (parts: string[]): string => (parts.length ? `<${parts.join(", ")}>` : "");
  const constrained = generics.map(
    ({ name, constraint }) => name.text + (constraint ? ` extends ${constraint.getText()}` : ""),
  );
  return {
    head: angled(constrained) + rest,
    typeArguments: angled(generics.map(({ name }) => name.text)),
    declarations,
  };
}

function callOf(
  { name, run }: Extraction,
  { form, variables }: Design,
  { typeArguments }: Signature,
): string {
  const bindsThis = form === "function" && run.usesThis;
  const callee = form === "method" ? `this.${name}` : bindsThis ? `${name}.call` : name;
  const passed = variables.filter(({ comes }) => comes === "passed").map((one) => one.name);
  const values = [...(bindsThis ? ["this"] : []), ...passed].join(", ");
  return `${run.returns ? "return " : ""}${run.isAsync ? "await " : ""}${callee}${typeArguments}(${values})`;
}

function definitionOf(extraction: Extraction, design: Design, signature: Signature, result?: string): string {
  const { name, service, layout, run, moved, style } = extraction;
  const { form, anchor } = design;
  const indent = indentAt(layout.text, anchor.getStart());
  const inner = indent + (usualUnit(layout.text) ?? "  ");
  const losesStrictness =
    !service.isTyped && isStrict(run.ancestors[0] as ts.Node) && !isStrict(anchor.parent);
  const directives = losesStrictness ? [`${style.quote}use strict${style.quote}`] : [];
  const statement = (code: string): string => inner + code + style.semicolon;
  const async = run.isAsync ? "async " : "";
  const opening = {
    function: () => `${async}function ${name}${signature.head} {`,
    method: () => `${modifiersOf(anchor, service.isTyped)}${async}${name}${signature.head} {`,
    arrow: () => `const ${name} = ${async}${signature.head} => {`,
  }[form];
  return [
    opening(),
    ...[...directives, ...signature.declarations].map(statement),
    withAssertions(layout, moved, inner, design.assertsMembers ? presentMembers(service.checker, run) : []),
    ...(result ? [statement(`return ${result}${design.keepsLiterals ? " as const" : ""}`)] : []),
    `${indent}}${form === "arrow" ? style.semicolon : ""}`,
  ].join("\n");
}

/** Without semicolons, a bracket at the start of a line would continue the line above. */
function punctuated({ layout, run, moved, style: { semicolon } }: Extraction, lines: string[]): string {
  const { text } = layout;
  const follows = text.charAt(layout.codeAfter(moved.end));
  const needsEnd = CONTINUES_LINE.test(follows) || (follows !== "}" && !layout.endsLine(moved.end));
  const isOpen = !/[;{:}]/.test(text.charAt(layout.codeBefore(moved.start) - 1));
  return lines
    .map((line, i) => (line.startsWith("(") && (!semicolon || (!i && isOpen)) ? `;${line}` : line))
    .map((line, i) => line + (needsEnd && i === lines.length - 1 ? ";" : semicolon))
    .join(`\n${indentAt(text, run.start)}`);
}

export function editsFor(extraction: Extraction, design: Design): TextEdit[] {
  const { layout, run, moved } = extraction;
  const { form, anchor, variables, keepsLiterals = false } = design;
  const signature = signatureOf(extraction, design);
  const outputs = variables.filter(({ isOutput }) => isOutput);
  // An async function would unwrap a promise that it returned bare.
  const isBoxed = run.isAsync || keepsLiterals;
  const { lines, result } = receiving(outputs, callOf(extraction, design, signature), isBoxed);
  const definition = definitionOf(extraction, design, signature, result);
  const replaced = { ...moved, text: punctuated(extraction, lines) };
  const indent = indentAt(layout.text, anchor.getStart());
  if (anchor === run.statements[0]) return [{ ...moved, text: `${definition}\n${indent}${replaced.text}` }];
  if (form === "method" || (form === "function" && ts.isSourceFile(anchor.parent))) {
    const { end } = layout.stretchOf({ start: anchor.getStart(), end: anchor.end });
    return [replaced, insertion(end, `\n\n${indent}${definition}`)];
  }
  const above = layout.docOf(anchor.getStart())[0]?.start ?? anchor.getStart();
  return [
    insertion(above, `${definition}${startsLine(layout.text, above) ? "\n" : ""}\n${indent}`),
    replaced,
  ];
}
