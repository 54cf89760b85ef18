// Whether a `var` means the same as `let` would. It goes by names alone, so a namesake in an inner scope
// counts as a use. Rules could say this too, but they would walk the file again for each name.

import type { SgNode } from "@ast-grep/napi";
import { countBefore } from "../../base/edits";
import { holds, type Range } from "../../base/lines";
import { groupBy, remembered } from "../../base/maps";

const HOISTED = ["function_declaration", "generator_function_declaration"];
const FUNCTIONS = [
  ...HOISTED,
  ...["function_expression", "generator_function", "arrow_function", "method_definition"],
  ...["class_body", "program"],
];
const LOOPS = ["for_statement", "for_in_statement", "while_statement", "do_statement"];
const NAMES = ["identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"];
const GLOBAL_OBJECT = "^(window|globalThis|global|self|this)$";
/** `let` cannot declare these, or their uses are not parsed as names. */
const SPECIAL = ["arguments", "let", "undefined"];
/** A CommonJS file is the body of a function with these parameters. */
const MODULE_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
/** The field that leads to what a pattern declares, past its default or its key. */
const DECLARING_FIELD: Record<string, string> = {
  assignment_pattern: "left",
  object_assignment_pattern: "left",
  pair_pattern: "value",
};

const is = (node: SgNode | null, ...kinds: string[]): boolean => kinds.includes(String(node?.kind()));
const field = (node: SgNode, name: string): SgNode | null => node.field(name as never);
const all = (root: SgNode, kinds: string[]): SgNode[] =>
  root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
const functionOf = (node: SgNode): SgNode =>
  node.ancestors().find((outer) => is(outer, ...FUNCTIONS)) as SgNode;
const keyOf = (scope: SgNode, name: string | undefined): string => `${scope.id()} ${name}`;

interface Located extends Range {
  node: SgNode;
}

function located(node: SgNode): Located {
  const { start, end } = node.range();
  return { node, start: start.index, end: end.index };
}

function namesIn(pattern: SgNode | null): SgNode[] {
  if (!pattern) return [];
  if (is(pattern, ...NAMES, "undefined")) return [pattern];
  const inner = DECLARING_FIELD[String(pattern.kind())];
  return inner ? namesIn(field(pattern, inner)) : pattern.children().flatMap(namesIn);
}

interface Variable {
  name: string;
  /** Where the name is declared. */
  start: number;
  /** From here on, `let` would let it be used. */
  readyAt: number;
  value: SgNode | null;
}

/** `declaration` is a `var` statement, or the `for … in` or `for … of` that holds the keyword. */
function variablesOf(declaration: SgNode): Variable[] {
  const declared = (pattern: SgNode | null, value: SgNode | null, last: SgNode): Variable[] =>
    namesIn(pattern).map((node) => ({
      name: node.text(),
      start: located(node).start,
      readyAt: located(last).end,
      value,
    }));
  if (is(declaration, "for_in_statement"))
    return declared(field(declaration, "left"), declaration, field(declaration, "right") ?? declaration);
  return declaration
    .children()
    .filter((child) => is(child, "variable_declarator"))
    .flatMap((declarator) => declared(field(declarator, "name"), field(declarator, "value"), declarator));
}

interface Hoisted extends Range {
  /** Where its block first names this function or one below it. */
  calledAt: number;
}

class Scopes {
  private readonly byName: Map<string, SgNode[]>;
  private readonly uses = new Map<string, Located[]>();
  private readonly hoisted = new Map<number, Hoisted[]>();
  /** By function and name. */
  private readonly declarations: Map<string, string[]>;
  private readonly globals: Set<string | undefined>;

  constructor(root: SgNode, statements: SgNode[]) {
    this.byName = groupBy(all(root, NAMES), (node) => node.text());
    const keys = [
      ...statements.flatMap((node) => variablesOf(node).map(({ name }) => keyOf(functionOf(node), name))),
      ...all(root, HOISTED).map((node) => keyOf(functionOf(node), field(node, "name")?.text())),
    ];
    this.declarations = groupBy(keys, (key) => key);
    const members = root.findAll({
      rule: { kind: "member_expression", has: { field: "object", regex: GLOBAL_OBJECT } },
    });
    this.globals = new Set(members.map((node) => field(node, "property")?.text()));
  }

