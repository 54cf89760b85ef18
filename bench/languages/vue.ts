// The oracle is an HTML parser for the blocks, and TypeScript's for what is in the scripts.
import { DomUtils, parseDocument } from "htmlparser2";
import ts from "typescript";
import type { LanguageRow, Oracle, Tag } from "../lib/language-row";

const isFunctionValue = (node?: ts.Node): boolean =>
  node !== undefined && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

function isWanted(node: ts.Node): boolean {
  if (ts.isVariableDeclaration(node) || ts.isPropertyAssignment(node))
    return isFunctionValue(node.initializer);
  return [
    ...[ts.isFunctionDeclaration, ts.isMethodDeclaration, ts.isAccessor, ts.isClassDeclaration],
    ...[ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isEnumDeclaration],
  ].some((is) => is(node));
}

const oracle: Oracle = (_, text) => {
  const { children } = parseDocument(text, { recognizeSelfClosing: true, withStartIndices: true });
  const tags: Tag[] = [];
  for (const block of DomUtils.getElementsByTagName("script", children, false)) {
    const firstLine = text.slice(0, block.firstChild?.startIndex ?? 0).split("\n").length;
    const source = ts.createSourceFile(
      `a.${block.attribs.lang ?? "jsx"}`,
      DomUtils.textContent(block),
      ts.ScriptTarget.Latest,
      true,
    );
    const visit = (node: ts.Node): void => {
      const { name } = node as ts.NamedDeclaration;
      if (name && isWanted(node))
        tags.push({
          name: ts.isStringLiteral(name) ? name.text : name.getText(),
          kind: ts.SyntaxKind[node.kind],
          line: firstLine + source.getLineAndCharacterOfPosition(name.getStart()).line,
        });
      // What a function holds is local.
      if (!ts.isFunctionLike(node)) ts.forEachChild(node, visit);
    };
    visit(source);
  }
  return tags;
};

export const row: LanguageRow = {
  sources: [
    { registry: "npm", name: "element-ui", version: "2.15.14" },
    { registry: "npm", name: "primevue", version: "4.2.5" },
    { registry: "npm", name: "reka-ui", version: "2.0.2" },
  ],
  files: /\.vue$/,
  oracle,
};
