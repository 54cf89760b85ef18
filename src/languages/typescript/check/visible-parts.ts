// A module's top level as other files see it: parts that each declare some names, and depend on others.
import * as ts from "typescript/ast";
import { append } from "../../../base/maps";
import { JAVASCRIPT, mayHoldJsx } from "../file-names";
import { namesDeclaredBy } from "../imports/bound-names";

export interface Part {
  /** Without the bodies that other files learn nothing from. */
  visible: string;
  declares: string[];
  exports: string[];
  mentions: string[];
  /** The name that it takes from another module. */
  imports?: string;
  /** It may affect more than what it declares. */
  isOpaque?: boolean;
  /** It may assign to a top-level variable, which ends the narrowing of that in every closure. */
  namesVariable?: boolean;
}

/** JSDoc that declares a type. */
const TYPE_TAG = /@(typedef|callback|import)\b/;
/** With these, a body in JavaScript may add to its class, its module or its own parameters. */
const DECLARES_IN_BODY =
  /\bthis\s*(\.\s*[^\s.=(),;]+|\[[^\]]*\])\s*(\/[/*]|=(?!=))|\bthis\s*\.?\s*\/[/*]|\b(exports|arguments)\b/;
/** JSX depends on a factory that it does not name. */
const ANY_NAME = "*";

/** A name can be spelt with escapes. */
const unescaped = (text: string): string =>
  text.replace(/\\u(?:([\da-fA-F]{4})|\{0*([\da-fA-F]{1,5})\})/g, (_, short, long) =>
    String.fromCodePoint(Number.parseInt(short ?? long, 16)),
  );

export const wordsOf = (text: string): string[] => unescaped(text).match(/[\p{ID_Continue}$]+/gu) ?? [];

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
  if (ts.isArrowFunction(node) || ts.isGetAccessorDeclaration(node)) return node.type ? [node.body] : [];
  if (!ts.isFunctionDeclaration(node) && !ts.isMethodDeclaration(node)) return [];
  const mayGiveValue = node.asteriskToken || /\breturn\b(?!\s*[;}])/.test(node.body?.getText() ?? "");
  return node.type || !mayGiveValue ? [node.body] : [];
}

/** Whether it calls or assigns as the module loads, either of which can narrow the types below it. */
function acts(node: ts.Node): boolean {
  if (ts.isFunctionLikeDeclaration(node) || ts.isPropertyDeclaration(node)) return false;
  if (ts.isCallExpression(node) || ts.isClassStaticBlockDeclaration(node) || ts.isDeleteExpression(node))
    return true;
  if (ts.isBinaryExpression(node) && ts.isAssignmentOperator(node.operatorToken.kind)) return true;
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node))
    if (/\+\+|--/.test(node.getText())) return true;
  return Boolean(node.forEachChild(acts));
}

const isDeclaration = (node: ts.Node): boolean =>
  ts.isFunctionDeclaration(node) ||
  ts.isClassDeclaration(node) ||
  ts.isVariableStatement(node) ||
  ts.isInterfaceDeclaration(node) ||
  ts.isTypeAliasDeclaration(node) ||
  ts.isEnumDeclaration(node);

/** One for each name in the braces of an import or an export. */
function listedParts(statement: ts.Node): Part[] | undefined {
  const isImport = ts.isImportDeclaration(statement);
  if (!isImport && !ts.isExportDeclaration(statement)) return undefined;
  const braces = isImport ? statement.importClause?.namedBindings : statement.exportClause;
  if (!braces || !(ts.isNamedImports(braces) || ts.isNamedExports(braces))) return undefined;
  if (isImport && statement.importClause?.name) return undefined;
  const { text } = statement.getSourceFile();
  const frame = text.slice(statement.getStart(), braces.getStart()) + text.slice(braces.end, statement.end);
  const module = statement.moduleSpecifier?.getText();
  return [...braces.elements].map((element): Part => {
    const [source, name] = [(element.propertyName ?? element.name).text, element.name.text];
    const visible = `${frame}\0${element.getText()}`;
    if (isImport) return { visible, declares: [name], exports: [], mentions: [], imports: source };
    // Whether a type is exported decides whether others can name it in their declaration files.
    if (!module) return { visible, declares: [source], exports: [name], mentions: [source] };
    return {
      visible,
      declares: [],
      exports: [name],
      mentions: [],
      imports: source,
      isOpaque: module[1] !== ".",
    };
  });
}