  reasonToKeep(declaration: SgNode): string | undefined {
    const isLoopHead = is(declaration, "for_in_statement");
    const ancestors = declaration.ancestors();
    const parent = ancestors[0] as SgNode;
    const isInBlock =
      is(parent, "program", "statement_block") ||
      (is(parent, "for_statement") && field(parent, "body")?.id() !== declaration.id());
    if (!(isLoopHead || isInBlock) || ancestors.some((node) => is(node, "ambient_declaration")))
      return "it is exported, ambient, or not directly in a block";

    const depth = ancestors.findIndex((node) => is(node, ...FUNCTIONS));
    const scope = located(ancestors[depth] as SgNode);
    const block = located(isLoopHead ? declaration : parent);
    const isInLoop = isLoopHead || ancestors.slice(0, depth).some((node) => is(node, ...LOOPS));
    for (const variable of variablesOf(declaration)) {
      const { name, value } = variable;
      if (isInLoop && !value) return "without an initialiser, it keeps its value between turns of the loop";
      if (this.declarations.get(keyOf(scope.node, name))?.length !== 1) return "the name is declared again";
      const uses = this.usesIn(scope, name);
      if (uses.some(({ start }) => !holds(block, start)))
        return "the name is also a parameter, or is used outside the block";
      if (this.mayBeUsedEarly(variable, uses, block)) return "the name may be used before this line";
      if (isInLoop && uses.some(({ node }) => functionOf(node).id() !== scope.node.id()))
        return "a closure in the loop captures it";
      const isTopLevel = is(scope.node, "program");
      if (SPECIAL.includes(name) || (isTopLevel && MODULE_PARAMETERS.includes(name)))
        return `${name} is declared already, or is no ordinary name`;
      if (isTopLevel && this.globals.has(name)) return "it may be reached through the global object";
    }
    return undefined;
  }

  private usesIn({ start, end }: Range, name: string): Located[] {
    const uses = remembered(this.uses, name, () => (this.byName.get(name) ?? []).map(located));
    return uses.slice(countBefore(uses, start), countBefore(uses, end));
  }

  private mayBeUsedEarly({ start, readyAt, value }: Variable, uses: Located[], block: Located): boolean {
    // A function may name the variable that holds it.
    const until = value && is(value, ...FUNCTIONS) ? located(value).start : readyAt;
    if (uses.some((use) => use.start < until && use.start !== start)) return true;
    const hoisted = remembered(this.hoisted, block.node.id(), () => this.hoistedIn(block));
    const isInHoisted = (use: Range): boolean =>
      use.start < (hoisted[countBefore(hoisted, use.start) - 1]?.end ?? 0);
    // Any of the functions below may call any other.
    return (hoisted[countBefore(hoisted, readyAt)]?.calledAt ?? Infinity) < readyAt && uses.some(isInHoisted);
  }

  private hoistedIn(block: Located): Hoisted[] {
    const functions = block.node
      .children()
      .flatMap((node) => (is(node, "export_statement") ? node.children() : node))
      .filter((node) => is(node, ...HOISTED));
    let calledAt = Infinity;
    return functions
      .reverse()
      .map((node) => {
        const [first] = this.usesIn(block, field(node, "name")?.text() ?? "");
        calledAt = Math.min(calledAt, first?.start ?? Infinity);
        return { ...located(node), calledAt };
      })
      .reverse();
  }
}

/** For each `var` keyword, why it must stay, if it must. */
export function reasonsToKeepVar(root: SgNode): (keyword: SgNode) => string | undefined {
  const statements = root.findAll({
    rule: {
      any: [
        { kind: "variable_declaration" },
        { kind: "for_in_statement", has: { field: "kind", regex: "^var$" } },
      ],
    },
  });
  const scopes = new Scopes(root, statements);
  return (keyword) => scopes.reasonToKeep(keyword.parent() ?? keyword);
}
