// Follows the paths through Python statements, and tracks where each name's value may come from.

import type { Node } from "../../../syntax/outline-rules";
import { field } from "../../../syntax/rules";
import { targetsIn, type Use, usesIn } from "./names";
import { type Habits, swallows } from "./project";

/** The origins of a value, as bits. */
export const UNBOUND = 1;
export const OUTSIDE = 2;
/** Written in the range, which has not ended: an exception would lose it. */
export const INSIDE = 4;
export const RETURNED = 8;

/** Undefined where no path leads. A name that is missing is unbound. */
export type State = ReadonlyMap<string, number> | undefined;

export const originOf = (state: State, name: string): number => (state ? (state.get(name) ?? UNBOUND) : 0);

function join(a: State, b: State): State {
  if (!a || !b || a === b) return a ?? b;
  return new Map([...a.keys(), ...b.keys()].map((name) => [name, originOf(a, name) | originOf(b, name)]));
}

const blockOf = (clause?: Node | null): Node | undefined =>
  clause?.namedChildren.find(({ type }) => type === "block");
const headOf = (clause: Node): Use[] =>
  clause.namedChildren.filter(({ type }) => type !== "block").flatMap(usesIn);

export class Flow {
  /** For each name, the origins that the reads in the range see, and those that the others see. */
  readonly seenInside = new Map<string, number>();
  readonly seenOutside = new Map<string, number>();
  entry: State;
  private isInside = false;
  private jumps: { thrown?: State; broken?: State; continued?: State } = {};

  /** Only `names` are tracked, so that a long module costs no more than its length. */
  constructor(
    private readonly range: Node[],
    private readonly names: ReadonlySet<string>,
    private readonly habits: Habits,
  ) {}

  run(statements: Node[], given: State): State {
    let state = given;
    for (const statement of statements) {
      if (statement.type === "comment") continue;
      if (statement.id === this.range[0]?.id) [this.entry, this.isInside] = [join(this.entry, state), true];
      state = this.statement(statement, this.mayThrow(state));
      if (statement.id !== this.range.at(-1)?.id) continue;
      this.isInside = false;
      state &&= new Map([...state].map(([name, at]) => [name, at & INSIDE ? (at ^ INSIDE) | RETURNED : at]));
    }
    return state;
  }

  private mayThrow(state: State): State {
    this.jumps.thrown = join(this.jumps.thrown, state);
    return state;
  }

  private block(node: Node | null | undefined, state: State): State {
    return this.run(node?.namedChildren ?? [], state);
  }

  private apply(uses: Use[], given: State): State {
    let state = given;
    const seen = this.isInside ? this.seenInside : this.seenOutside;
    for (const { name, kind, isDeferred, isOptional } of uses) {
      if (!state || kind === "declare") continue;
      this.mayThrow(state);
      if (!this.names.has(name)) continue;
      const origin = originOf(state, name);
      if (kind !== "write") seen.set(name, (seen.get(name) ?? 0) | origin);
      if (kind === "read" || isDeferred) continue;
      const written = kind === "delete" ? UNBOUND : this.isInside ? INSIDE : OUTSIDE;
      state = new Map(state).set(name, isOptional ? written | origin : written);
    }
    return state;
  }

  private statement(node: Node, state: State): State {
    switch (node.type) {
      case "if_statement":
        return this.branches(node, state);
      case "for_statement":
      case "while_statement":
        return this.loop(node, state);
      case "try_statement":
        return this.attempt(node, state);
      case "match_statement":
        return this.match(node, state);
      case "with_statement": {
        const entered = this.apply(headOf(node), state);
        const [end, thrown] = this.catching(() => this.mayThrow(this.block(blockOf(node), entered)));
        return swallows(node.firstNamedChild, this.habits) ? join(end, thrown) : end;
      }
      case "break_statement":
        this.jumps.broken = join(this.jumps.broken, state);
        return undefined;
      case "continue_statement":
        this.jumps.continued = join(this.jumps.continued, state);
        return undefined;
      default: {
        const after = this.apply(usesIn(node), state);
        return /^(return|raise)_statement$/.test(node.type) ? void this.mayThrow(after) : after;
      }
    }
  }

  private branches(node: Node, given: State): State {
    let [rest, end]: State[] = [given];
    for (const clause of [node, ...node.childrenForFieldName("alternative")]) {
      rest = this.apply(usesIn(field(clause, "condition")), rest);
      end = join(end, this.block(blockOf(clause), rest));
      if (clause.type === "else_clause") return end;
    }
    return join(end, rest);
  }

  private match(node: Node, given: State): State {
    let [rest, end]: State[] = [this.apply(headOf(node), given)];
    for (const clause of blockOf(node)?.namedChildren.filter(({ type }) => type === "case_clause") ?? []) {
      const matched = this.apply(headOf(clause), rest);
      end = join(end, this.block(blockOf(clause), matched));
      if (/^case\s+\w+\s*:/.test(clause.text) && !/^case\s+(\d|None|True|False)/.test(clause.text))
        return end;
      if (field(clause, "guard")) rest = join(rest, matched);
    }
    return join(end, rest);
  }

  private loop(node: Node, given: State): State {
    const { broken, continued } = this.jumps;
    this.jumps.broken = this.jumps.continued = undefined;
    const condition = field(node, "condition");
    let [head, tested]: State[] = [this.apply(usesIn(field(node, "right")), given)];
    for (let isSettled = false; !isSettled; ) {
      tested = this.apply(usesIn(condition), this.mayThrow(head));
      const end = this.block(blockOf(node), this.apply(targetsIn(field(node, "left")), tested));
      const next = join(head, join(end, this.jumps.continued));
      isSettled = [...(next ?? [])].every(([name, origin]) => origin === originOf(head, name));
      head = next;
    }
    const left = this.jumps.broken;
    Object.assign(this.jumps, { broken, continued });
    const isEndless = /^(True|1)$/.test(condition?.text ?? "");
    return join(left, this.block(blockOf(field(node, "alternative")), isEndless ? undefined : tested));
  }

  /** The state after `work`, and that where it throws. */
  private catching(work: () => State): [State, State] {
    const outer = this.jumps.thrown;
    this.jumps.thrown = undefined;
    const end = work();
    const { thrown } = this.jumps;
    this.mayThrow(outer);
    return [end, thrown];
  }

  private attempt(node: Node, given: State): State {
    const clauses = (type: string): Node[] => node.namedChildren.filter((one) => one.type.startsWith(type));
    const [end, escaped] = this.catching(() => {
      const [done, thrown] = this.catching(() => this.block(blockOf(node), given));
      const handled = clauses("except").map((clause) => {
        const head = headOf(clause);
        const after = this.block(blockOf(clause), this.apply(head, thrown));
        const caught = head.find(({ kind }) => kind === "write");
        return after && caught ? new Map(after).set(caught.name, UNBOUND) : after;
      });
      return handled.reduce(join, this.block(blockOf(clauses("else")[0]), done));
    });
    const last = blockOf(clauses("finally")[0]);
    if (!last) return end;
    this.mayThrow(this.block(last, escaped));
    for (const jump of ["broken", "continued"] as const)
      this.jumps[jump] = join(this.jumps[jump], this.block(last, this.jumps[jump]));
    return this.block(last, end);
  }
}
