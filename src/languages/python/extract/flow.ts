// Follows the paths through Python statements, and tracks where each name's value may come from.

import type { Syntax } from "../../../syntax/tree";
import type { Access } from "./accesses";
import { accessesIn } from "./accesses";
import { type Lifetimes, swallows } from "./lifetimes";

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

const blockOf = (clause?: Syntax): Syntax | undefined =>
  clause?.children.find(({ type }) => type === "block");
const headOf = (clause: Syntax): Access[] =>
  clause.children.filter(({ type }) => type !== "block").flatMap(accessesIn);

export class Flow {
  /** For each name, the origins that the reads in the range see, and those that the others see. */
  readonly seenInside = new Map<string, number>();
  readonly seenOutside = new Map<string, number>();
  entry: State;
  private isInside = false;
  private jumps: { thrown?: State; broken?: State; continued?: State } = {};

  /** Only `names` are tracked, so that a long module costs no more than its length. */
  constructor(
    private readonly range: Syntax[],
    private readonly names: ReadonlySet<string>,
    private readonly lifetimes: Lifetimes,
  ) {}

  run(statements: Syntax[], given: State): State {
    let state = given;
    for (const statement of statements) {
      if (statement === this.range[0]) [this.entry, this.isInside] = [join(this.entry, state), true];
      state = this.statement(statement, this.mayThrow(state));
      if (statement !== this.range.at(-1)) continue;
      this.isInside = false;
      state &&= new Map([...state].map(([name, at]) => [name, at & INSIDE ? (at ^ INSIDE) | RETURNED : at]));
    }
    return state;
  }

  private mayThrow(state: State): State {
    this.jumps.thrown = join(this.jumps.thrown, state);
    return state;
  }

  private block(node: Syntax | undefined, state: State): State {
    return this.run(node?.children ?? [], state);
  }

  private apply(uses: Access[], given: State): State {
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

  private statement(node: Syntax, state: State): State {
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
        return swallows(node.children[0], this.lifetimes) ? join(end, thrown) : end;
      }
      case "break_statement":
        this.jumps.broken = join(this.jumps.broken, state);
        return undefined;
      case "continue_statement":
        this.jumps.continued = join(this.jumps.continued, state);
        return undefined;
      default: {
        const after = this.apply(accessesIn(node), state);
        return /^(return|raise)_statement$/.test(node.type) ? void this.mayThrow(after) : after;
      }
    }
  }

  private branches(node: Syntax, given: State): State {
    let [rest, end]: State[] = [given];
    for (const clause of [node, ...node.getAll("alternative")]) {
      rest = this.apply(accessesIn(clause.get("condition")), rest);
      end = join(end, this.block(blockOf(clause), rest));
      if (clause.type === "else_clause") return end;
    }
    return join(end, rest);
  }

  private match(node: Syntax, given: State): State {
    let [rest, end]: State[] = [this.apply(headOf(node), given)];
    for (const clause of blockOf(node)?.children.filter(({ type }) => type === "case_clause") ?? []) {
      const matched = this.apply(headOf(clause), rest);
      end = join(end, this.block(blockOf(clause), matched));
      if (/^case\s+\w+\s*:/.test(clause.text) && !/^case\s+(\d|None|True|False)/.test(clause.text))
        return end;
      if (clause.get("guard")) rest = join(rest, matched);
    }
    return join(end, rest);
  }

  private loop(node: Syntax, given: State): State {
    const { broken, continued } = this.jumps;
    this.jumps.broken = this.jumps.continued = undefined;
    const condition = node.get("condition");
    let [head, tested]: State[] = [this.apply(accessesIn(node.get("right")), given)];
    for (let isSettled = false; !isSettled; ) {
      tested = this.apply(accessesIn(condition), this.mayThrow(head));
      const end = this.block(blockOf(node), this.apply(accessesIn(node.get("left")), tested));
      const next = join(head, join(end, this.jumps.continued));
      isSettled = [...(next ?? [])].every(([name, origin]) => origin === originOf(head, name));
      head = next;
    }
    const left = this.jumps.broken;
    Object.assign(this.jumps, { broken, continued });
    const isEndless = /^(True|1)$/.test(condition?.text ?? "");
    return join(left, this.block(blockOf(node.get("alternative")), isEndless ? undefined : tested));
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

  private attempt(node: Syntax, given: State): State {
    const clauses = (type: string): Syntax[] => node.children.filter((one) => one.type.startsWith(type));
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