export function partsOf({ statements: all, text, fileName }: ts.SourceFile): Part[] {
  const isJavaScript = JAVASCRIPT.test(fileName);
  // The compiler makes statements out of JSDoc, which counts here as the text above the next real one.
  const statements = all.filter(({ flags }) => !(flags & ts.NodeFlags.Reparsed));
  const variables = new Set(
    statements
      .filter((each) => ts.isVariableStatement(each) && !(each.declarationList.flags & ts.NodeFlags.Const))
      .flatMap((each) => namesDeclaredBy(each).map((name) => name.text)),
  );
  const namesVariable = (words: string[]): boolean => words.some((word) => variables.has(word));
  const declaresType = (code: string): boolean => isJavaScript && TYPE_TAG.test(code);
  const isSealed = (code: string): boolean =>
    !declaresType(code) &&
    !(isJavaScript && DECLARES_IN_BODY.test(unescaped(code))) &&
    !namesVariable(wordsOf(code));
  const opaque = (code: string): Part => ({
    visible: code.trim(),
    declares: [],
    exports: [],
    mentions: [...wordsOf(code), ...(mayHoldJsx(fileName, code) ? [ANY_NAME] : [])],
    isOpaque: true,
  });

  const parts = statements.flatMap((statement): Part | Part[] => {
    let [visible, at] = ["", isJavaScript ? statement.pos : statement.getStart()];
    const listed = !declaresType(text.slice(at, statement.end)) && listedParts(statement);
    if (listed) return listed;
    for (const body of typedBodies(statement)) {
      if (!body || !isSealed(text.slice(body.pos, body.end))) continue;
      visible += `${text.slice(at, body.getStart())}\0`;
      at = body.end;
    }
    const part = opaque(visible + text.slice(at, statement.end));
    const { mentions } = part;
    const mayExport = declaresType(part.visible) || (isJavaScript && mentions.includes("exports"));
    if (ts.isExportAssignment(statement) && !statement.isExportEquals)
      return { ...part, exports: ["default"] };
    if (ts.isImportDeclaration(statement))
      return { ...part, declares: wordsOf(statement.importClause?.getText() ?? "") };
    if (!isDeclaration(statement)) return part;
    const modifiers = statement.getModifiers()?.map(({ kind }) => kind) ?? [];
    const declares = namesDeclaredBy(statement).map((name) => name.text);
    const exported = modifiers.includes(ts.SyntaxKind.DefaultKeyword) ? ["default"] : declares;
    const exports = modifiers.includes(ts.SyntaxKind.ExportKeyword) ? exported : [];
    if (mayExport || acts(statement)) return { ...part, declares, exports };
    return { visible: part.visible, declares, exports, mentions, namesVariable: namesVariable(mentions) };
  });
  const tail = text.slice(statements.at(-1)?.end);
  return declaresType(tail) ? [...parts, opaque(tail)] : parts;
}

/** The exports that depend on `start`, at any distance. Undefined if all may. */
export function exportsBehind(parts: Part[], start: Part[]): string[] | undefined {
  const users = new Map<string, Part[]>();
  for (const part of parts) for (const word of new Set(part.mentions)) append(users, word, part);
  const reached = new Set(start);
  for (const { declares, isOpaque } of reached) {
    if (isOpaque) return undefined;
    for (const name of [...declares, ANY_NAME]) {
      for (const user of users.get(name) ?? []) reached.add(user);
      users.delete(name);
    }
  }
  return [...new Set([...reached].flatMap(({ exports }) => exports))];
}
