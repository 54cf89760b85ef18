// The type of each variable that crosses the edge of the range, and how it must cross.
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { hoverText, textAfterAction } from "../../../lsp/code-actions";
import { serverForFile } from "../gopls";
import { codeIn, withTree } from "../tree";
import type { Facts, Variable, VariableUse } from "./facts";

export interface Passed extends Variable {
  type: string;
  /** A copy would not do. */
  isShared: boolean;
  isReturned: boolean;
  /** It is known to be neither a pointer nor an interface, so `.` works on a pointer to it. */
  isComposite: boolean;
}

/** A copy of these reaches the same fields and elements. */
const REFERENCE = /^(\*|\[\]|map\[|chan\b|<-|func\(|(string|error|any)$|interface\b)/;

/** gopls spells the types, as the parameters of a function that it extracts from a use of the variables. */
async function typesAt(
  context: Context,
  path: string,
  offset: number,
  names: string[],
): Promise<Map<string, string>> {
  if (!names.length) return new Map();
  const probe = `_ = []interface{}{${names.join(", ")}}`;
  const edits = [{ start: offset, end: offset, text: `;${probe};` }];
  const workspace = context.workspace.with({ files: new Map([[path, { edits }]]) });
  const server = await serverForFile({ ...context, workspace }, path);
  const range = { start: offset + 1, end: offset + 1 + probe.length };
  const text = await textAfterAction(server, workspace, { path, range, kind: "refactor.extract.function" });
  return withTree(text ?? "", (root) => {
    const made = codeIn(root).find(
      (each) =>
        codeIn(each.childForFieldName("body"))[0]?.text === probe &&
        /^newFunction/.test(each.childForFieldName("name")?.text ?? ""),
    );
    const parameters = codeIn(made?.childForFieldName("parameters"));
    return new Map(
      parameters.map((each) => [each.firstChild?.text as string, each.lastChild?.text as string]),
    );
  });
}

/** Such as `field n int`. */
export async function declarationAt(context: Context, path: string, offset: number): Promise<string> {
  const server = await serverForFile(context, path);
  const at = server.at(context.workspace, { path, offset });
  return hoverText(await server.request<Lsp.Hover | null>("textDocument/hover", at)).replace(/^```go\n/, "");
}

export async function passingOf(context: Context, path: string, facts: Facts): Promise<Passed[]> {
  const namesOf = (inside: boolean): string[] =>
    facts.variables.filter((each) => each.isDeclaredInside === inside).map(({ name }) => name);
  const incoming = await typesAt(context, path, facts.start, namesOf(false));
  const outgoing = await typesAt(context, path, facts.codeEnd, namesOf(true));
  const hasPointerReceiver = async (offset: number): Promise<boolean> =>
    /^func \((\S+ )?\*/.test(await declarationAt(context, path, offset));
  const jumps = facts.exits.some(({ jump }) => jump !== "return");
  const passed: Passed[] = [];
  for (const variable of facts.variables) {
    const { name, uses, isDeclaredInside } = variable;
    const type = (isDeclaredInside ? outgoing : incoming).get(name);
    if (!type || type.includes("invalid type"))
      throw new Refusal(`gopls cannot tell the type of ${name}; check that the package compiles`);
    const isValue = !REFERENCE.test(type);
    const addressed: VariableUse[] = [];
    for (const use of uses) {
      const isWhole = use.effect === "address" && !use.next;
      const isPart = use.effect === "address" || use.effect === "slice";
      if (
        isWhole ||
        (isValue && (isPart || (use.member !== undefined && (await hasPointerReceiver(use.member)))))
      )
        addressed.push(use);
    }
    const assigned = uses.filter(({ effect }) => effect === "assign" || effect === "redeclare");
    const altered = uses.filter(({ effect }) => isValue && effect === "part");
    const inside = (list: VariableUse[]): boolean => list.some(({ isInside }) => isInside);
    const captured = assigned.length + altered.length ? uses.filter(({ isCaptured }) => isCaptured) : [];
    const isWritten = inside(assigned) || inside(altered);
    const aliases = [...addressed, ...captured];
    // A jump or a panic would skip handing the new value back.
    const isShared = isDeclaredInside
      ? inside(aliases)
      : aliases.length > 0 || (isWritten && (jumps || (variable.isResult && facts.hasDefer)));
    if (
      isShared &&
      (isDeclaredInside
        ? !variable.bareDeclaration
        : uses.some((use) => use.isInside && use.effect === "redeclare"))
    )
      throw new Refusal(
        `${name} is declared in the range and shared through a pointer or a closure, so a copy would differ; leave its declaration out`,
      );
    passed.push({
      ...variable,
      type,
      isShared,
      isComposite: isValue && [...addressed, ...altered].some(({ next }) => next),
      isReturned: !isShared && (isDeclaredInside || (isWritten && variable.isNeededLater)),
    });
  }
  return passed;
}
