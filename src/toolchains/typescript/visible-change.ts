// How much of a change to one file can be seen from others.
import * as ts from "typescript/ast";
import type { API } from "typescript/async";
import type { Workspace } from "../../base/workspace";
import { DECLARATIONS, JAVASCRIPT, SOURCE } from "./file-names";

/** With a list, other files see only that these exported functions are new. */
export type Reach = "everyone" | "importers" | string[];

const GLOBAL_DECLARATION = /\bdeclare\s*(global|module|\/)|\bas\s+namespace\b/;

/** JSDoc that declares a type. */
const TYPE_TAG = /@(typedef|callback|import)\b/;
/** With these, a body in JavaScript may add to its class, its module or its own parameters. */
const DECLARES_IN_BODY =
  /\bthis\s*(\.\s*[^\s.=(),;]+|\[[^\]]*\])\s*(\/[/*]|=(?!=))|\bthis\s*\.?\s*\/[/*]|\b(exports|arguments)\b/;

/** A name can be spelt with escapes. */
const unescaped = (text: string): string =>
  text.replace(/\\u(?:([\da-fA-F]{4})|\{0*([\da-fA-F]{1,5})\})/g, (_, short, long) =>
    String.fromCodePoint(Number.parseInt(short ?? long, 16)),
  );

const wordsOf = (text: string): string[] => unescaped(text).match(/[\p{ID_Continue}$]+/gu) ?? [];

/** Whether a module's text may declare something for files that do not import it. */
export function mayDeclareGlobals(path: string, text: string): boolean {
  return GLOBAL_DECLARATION.test(text) || (JAVASCRIPT.test(path) && /\bglobalThis\b/.test(text));
}

function isModule(file: ts.SourceFile): boolean {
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

/** The bodies that no result is inferred from. */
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
  if (!isFunction) return [];
  const isVoid =
    (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) &&
    !node.asteriskToken &&
    !/\breturn\b(?!\s*[;}])/.test(node.body?.getText() ?? "");
  return node.type || isVoid ? [node.body] : [];
}

interface Declaration {
  /** Without the bodies that other files learn nothing from. */
  visible: string;
  /** Set for a function that changes nothing but its own name. */
  name?: string;
  isExported?: boolean;
}

function declarationsOf({ statements: all, text }: ts.SourceFile, isJavaScript: boolean): Declaration[] {
  // The compiler makes statements out of JSDoc, which counts here as the text above the next real one.
  const statements = all.filter(({ flags }) => !(flags & ts.NodeFlags.Reparsed));
  // An assignment anywhere ends a variable's narrowing in closures, and so changes what they are inferred to return.
  const variables = new Set(
    statements
      .filter(ts.isVariableStatement)
      .filter(({ declarationList }) => !(declarationList.flags & ts.NodeFlags.Const))
      .flatMap(({ declarationList }) =>
        declarationList.declarations.flatMap(({ name }) => wordsOf(name.getText())),
      ),
  );
  const isSealed = (code: string): boolean =>
    !(isJavaScript && (TYPE_TAG.test(code) || DECLARES_IN_BODY.test(unescaped(code)))) &&
    !wordsOf(code).some((word) => variables.has(word));
  const declarations = statements.map((statement): Declaration => {
    const start = isJavaScript ? statement.pos : statement.getStart();
    let [visible, at] = ["", start];
    for (const body of typedBodies(statement)) {
      if (!body || !isSealed(text.slice(body.pos, body.end))) continue;
      visible += `${text.slice(at, body.getStart())}\0`;
      at = body.end;
    }
    const modifiers = statement.getModifiers()?.map(({ kind }) => kind) ?? [];
    const isPlain =
      ts.isFunctionDeclaration(statement) &&
      !modifiers.includes(ts.SyntaxKind.DefaultKeyword) &&
      isSealed(text.slice(start, statement.end));
    return {
      visible: (visible + text.slice(at, statement.end)).trim(),
      name: isPlain ? statement.name?.text : undefined,
      isExported: modifiers.includes(ts.SyntaxKind.ExportKeyword),
    };
  });
  return [...declarations, { visible: isJavaScript ? text.slice(statements.at(-1)?.end).trim() : "" }];
}

function compare(path: string, before: ts.SourceFile, after: ts.SourceFile): Reach {
  const isContained = (file: ts.SourceFile): boolean => isModule(file) && !mayDeclareGlobals(path, file.text);
  if (!isContained(before) || !isContained(after) || loadsOf(before) !== loadsOf(after)) return "everyone";
  if (DECLARATIONS.test(path)) return "importers";
  const known = new Set(wordsOf(before.text));
  const isNew = ({ name }: Declaration): boolean => name !== undefined && !known.has(name);
  const textOf = (all: Declaration[]): string => JSON.stringify(all.map(({ visible }) => visible));
  const [then, now] = [before, after].map((file) => declarationsOf(file, JAVASCRIPT.test(path))) as [
    Declaration[],
    Declaration[],
  ];
  if (textOf(then) !== textOf(now.filter((each) => !isNew(each)))) return "importers";
  return now.filter((each) => isNew(each) && each.isExported).map(({ name }) => name as string);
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
