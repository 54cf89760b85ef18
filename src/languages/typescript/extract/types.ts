// The types in the signature of an extracted function.
import ts from "typescript6";
import { isWrite } from "./mentions";
import { holds, type Run } from "./range";
import type { Variable } from "./variables";

const { NoTruncation, UseFullyQualifiedType } = ts.TypeFormatFlags;

export const annotationOf = ({ declaration }: Variable): string | undefined =>
  ts.isVariableDeclaration(declaration) || ts.isParameter(declaration)
    ? declaration.type?.getText()
    : undefined;

function declaredType(checker: ts.TypeChecker, { declaration }: Variable): ts.Type {
  return checker.getTypeAtLocation(ts.getNameOfDeclaration(declaration) ?? declaration);
}

export function isNarrowed(checker: ts.TypeChecker, variable: Variable): boolean {
  const first = variable.inside[0] as ts.Identifier;
  return !isWrite(first) && checker.getTypeAtLocation(first) !== declaredType(checker, variable);
}

/** The type that a variable has where the range starts, in the source's own words if it has them. */
export function typeOf(checker: ts.TypeChecker, variable: Variable, run: Run, widely: boolean): string {
  const { declaration, inside, isWritten } = variable;
  const annotation = annotationOf(variable);
  const narrows = !(isWritten && widely) && isNarrowed(checker, variable);
  if (annotation && !narrows && !(ts.isParameter(declaration) && declaration.questionToken))
    return annotation;
  const type = narrows ? checker.getTypeAtLocation(inside[0] as ts.Node) : declaredType(checker, variable);
  // After `const rate = 0.2`, a parameter should take any number.
  const isLiteral = widely && !annotation && declaredType(checker, variable).isLiteral();
  const wide = isLiteral ? checker.getBaseTypeOfLiteralType(type) : type;
  return checker.typeToString(wide, run.statements[0], NoTruncation | UseFullyQualifiedType);
}

export function returnTypeOf({ container, returns, isAsync }: Run): string | undefined {
  if (!returns || !ts.isFunctionLike(container) || !container.type) return undefined;
  const { type } = container;
  if (ts.isTypePredicateNode(type)) return type.assertsModifier ? "void" : "boolean";
  if ((container as ts.FunctionDeclaration).asteriskToken) return undefined;
  const wasAsync = !!(ts.getCombinedModifierFlags(container) & ts.ModifierFlags.Async);
  return wasAsync === isAsync ? type.getText() : undefined;
}

/** The type parameters that `code` names and that a function in `home` cannot see. */
export function typeParametersFor(code: string, run: Run, home: ts.Node): ts.TypeParameterDeclaration[] {
  const hidden = run.ancestors
    .filter((node) => !holds(node, home))
    .flatMap((node) =>
      ts.isFunctionLike(node) || ts.isClassLike(node) ? [...(node.typeParameters ?? [])] : [],
    )
    .filter((one, i, all) => all.findIndex(({ name }) => name.text === one.name.text) === i);
  const wordsOf = (text: string): string[] => text.match(/[\p{ID_Continue}$]+/gu) ?? [];
  const words = new Set(wordsOf(code));
  // A set also visits what is added on the way.
  for (const word of words)
    for (const more of wordsOf(hidden.find(({ name }) => name.text === word)?.constraint?.getText() ?? ""))
      words.add(more);
  return hidden.filter(({ name }) => words.has(name.text));
}

/** The members that are declared as nullable, and that the range reads where they cannot be null. */
export function presentMembers(checker: ts.TypeChecker, { nodes }: Run): ts.Node[] {
  const isNullable = (type: ts.Type): boolean =>
    type.isUnion() && type.types.some(({ flags }) => flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined));
  return nodes.filter((node) => {
    const symbol = ts.isPropertyAccessExpression(node) && checker.getSymbolAtLocation(node);
    return (
      symbol && isNullable(checker.getTypeOfSymbol(symbol)) && !isNullable(checker.getTypeAtLocation(node))
    );
  });
}
