// The calls that run a class's constructor.
import * as ts from "typescript/ast";
import type { Usage } from "../../../semantics/resolver";
import { accessOf, type Lookup } from "./names";

function descendants(node: ts.Node, found: ts.Node[] = []): ts.Node[] {
  node.forEachChild((child) => {
    found.push(child);
    if (!ts.isClassLikeDeclaration(child)) descendants(child, found);
  });
  return found;
}

/** `new C()`, and what reaches the constructor through a subclass. */
export async function constructions(
  names: Lookup,
  path: string,
  owner: ts.ClassLikeDeclaration,
  seen: Set<ts.Node>,
): Promise<Usage[]> {
  if (seen.has(owner)) return [];
  seen.add(owner);
  const holder = ts.isVariableDeclaration(owner.parent) ? owner.parent : owner;
  const [start] = await names.spellingsAt(path, [(holder.name ?? owner).getStart()]);
  const keywords = (node: ts.Node, at: string, name: "this" | "super"): Usage[] =>
    descendants(node)
      .filter((each) => (name === "this" ? ts.isNewExpression(each) : ts.isCallExpression(each)))
      .map((each) => (each as ts.CallExpression).expression)
      .filter((callee) => callee.getText() === name)
      .map((callee) => ({ path: at, offset: callee.getStart(), name, role: "use" }));
  const uses = keywords(owner, path, "this");
  for (const use of start ? await names.usesOf(path, start) : []) {
    const value = accessOf(use.node);
    const { parent } = value;
    if (ts.isNewExpression(parent) && parent.expression === value) uses.push(use);
    if (ts.isJsxOpeningLikeElement(parent)) uses.push(use);
    const clause = parent.parent;
    if (!clause || !ts.isHeritageClause(clause) || clause.token !== ts.SyntaxKind.ExtendsKeyword) continue;
    if (!ts.isClassLikeDeclaration(clause.parent)) continue;
    if (clause.parent.members.some(ts.isConstructorDeclaration))
      uses.push(...keywords(clause.parent, use.path, "super"));
    else uses.push(...(await constructions(names, use.path, clause.parent, seen)));
  }
  return uses;
}
