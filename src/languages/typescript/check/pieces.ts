// A piece is a statement, a member or a typed parameter, without the pieces inside it. Types flow within a piece
// by inference, and between pieces by name.
import * as ts from "typescript/ast";
import type { Range } from "../../../base/lines";
import { ancestorOf, isRequireCall } from "../nodes";

function isPiece(node: ts.Node): boolean {
  if (ts.isParameterDeclaration(node)) return Boolean(node.type);
  if (ts.isImportSpecifier(node) || ts.isExportSpecifier(node)) return true;
  if (ts.isClassElement(node) || ts.isTypeElement(node)) return !ts.isObjectLiteralExpression(node.parent);
  return ts.isStatement(node) && !ts.isBlock(node);
}

const pieceOf = (node: ts.Node): ts.Node | undefined =>
  ancestorOf(node, (each): each is ts.Node => isPiece(each));

export const keyOf = (node: ts.Node): string =>
  `${node.kind} ${node.pos} ${node.end} ${node.getSourceFile().fileName}`;

const outerPiece = (node: ts.Node): ts.Node | undefined => node.parent && pieceOf(node.parent);

/** The import or re-export that the piece is, or is a part of. */
export function importOf(piece: ts.Node): ts.ImportDeclaration | ts.ExportDeclaration | undefined {
  return ancestorOf(piece, (each) => ts.isImportDeclaration(each) || ts.isExportDeclaration(each));
}

/** The nodes of the piece itself, and the outermost pieces inside it. */
function contentsOf(piece: ts.Node): { own: ts.Node[]; inner: ts.Node[] } {
  const [own, inner]: [ts.Node[], ts.Node[]] = [[], []];
  const visit = (node: ts.Node): void => {
    (isPiece(node) ? inner : own).push(node);
    if (!isPiece(node)) node.forEachChild(visit);
  };
  piece.forEachChild(visit);
  return { own, inner };
}

export const namesIn = (piece: ts.Node): ts.Node[] => contentsOf(piece).own.filter(ts.isMemberName);

/** The modules that the piece takes something from. */
export function specifiersIn(piece: ts.Node): ts.StringLiteral[] {
  const loads = ({ parent }: ts.Node): boolean =>
    isRequireCall(parent) ||
    ts.isExternalModuleReference(parent) ||
    ts.isImportTypeNode(parent.parent) ||
    (ts.isCallExpression(parent) &&
      (parent as ts.CallExpression).expression.kind === ts.SyntaxKind.ImportKeyword);
  const declared = importOf(piece)?.moduleSpecifier;
  return declared
    ? [declared as ts.StringLiteral]
    : contentsOf(piece).own.filter(ts.isStringLiteral).filter(loads);
}

/** The piece, and those around it that say what type it must have. */
export function withContext(piece: ts.Node): ts.Node[] {
  const { own } = contentsOf(piece);
  const has = (...kinds: ts.SyntaxKind[]): boolean => own.some(({ kind }) => kinds.includes(kind));
  const isResult = ts.isReturnStatement(piece) || has(ts.SyntaxKind.YieldExpression);
  const around = [
    isResult && ancestorOf(piece, ts.isFunctionLikeDeclaration),
    has(ts.SyntaxKind.ThisKeyword, ts.SyntaxKind.SuperKeyword) && ancestorOf(piece, ts.isClassDeclaration),
    has(ts.SyntaxKind.ThisKeyword) && ancestorOf(piece, ts.isObjectLiteralExpression),
    !ts.isStatement(piece) && !importOf(piece) && piece.parent,
  ];
  const outer = around.flatMap((node) => (node && pieceOf(node)) || []);
  return [piece, ...outer.filter((each) => each !== piece).flatMap(withContext)];
}

/** The pieces that make up the type of a declaration. */
export function declaringPieces(declaration: ts.Node): ts.Node[] {
  const piece = pieceOf(declaration);
  if (!piece) return [];
  if (importOf(piece) || ts.isModuleDeclaration(piece)) return [piece];
  // A parameter without a type takes one from the place where its function is written.
  if (ts.isParameterDeclaration(declaration) && piece !== declaration) return withContext(piece);
  const found = [piece];
  const visit = (node: ts.Node, isInBody: boolean): void => {
    if (isPiece(node) && (!isInBody || ts.isReturnStatement(node))) found.push(node);
    const { body, type } = ts.isFunctionLikeDeclaration(node) ? node : { body: undefined, type: undefined };
    node.forEachChild((child) => {
      if (child !== body || !type) visit(child, isInBody || child === body);
    });
  };
  visit(piece, false);
  return found;
}

export function pieceAt(file: ts.SourceFile, offset: number): ts.Node | undefined {
  return pieceOf(ts.getTokenAtPosition(file, offset));
}

/** The pieces under `node` whose own text overlaps `range`. An empty range is where text was removed. */
export function piecesIn(node: ts.Node, range: Range): ts.Node[] {
  const overlaps = (each: ts.Node): boolean => each.getStart() < range.end && range.start < each.end;
  const { own, inner } = contentsOf(node);
  const found = inner.filter(overlaps).flatMap((each) => piecesIn(each, range));
  const isToken = (each: ts.Node): boolean => !each.forEachChild(() => true);
  const startsHere = range.start <= node.getStart();
  const isTouched = !found.length || startsHere || own.some((each) => isToken(each) && overlaps(each));
  return isTouched && !ts.isSourceFile(node) ? [node, ...found] : found;
}

export function topLevelOf(piece: ts.Node): ts.Node {
  const outer = outerPiece(piece);
  return outer ? topLevelOf(outer) : piece;
}
