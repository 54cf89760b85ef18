// How much of a change to one file can be seen from others.
import * as ts from "typescript/ast";
import type { API } from "typescript/async";
import type { Workspace } from "../../base/workspace";
import { DECLARATIONS, JAVASCRIPT, SOURCE } from "./file-names";

/** With a list, other files see only that these functions are new. */
export type Reach = "everyone" | "importers" | string[];

const GLOBAL_DECLARATION = /\bdeclare\s*(global|module|\/)|\bas\s+namespace\b/;

export const wordsOf = (text: string): string[] => text.match(/[\p{ID_Continue}$]+/gu) ?? [];

/** Whether a module's text may declare something for files that do not import it. */
export function mayDeclareGlobals(path: string, text: string): boolean {
  return GLOBAL_DECLARATION.test(text) || (JAVASCRIPT.test(path) && /\bglobalThis\b/.test(text));
}

export function isModule(file: ts.SourceFile): boolean {
  return Boolean(file.externalModuleIndicator || file.commonJsModuleIndicator);
}

/** All that decides which files it brings into a program, and so which globals there are. */
function loadsOf(file: ts.SourceFile): string {
  const { imports, text, statements } = file;
  const head = text.slice(0, statements[0]?.getStart());
  return JSON.stringify([
    /<reference|@jsx/i.test(head) && head,
    imports.map((node) => [node.getText(), node.parent.kind]),
    text.includes("resolution-mode") && text,
  ]);
}

/** The bodies that no type is inferred from. */
function typedBodies(node: ts.Node): (ts.Node | undefined)[] {
  if (ts.isVariableStatement(node))
    return node.declarationList.declarations.flatMap(({ initializer }) =>
      initializer && ts.isArrowFunction(initializer) ? typedBodies(initializer) : [],
    );
  if (ts.isClassDeclaration(node)) {
    const infersFields = node.members.some(
      (member) => ts.isPropertyDeclaration(member) && !member.type && !member.initializer,
    );
    return node.members.flatMap((member) =>
      ts.isConstructorDeclaration(member) && !infersFields ? member.body : typedBodies(member),
    );
  }
  const isFunction =
    ts.isFunctionDeclaration(node) ||
    ts.isArrowFunction(node) ||
    ts.isMethodDeclaration(node) ||
    ts.isGetAccessorDeclaration(node);
  return isFunction && node.type ? [node.body] : [];
}

interface Declaration {
  /** Without the bodies that other files learn nothing from. */
  visible: string;
  /** Set for a function that changes nothing but its own name. */
  name?: string;
}

function declarationsOf({ statements, text }: ts.SourceFile): Declaration[] {
  // An assignment anywhere ends a variable's narrowing in closures, and so changes what they are inferred to return.
  const variables = new Set(
    statements
      .filter(ts.isVariableStatement)
      .filter(({ declarationList }) => !(declarationList.flags & ts.NodeFlags.Const))
      .flatMap(({ declarationList }) =>
        declarationList.declarations.flatMap(({ name }) => wordsOf(name.getText())),
      ),
  );
  const isSealed = (node: ts.Node): boolean => !wordsOf(node.getText()).some((word) => variables.has(word));
  return statements.map((statement) => {
    let [visible, at] = ["", statement.getStart()];
    for (const body of typedBodies(statement)) {
      if (!body || !isSealed(body)) continue;
      visible += `${text.slice(at, body.getStart())}\0`;
      at = body.end;
    }
    const isPlain =
      ts.isFunctionDeclaration(statement) &&
      !statement.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.DefaultKeyword) &&
      isSealed(statement);
    return {
      visible: visible + text.slice(at, statement.end),
      name: isPlain ? statement.name?.text : undefined,
    };
  });
}

function compare(path: string, before: ts.SourceFile, after: ts.SourceFile): Reach {
  const isContained = (file: ts.SourceFile): boolean => isModule(file) && !mayDeclareGlobals(path, file.text);
  if (!isContained(before) || !isContained(after) || loadsOf(before) !== loadsOf(after)) return "everyone";
  if (JAVASCRIPT.test(path) || DECLARATIONS.test(path) || /\\u/.test(before.text + after.text))
    return "importers";
  const known = new Set(wordsOf(before.text));
  const isNew = ({ name }: Declaration): boolean => name !== undefined && !known.has(name);
  const textOf = (all: Declaration[]): string => JSON.stringify(all.map(({ visible }) => visible));
  const now = declarationsOf(after);
  if (textOf(declarationsOf(before)) !== textOf(now.filter((each) => !isNew(each)))) return "importers";
  return now.filter(isNew).map(({ name }) => name as string);
}

export async function reachOf(api: API, workspace: Workspace, path: string): Promise<Reach> {
  const texts = [workspace.original.read(path), workspace.read(path)];
  if (!SOURCE.test(path) || texts.includes(undefined) || texts[0] === texts[1]) return "everyone";
  const parsed = await Promise.all(
    texts.map((text) => api.createSourceFile(workspace.absolute(path), text as string)),
  );
  try {
    return compare(path, ...(parsed.map(({ sourceFile }) => sourceFile) as [ts.SourceFile, ts.SourceFile]));
  } finally {
    await Promise.all(parsed.map((file) => file.dispose()));
  }
}
