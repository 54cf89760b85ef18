// The names that a file's top level binds, by `import`, by `require` or by declaring them.
import * as ts from "typescript/ast";
import type { Range } from "../../../base/lines";
import { startsLine } from "../../../syntax/indentation";
import { isRequireCall } from "../nodes";

export interface Binding extends Range {
  /** `default`, `*` for the whole module, or the name of an export. */
  imported: string;
  local: string;
  isType?: boolean;
}

/** An import declaration, or a `require` at the top level. */
export interface Loading extends Range {
  module: string;
  isRequire?: boolean;
  isType?: boolean;
  /** Those outside braces. */
  whole: Binding[];
  listed: Binding[];
  braces?: Range;
  /** The declarators of its `const`, itself among them. */
  siblings?: Range[];
  statement: Range;
}

/** Without a semicolon that starts a line, which guards the statement after it. */
export function rangeOf(node: ts.Node): Range {
  const { text } = node.getSourceFile();
  const range = { start: node.getStart(), end: node.end };
  if (text[node.end - 1] === ";" && startsLine(text, node.end - 1))
    node.forEachChild(({ end }) => void Object.assign(range, { end }));
  return range;
}

function importedBy(node: ts.ImportDeclaration): Loading {
  const { name, namedBindings: named, phaseModifier } = node.importClause ?? {};
  const isType = phaseModifier === ts.SyntaxKind.TypeKeyword;
  const braces = named && ts.isNamedImports(named) ? named : undefined;
  const whole = name ? [{ ...rangeOf(name), imported: "default", local: name.text, isType }] : [];
  if (named && !ts.isNamedImports(named))
    whole.push({ ...rangeOf(named), imported: "*", local: named.name.text, isType });
  return {
    ...rangeOf(node),
    statement: rangeOf(node),
    module: (node.moduleSpecifier as ts.StringLiteral).text,
    isType,
    whole,
    braces: braces && rangeOf(braces),
    listed: [...(braces?.elements ?? [])].map((each) => ({
      ...rangeOf(each),
      imported: (each.propertyName ?? each.name).text,
      local: each.name.text,
      isType: isType || each.isTypeOnly,
    })),
  };
}

function requiredModule(node: ts.Node | undefined): string | undefined {
  const [argument] = isRequireCall(node) ? node.arguments : [];
  return argument && ts.isStringLiteral(argument) ? argument.text : undefined;
}

function requiredBy(statement: ts.Node): Loading[] {
  const base = {
    ...rangeOf(statement),
    statement: rangeOf(statement),
    isRequire: true,
    whole: [],
    listed: [],
  };
  const bare = ts.isExpressionStatement(statement) ? requiredModule(statement.expression) : undefined;
  if (bare !== undefined) return [{ ...base, module: bare }];
  if (!ts.isVariableStatement(statement) || statement.modifiers?.length) return [];
  const declarations = [...statement.declarationList.declarations];
  return declarations.flatMap((node): Loading[] => {
    const { name, initializer } = node;
    const member = initializer && ts.isPropertyAccessExpression(initializer) ? initializer : undefined;
    const module = requiredModule(member?.expression ?? initializer);
    if (module === undefined) return [];
    const loading = { ...base, ...rangeOf(node), module, siblings: declarations.map(rangeOf) };
    if (ts.isIdentifier(name))
      return [
        { ...loading, whole: [{ ...rangeOf(name), imported: member?.name.text ?? "*", local: name.text }] },
      ];
    // A rest element holds whatever the others leave.
    if (member || !ts.isObjectBindingPattern(name) || name.getText().includes("...")) return [];
    const listed = [...name.elements].map((each) => ({
      ...rangeOf(each),
      imported: (each.propertyName ?? each.name)?.getText() ?? "",
      local: each.name?.getText() ?? "",
    }));
    return [{ ...loading, listed, braces: rangeOf(name) }];
  });
}

export function loadingsOf(file: ts.SourceFile): Loading[] {
  return [...file.statements].flatMap((node) =>
    ts.isImportDeclaration(node) ? importedBy(node) : requiredBy(node),
  );
}

export function namesDeclaredBy(node: ts.Node): ts.Identifier[] {
  if (ts.isIdentifier(node)) return [node];
  if (ts.isVariableStatement(node)) return [...node.declarationList.declarations].flatMap(namesDeclaredBy);
  if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node))
    return [...node.elements].flatMap(namesDeclaredBy);
  const { name } = node as { name?: ts.Node };
  return name ? namesDeclaredBy(name) : [];
}

/** The names of the top-level declarations other than `import … from`. */
export function declaredNames(file: ts.SourceFile): ts.Identifier[] {
  return [...file.statements].flatMap(namesDeclaredBy);
}
