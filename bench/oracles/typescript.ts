// The oracle for TypeScript and JavaScript. It needs bench's TypeScript 6, for the classic API.
import { readFileSync } from "node:fs";
import ts from "typescript";
import type { Answer, Declaration } from "./index";

const hasFlag = (node: ts.Node, flags: ts.ModifierFlags) =>
  (ts.getCombinedModifierFlags(node as ts.Declaration) & flags) !== 0;

/** `"a"` and `["a"]` both name `a`. */
function nameText(name: ts.Node): string {
  const key = ts.isComputedPropertyName(name) ? name.expression : name;
  return ts.isStringLiteral(key) ? key.text : name.getText();
}

const asFunction = (node?: ts.Node) =>
  node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) ? node : undefined;

function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
}

/** `require("x")` and `require("x").y` are CommonJS's imports, not declarations. */
function isRequire(node?: ts.Expression): boolean {
  if (node && ts.isPropertyAccessExpression(node)) return isRequire(node.expression);
  return node !== undefined && ts.isCallExpression(node) && node.expression.getText() === "require";
}

/** Local names that a statement exports: `export { a }`, `export default a`, `module.exports = { a }`. */
function exportedNames(statement: ts.Statement): string[] {
  if (ts.isExportDeclaration(statement)) {
    const clause = statement.moduleSpecifier ? undefined : statement.exportClause;
    return clause && ts.isNamedExports(clause)
      ? clause.elements.map((e) => (e.propertyName ?? e.name).text)
      : [];
  }
  if (ts.isExportAssignment(statement)) return [statement.expression.getText()];
  if (!ts.isExpressionStatement(statement) || !ts.isBinaryExpression(statement.expression)) return [];
  const { left, right } = statement.expression;
  if (!/^(module\.)?exports\b/.test(left.getText())) return [];
  if (!ts.isObjectLiteralExpression(right)) return [right.getText()];
  return right.properties.map((p) => (ts.isPropertyAssignment(p) ? p.initializer : p).getText());
}

function kindOf(statement: ts.Statement): string | undefined {
  if (ts.isFunctionDeclaration(statement)) return "function";
  if (ts.isClassDeclaration(statement)) return "class";
  if (ts.isInterfaceDeclaration(statement)) return "interface";
  if (ts.isTypeAliasDeclaration(statement)) return "type";
  if (ts.isEnumDeclaration(statement)) return "enum";
  return ts.isModuleDeclaration(statement) ? "namespace" : undefined;
}

function declarationsOf(source: ts.SourceFile): Declaration[] {
  const found: Declaration[] = [];
  const exported = new Set(source.statements.flatMap(exportedNames));
  const lineAt = (position: number) => source.getLineAndCharacterOfPosition(position).line + 1;
  let openOverload: Declaration | undefined;

  function add(
    node: ts.Node,
    facts: Pick<Declaration, "name" | "kind" | "parents" | "public">,
    value = node,
  ) {
    const parameters = ts.isFunctionLike(value) ? value.parameters.map(({ name }) => name) : undefined;
    const names = parameters?.filter(ts.isIdentifier).map(({ text }) => text);
    const signatures = names ? [names.filter((name) => name !== "this")] : [];
    const span = { startLine: lineAt(node.getStart()), endLine: lineAt(node.getEnd()) };
    const declaration = { ...facts, ...span, signatures };
    const previous = openOverload;
    if (
      previous?.name === facts.name &&
      previous.kind === facts.kind &&
      `${previous.parents}` === `${facts.parents}`
    ) {
      previous.endLine = span.endLine;
      previous.signatures.push(...signatures);
    } else found.push(declaration);
    const bodiless = ts.isFunctionLike(node) && !ts.isAccessor(node) && !("body" in node && node.body);
    openOverload = bodiless ? found.at(-1) : undefined;
  }

  function addMethod(member: ts.ClassElement, parent: string, parentIsPublic: boolean) {
    const value = ts.isPropertyDeclaration(member) ? asFunction(member.initializer) : member;
    if (!value || !ts.isFunctionLike(value) || ts.isIndexSignatureDeclaration(member)) return;
    const name = member.name ? nameText(member.name) : "constructor";
    const hidden = /^[#_]/.test(name) || hasFlag(member, ts.ModifierFlags.NonPublicAccessibilityModifier);
    add(member, { name, kind: "method", parents: [parent], public: parentIsPublic && !hidden }, value);
  }

  function addVariables(statement: ts.VariableStatement) {
    const { declarations } = statement.declarationList;
    for (const declarator of declarations.filter(({ initializer }) => !isRequire(initializer))) {
      for (const name of boundNames(declarator.name)) {
        const isPublic = hasFlag(declarator, ts.ModifierFlags.Export) || exported.has(name);
        const facts = { name, kind: "variable", parents: [], public: isPublic };
        add(declarations.length === 1 ? statement : declarator, facts, asFunction(declarator.initializer));
      }
    }
  }

  for (const statement of source.statements) {
    if (ts.isVariableStatement(statement)) addVariables(statement);
    const kind = kindOf(statement);
    if (!kind) continue;
    const identifier = (statement as ts.DeclarationStatement).name;
    const name = identifier ? nameText(identifier) : "default";
    const isPublic = hasFlag(statement, ts.ModifierFlags.Export) || exported.has(name);
    add(statement, { name, kind, parents: [], public: isPublic });
    if (ts.isClassDeclaration(statement)) for (const m of statement.members) addMethod(m, name, isPublic);
  }
  return found;
}

function answer(path: string): Answer {
  const source = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  // The public way to these diagnostics is a whole Program for each file.
  const { parseDiagnostics } = source as unknown as { parseDiagnostics: unknown[] };
  return parseDiagnostics.length > 0 ? null : declarationsOf(source);
}

for (const path of process.argv.slice(2)) console.log(JSON.stringify(answer(path)));
