// What a file exports, in ESM and in CommonJS.
import * as ts from "typescript/ast";
import { isCommonJsExport } from "../nodes";
import { hasModifier, namesOf } from "./references";

export interface Export {
  /** `*` for all of `module.exports`. */
  name: string;
  /** The top-level name that it stands for, or the name in the module that it is passed on from. */
  local?: string;
  /** The module that it is passed on from. */
  specifier?: string;
  statement: ts.Node;
  /** Its entry in the statement's list. */
  item?: ts.Node;
}

const nameIn = (node: ts.Node): string | undefined => (ts.isIdentifier(node) ? node.text : undefined);

function assignmentOf(statement: ts.Node): ts.BinaryExpression | undefined {
  const node = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  return node && ts.isBinaryExpression(node) && node.operatorToken.getText() === "=" ? node : undefined;
}

/** The value in `module.exports = value`. */
export function wholeExportOf(statement: ts.Node): ts.Node | undefined {
  const assignment = assignmentOf(statement);
  return assignment?.left.getText() === "module.exports" ? assignment.right : undefined;
}

export function exportsOf(statement: ts.Node): Export[] {
  if (hasModifier(statement, ts.SyntaxKind.DefaultKeyword))
    return [{ name: "default", local: namesOf(statement)[0], statement }];
  if (hasModifier(statement, ts.SyntaxKind.ExportKeyword))
    return namesOf(statement).map((name) => ({ name, local: name, statement }));
  if (ts.isExportAssignment(statement))
    return [
      { name: statement.isExportEquals ? "*" : "default", local: nameIn(statement.expression), statement },
    ];
  if (
    ts.isExportDeclaration(statement) &&
    statement.exportClause &&
    ts.isNamedExports(statement.exportClause)
  )
    return [...statement.exportClause.elements].map((item) => ({
      name: item.name.text,
      local: (item.propertyName ?? item.name).text,
      specifier: statement.moduleSpecifier?.getText().slice(1, -1),
      statement,
      item,
    }));
  const whole = wholeExportOf(statement);
  if (whole && !ts.isObjectLiteralExpression(whole)) return [{ name: "*", local: nameIn(whole), statement }];
  if (whole)
    return [...whole.properties].map((item) => ({
      name: namesOf(item)[0] ?? "",
      local: ts.isShorthandPropertyAssignment(item)
        ? item.name.getText()
        : ts.isPropertyAssignment(item)
          ? nameIn(item.initializer)
          : undefined,
      statement,
      item,
    }));
  const { left, right } = assignmentOf(statement) ?? {};
  return left && right && ts.isPropertyAccessExpression(left) && isCommonJsExport(left)
    ? [{ name: left.name.text, local: nameIn(right), statement }]
    : [];
}

/** The module in `export * from "module"`. */
export function starOf(statement: ts.Node): string | undefined {
  return ts.isExportDeclaration(statement) && !statement.exportClause
    ? statement.moduleSpecifier?.getText().slice(1, -1)
    : undefined;
}
