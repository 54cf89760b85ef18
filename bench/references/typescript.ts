// The oracle for TypeScript and JavaScript: `findReferences` of bench's TypeScript 6.
import { join, relative } from "node:path";
import ts from "typescript";
import type { Checkout } from "../projects/checkout";
import type { Answer, Position } from "./oracle";

const JAVASCRIPT = { allowJs: true, module: "nodenext", target: "esnext", maxNodeModuleJsDepth: 0 };

function serviceFor(checkout: Checkout): ts.LanguageService {
  const { dir, paths } = checkout;
  const config = paths.includes("tsconfig.json") && JSON.parse(checkout.read("tsconfig.json"));
  const { options } = ts.convertCompilerOptionsFromJson(config ? config.compilerOptions : JAVASCRIPT, dir);
  return ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    getCurrentDirectory: () => dir,
    getCompilationSettings: () => options,
    getScriptFileNames: () => paths.filter((path) => /\.[cm]?[jt]s$/.test(path)).map((p) => join(dir, p)),
    getScriptVersion: () => "1",
    getScriptSnapshot: (path) => ts.ScriptSnapshot.fromString(ts.sys.readFile(path) ?? ""),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
  });
}

/** Top-level functions, types and variables, and the methods of classes, prototypes and interfaces. */
function declaredNames(file: ts.SourceFile): ts.Identifier[] {
  const declarations = file.statements.flatMap((node): (ts.Node & { name?: ts.Node })[] => {
    if (ts.isVariableStatement(node))
      return node.declarationList.declarations.filter((each) => !/=\s*require\(/.test(each.getText()));
    if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node))
      return [node, ...[...node.members].filter((m) => ts.isMethodDeclaration(m) || ts.isMethodSignature(m))];
    if (ts.isExpressionStatement(node) && /^\w+\.prototype\.\w+ = function/.test(node.getText()))
      return [(node.expression as ts.BinaryExpression).left];
    if (ts.isFunctionDeclaration(node)) return node.body ? [node] : [];
    return ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node) ? [node] : [];
  });
  return declarations.flatMap(({ name }) => (name && ts.isIdentifier(name) ? name : []));
}

function nodeAt(node: ts.Node, offset: number): ts.Node {
  const child = node
    .getChildren()
    .find((each) => each.getStart(undefined, true) <= offset && offset < each.end);
  return child ? nodeAt(child, offset) : node;
}

const identifiersIn = (node: ts.Node): ts.Identifier[] =>
  ts.isIdentifier(node) ? [node] : node.getChildren().flatMap(identifiersIn);

function isCall(name: ts.Node): boolean {
  let callee = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  while (ts.isNonNullExpression(callee.parent) || ts.isParenthesizedExpression(callee.parent))
    callee = callee.parent;
  const { parent } = callee;
  return (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression === callee;
}

function isDeclarationOrProse(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.findAncestor(node, (each) => ts.isJSDocLinkLike(each) || ts.isJSDocSeeTag(each))) return true;
  if (node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.DefaultKeyword) return true;
  if (/^(module|exports)$/.test(node.getText()) || /^["']\.\.?(\/.*)?["']$/.test(node.getText())) return true;
  if (ts.isVariableDeclaration(parent) && /=\s*require\(/.test(parent.getText())) return false;
  const kinds = [
    ts.isFunctionLike,
    ts.isClassLike,
    ts.isClassElement,
    ts.isTypeElement,
    ts.isVariableDeclaration,
  ];
  const isType =
    ts.isInterfaceDeclaration(parent) || ts.isTypeAliasDeclaration(parent) || ts.isEnumDeclaration(parent);
  return (isType || kinds.some((is) => is(parent))) && (parent as ts.NamedDeclaration).name === node;
}

/** A class or interface and all that it extends or implements. */
function lineageOf(checker: ts.TypeChecker, owner: ts.Node): Set<ts.Node> {
  const lineage = new Set([owner]);
  for (const each of lineage)
    for (const base of (each as ts.ClassDeclaration).heritageClauses?.flatMap(({ types }) => [...types]) ??
      [])
      for (const declaration of checker.getTypeAtLocation(base).symbol?.declarations ?? [])
        lineage.add(declaration);
  return lineage;
}

export function askTypeScript(checkout: Checkout): Answer[] {
  const service = serviceFor(checkout);
  const program = service.getProgram() as ts.Program;
  const checker = program.getTypeChecker();
  const fileOf = (name: string) => program.getSourceFile(name) as ts.SourceFile;
  const identifiers = program.getRootFileNames().flatMap((name) => identifiersIn(fileOf(name)));
  const positionOf = (file: ts.SourceFile, offset: number): Position => {
    const { line, character } = file.getLineAndCharacterOfPosition(offset);
    return { path: relative(checkout.dir, file.fileName), line: line + 1, column: character + 1 };
  };
  // The service puts a method with all its relatives. Only itself and those above it can lead to it.
  const canReach = (use: ts.Node, member: ts.Node): boolean => {
    if (!ts.isMethodDeclaration(member) && !ts.isMethodSignature(member)) return true;
    if (!ts.isPropertyAccessExpression(use.parent)) return true;
    const isSuper = use.parent.expression.kind === ts.SyntaxKind.SuperKeyword;
    const owners = isSuper ? new Set([member.parent]) : lineageOf(checker, member.parent);
    return checker.getSymbolAtLocation(use)?.declarations?.some(({ parent }) => owners.has(parent)) ?? false;
  };
  const find = (node: ts.Node): ts.ReferenceEntry[] =>
    service
      .findReferences(node.getSourceFile().fileName, node.getStart())
      ?.flatMap((group) => group.references) ?? [];
  // The service stops at `module.exports = { name }`, so it is asked again from each importer.
  const referencesTo = (name: ts.Identifier): ts.ReferenceEntry[] => {
    const found = find(name);
    const exported = found
      .map(({ fileName, textSpan }) => nodeAt(fileOf(fileName), textSpan.start).parent)
      .filter(
        (key) => ts.isObjectLiteralElement(key) && /^module\.exports\s*=/.test(key.parent.parent.getText()),
      );
    const isExport = (node: ts.Node): boolean => {
      const symbol = checker.getSymbolAtLocation(node);
      const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
      const all = [symbol, isAlias ? checker.getImmediateAliasedSymbol(symbol) : undefined];
      return all.some((each) => each?.declarations?.some((declaration) => exported.includes(declaration)));
    };
    const importers = exported.flatMap((key) =>
      identifiers.filter(({ text }) => text === (key as ts.ObjectLiteralElement).name?.getText()),
    );
    const entryAt = (node: ts.Node) =>
      ({
        fileName: node.getSourceFile().fileName,
        textSpan: { start: node.getStart() },
      }) as ts.ReferenceEntry;
    return [...found, ...importers.filter(isExport).flatMap((node) => [entryAt(node), ...find(node)])];
  };
  return checkout.sources.flatMap((path) => {
    const file = fileOf(join(checkout.dir, path));
    return (checkout.isTest(path) ? [] : declaredNames(file)).map((name) => {
      const references = referencesTo(name)
        .filter(({ fileName }) => checkout.paths.includes(relative(checkout.dir, fileName)))
        .flatMap(({ fileName, textSpan: { start } }) => {
          const node = nodeAt(fileOf(fileName), start);
          if (node === name || isDeclarationOrProse(node) || !canReach(node, name.parent)) return [];
          return { ...positionOf(fileOf(fileName), start), isCall: isCall(node) };
        });
      return { ...positionOf(file, name.getStart()), name: name.text, hasCallers: true, references };
    });
  });
}
