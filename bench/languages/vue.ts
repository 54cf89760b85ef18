// The oracle is Vue's own parser for the blocks, and TypeScript's for what is in the scripts.
import { parse } from "@vue/compiler-sfc";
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
  const { script, scriptSetup } = parse(text, { sourceMap: false }).descriptor;
  const tags: Tag[] = [];
  for (const block of [script, scriptSetup]) {
    if (!block) continue;
    const source = ts.createSourceFile(
      `a.${block.lang ?? "jsx"}`,
      block.content,
      ts.ScriptTarget.Latest,
      true,
    );
    const visit = (node: ts.Node): void => {
      const { name } = node as ts.NamedDeclaration;
      if (name && isWanted(node))
        tags.push({
          name: ts.isStringLiteral(name) ? name.text : name.getText(),
          kind: ts.SyntaxKind[node.kind],
          line: block.loc.start.line + source.getLineAndCharacterOfPosition(name.getStart()).line,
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
