// What a run of Go statements does with its function's variables, and how control leaves it.

import { Refusal } from "../../../base/errors";
import { holds, type LineSpan, Lines, type Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { Run } from "../../../refactor/statement-run";
import { declaredBy, localAt } from "../../../semantics/parser-nodes";
import { ancestorsOf, enclosing, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { codeIn, FUNCTIONS } from "../tree";
import { type Exit, exitsOf, isTerminating, resultsOf } from "./exits";

export interface VariableUse extends Range {
  isInside: boolean;
  /** `part` is a write to a field or an element. */
  effect?: "assign" | "redeclare" | "part" | "address" | "slice";
  /** Where the field or method that is selected from it is named. */
  member?: number;
  isCaptured: boolean;
  /** What follows it binds tighter than `*`. */
  next?: "selector" | "operator";
}

export interface Variable {
  name: string;
  isDeclaredInside: boolean;
  isResult: boolean;
  isNeededLater: boolean;
  /** The statement `var name T`, which can stay behind. */
  bareDeclaration?: Range;
  uses: VariableUse[];
}

export interface Facts extends Range {
  variables: Variable[];
  constants: string[];
  exits: Exit[];
  results: { name?: string; type: string }[];
  /** Control never reaches the end of the run. */
  terminates: boolean;
  endsFunction: boolean;
  hasDefer: boolean;
  /** The run declares a name that it also takes from outside. */
  shadows: boolean;
  typeParameters: string;
  typeArguments: string;
  /** The top-level declaration around the run. */
  top: Range;
  /** Before any comment that ends the run. */
  codeEnd: number;
}

const CASE = /^(expression|type|communication|default)_case$/;

function statementsOf(node: Node): Node[] {
  const colon = CASE.test(node.type) ? node.children.find(({ type }) => type === ":") : undefined;
  if (node.type !== "block" && !colon) return [];
  return node.namedChildren
    .flatMap((child) => (child.type === "statement_list" ? child.namedChildren : child))
    .filter(({ startIndex }) => startIndex >= (colon?.endIndex ?? 0));
}

function useOf(node: Node, declaration: Node, run: Run): VariableUse {
  let [place, member]: [Node, number?] = [node];
  for (let outer = place.parent as Node; ; place = outer, outer = outer.parent as Node) {
    const isBase = /^(selector|index)_expression$/.test(outer.type) && outer.firstChild?.id === place.id;
    if (!isBase && outer.type !== "parenthesized_expression") break;
    member = outer.childForFieldName("field")?.startIndex ?? member;
  }
  const outer = place.parent as Node;
  const statement = outer.parent as Node;
  let effect: VariableUse["effect"];
  if (/^(inc|dec)_statement$/.test(outer.type) || statement.childForFieldName("left")?.id === outer.id) {
    if (outer.type === "expression_list" || outer.type.endsWith("_statement"))
      effect = /[.[]/.test(place.text) ? "part" : declaredBy(statement).length ? "redeclare" : "assign";
  }
  if (outer.type === "unary_expression" && outer.firstChild?.type === "&") effect = "address";
  if (outer.type === "slice_expression" && outer.firstChild?.id === place.id) effect = "slice";
  const parent = node.parent as Node;
  const isOperand =
    /^(selector|index|slice|call|type_assertion)_expression$/.test(parent.type) &&
    parent.firstChild?.id === node.id;
  return {
    ...rangeOf(node),
    isInside: run.holds(node),
    effect,
    member,
    isCaptured: enclosing(node, FUNCTIONS)?.id !== enclosing(declaration, FUNCTIONS)?.id,
    next: isOperand ? (parent.type === "selector_expression" ? "selector" : "operator") : undefined,
  };
}

function isKey(node: Node): boolean {
  const pair = node.parent?.parent;
  return pair?.type === "keyed_element" && pair.firstChild?.id === node.parent?.id;
}

const runAt = (root: Node, text: string, span: LineSpan): Run =>
  Run.at(root, new Lines(text), span, statementsOf);
const topOf = (run: Run): Node => ancestorsOf(run.first).at(-2) as Node;

/** Where a local's name is a key, as in `T{name: 1}`. Only the type tells whether it is a field's there. */
export function keysNamedAsLocals(root: Node, text: string, span: LineSpan): number[] {
  const keys = localsOf(topOf(runAt(root, text, span)), []).flatMap(({ uses }) => uses.filter(isKey));
  return keys.map(({ startIndex }) => startIndex);
}

interface Local {
  declaration: Node;
  uses: Node[];
}

function localsOf(top: Node, fields: number[]): Local[] {
  const found = new Map<number, Local>();
  for (const node of top.descendantsOfType(["identifier", "type_identifier"])) {
    const declaration = fields.includes(node.startIndex) || node.text === "_" ? undefined : localAt(node);
    if (
      !declaration ||
      declaration.id === node.id ||
      declaration.parent?.type === "type_parameter_declaration"
    )
      continue;
    remembered(found, declaration.id, () => ({ declaration, uses: [] })).uses.push(node);
  }
  return [...found.values()];
}

/** The `const` statements above the run that it needs, and those that they need, in their order. */
function constantsFor(run: Run, locals: Local[]): string[] {
  const above = locals
    .filter(({ declaration }) => declaration.parent?.type === "const_spec" && !run.holds(declaration))
    .sort((a, b) => b.declaration.startIndex - a.declaration.startIndex);
  const needed: Node[] = [];
  const isNeeded = (use: Node): boolean =>
    run.holds(use) || needed.some((statement) => holds(rangeOf(statement), use.startIndex));
  for (const { declaration, uses } of above) {
    const statement = declaration.parent?.parent as Node;
    if (needed[0]?.id !== statement.id && uses.some(isNeeded)) needed.unshift(statement);
  }
  return needed.map(({ text }) => text);
}

/** Whether a loop, or another call of a closure, may run the range again with the same variable. */
function repeats(run: Run, declaration: Node): boolean {
  return ancestorsOf(run.first).some((outer) =>
    outer.type === "for_statement"
      ? declaration.startIndex < (outer.childForFieldName("body") as Node).startIndex
      : outer.type === "func_literal" && declaration.startIndex < outer.startIndex,
  );
}

/** The variables that are declared on one side of the run's edge, and used on the other. */
function variablesOf(run: Run, owner: Node, locals: Local[]): Variable[] {
  const resultIds = declaredBy(owner.childForFieldName("result")).map(({ id }) => id);
  const hasGoto = owner.descendantsOfType("goto_statement").length > 0;
  return locals.flatMap(({ declaration, uses }): Variable | [] => {
    const { text: name, parent } = declaration as Node & { parent: Node };
    const isDeclaredInside = run.holds(declaration);
    const crossing = uses.find((use) => run.holds(use) !== isDeclaredInside);
    if (!crossing || (parent.type === "const_spec" && !isDeclaredInside)) return [];
    if (/^(const_spec|type_spec|type_alias)$/.test(parent.type))
      throw new Refusal(
        `${name} is declared at ${run.lineOf(declaration)} and used at ${run.lineOf(crossing)}; take both or neither`,
      );
    const isResult = resultIds.includes(declaration.id);
    const isBare =
      parent.parent?.type === "var_declaration" &&
      parent.namedChildCount === 2 &&
      !parent.childForFieldName("value");
    return {
      name,
      isDeclaredInside,
      isResult,
      isNeededLater:
        isResult || hasGoto || repeats(run, declaration) || uses.some((use) => use.startIndex >= run.end),
      bareDeclaration: isBare ? rangeOf(parent.parent as Node) : undefined,
      uses: uses.map((use) => useOf(use, declaration, run)),
    };
  });
}

function refuseFrameBound(run: Run, owner: Node, canDefer: boolean): void {
  const isOwn = (node: Node): boolean => enclosing(node, FUNCTIONS)?.id === owner.id;
  const deferred = run.all("defer_statement").find(isOwn);
  if (deferred && !canDefer)
    throw new Refusal(
      `the defer at ${run.lineOf(deferred)} would run when the new function returns; leave it out`,
    );
  for (const call of run.all("call_expression").filter(isOwn)) {
    const callee = call.firstChild?.text as string;
    if (/^(recover|runtime\.Callers?)$/.test(callee))
      throw new Refusal(
        `${callee}() at ${run.lineOf(call)} depends on the function that calls it; leave it out`,
      );
  }
}

/** `fields` are those of `keysNamedAsLocals` that name a field. */
export function factsOf(root: Node, text: string, span: LineSpan, fields: number[]): Facts {
  const run = runAt(root, text, span);
  const owner = enclosing(run.first, FUNCTIONS) as Node;
  const top = topOf(run);
  if (top.hasError) throw new Refusal(`the function at ${run.lineOf(top)} has a syntax error; fix it first`);
  if (top.childForFieldName("receiver")?.text.includes("["))
    throw new Refusal(
      "the range is in a method of a generic type, whose constraints it cannot name; use edit",
    );
  const results = resultsOf(owner);
  const endsFunction = codeIn(owner.childForFieldName("body")).at(-1)?.id === run.last.id;
  refuseFrameBound(run, owner, endsFunction && !results[0]?.name);
  const exits = exitsOf(run, owner);
  const locals = localsOf(top, fields);
  const variables = variablesOf(run, owner, locals);
  // A bare `return` reads the named results.
  if (exits.some(({ isBare }) => isBare))
    for (const { name } of results)
      if (name && name !== "_" && !variables.some((each) => each.isResult && each.name === name))
        variables.push({ name, isDeclaredInside: false, isResult: true, isNeededLater: true, uses: [] });
  const declared = run.statements.flatMap(declaredBy);
  const generics = top.childForFieldName("type_parameters");
  const typeNames = codeIn(generics).flatMap((each) =>
    each.childrenForFieldName("name").filter(({ isNamed }) => isNamed),
  );
  return {
    start: run.start,
    end: run.end,
    variables,
    constants: constantsFor(run, locals),
    exits,
    results,
    terminates: isTerminating(run.last),
    endsFunction,
    hasDefer: owner.descendantsOfType("defer_statement").length > 0,
    shadows: variables.some(
      ({ name, uses, isDeclaredInside }) =>
        !isDeclaredInside &&
        declared.some((each) => each.text === name && !uses.some(({ start }) => start === each.startIndex)),
    ),
    typeParameters: generics?.text ?? "",
    typeArguments: generics ? `[${typeNames.map((each) => each.text).join(", ")}]` : "",
    top: rangeOf(top),
    codeEnd: run.last.endIndex,
  };
}
