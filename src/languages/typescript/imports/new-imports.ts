// Spells new imports in a file's style, and finds their place.

import * as ts from "typescript/ast";
import { groupBy } from "../../../base/maps";
import { JAVASCRIPT } from "../file-names";
import { rangeOf } from "./bound-names";
import type { Block, Import } from "./import-list";
import type { Source } from "./import-sources";

export type Missing = Source & { name: string };

export function isCommonJs(file: ts.SourceFile): boolean {
  const usesRequire = file.commonJsModuleIndicator && ![...file.statements].some(ts.isImportDeclaration);
  return JAVASCRIPT.test(file.fileName) && Boolean(usesRequire || file.fileName.endsWith(".cjs"));
}

/** New declarations, with the file's quotes, semicolons and spaces. */
export function declarationsFor(file: ts.SourceFile, missing: Missing[]): Import[] {
  const { text } = file;
  const quote = (file.imports[0]?.getText() ?? text).match(/["']/)?.[0] ?? '"';
  const statements = [...file.statements];
  const sample = statements.find(ts.isImportDeclaration) ?? statements.find(ts.isVariableStatement);
  const semicolon = (sample ? sample.getText().endsWith(";") : /;\s*(\}|$)/m.test(text)) ? ";" : "";
  const space = /^(import|const) (type )?\{\S/m.test(text) ? "" : " ";
  const groups = groupBy(missing, ({ specifier, isType, form, name }) =>
    JSON.stringify([specifier, isType, form === "named" || name]),
  );
  return [...groups.values()].map((group) => {
    const [{ specifier, form, isType, name }] = group as [Missing];
    const names = form === "named" ? `{${space}${group.map((each) => each.name).join(", ")}${space}}` : name;
    const module = quote + specifier.replaceAll(quote, `\\${quote}`) + quote;
    const line = isCommonJs(file)
      ? `const ${names} = require(${module})`
      : `import ${isType ? "type " : ""}${form === "namespace" ? "* as " : ""}${names} from ${module}`;
    return { specifier, text: `${line}${semicolon}\n` };
  });
}

/** An empty block after the leading directives and imports, else below the file's own header. */
export function newBlock(file: ts.SourceFile): Block {
  const statements = [...file.statements];
  const isPreamble = (node: ts.Node): boolean =>
    ts.isImportDeclaration(node) || /^(["']use |((const|let|var) [^=]*= )?require\()/.test(node.getText());
  const code = statements.findIndex((node) => !isPreamble(node));
  const last = code < 0 ? statements.at(-1) : statements[code - 1];
  const above = file.text.slice(0, statements[0]?.getStart());
  const header =
    /^([\s\S]*\n[ \t]*\r?\n(?![^/]*\*\/)|(#!.*\r?\n|\/\/(\/ <| @ts-).*\r?\n)*)/.exec(above)?.[0] ?? "";
  const afterLast = last && /[ \t]*(\/\/.*)?(\r?\n)?/y;
  if (afterLast) afterLast.lastIndex = rangeOf(last).end;
  const start = afterLast?.test(file.text) ? afterLast.lastIndex : header.length;
  return { start, end: start, imports: [] };
}
