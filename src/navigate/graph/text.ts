// The answers as lines of text. Each row is `path:line what`, and rows of one file share its path.

import { bareSpan } from "../../base/lines";
import { groupBy } from "../../base/maps";
import { codeSpan, inline } from "../../outline/sanitise";
import type { Move } from "./flow";
import type { Reference } from "./graph";
import { type Definition, TOP_LEVEL } from "./source";
import type { Call } from "./trace";
import type { Step } from "./walk";

const MAX_LISTED = 6;

export interface Row {
  path: string;
  /** Such as `:12 run`. */
  text: string;
  /** Finished lines, to stand below it. */
  below?: string[];
}

type Shown = (path: string) => string;

export const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

export function nameOf({ name }: Definition): string {
  return name === TOP_LEVEL ? name : inline(name);
}

/** A method of an object or of an anonymous class is told apart by the symbol around it. */
export function qualifiedName({ name, kind, parent }: Definition): string {
  return kind === "name" && parent ? `${parent.name}.${name}` : name;
}

export function listOf(items: (string | number)[], separator = ","): string {
  const more = items.length > MAX_LISTED ? ` +${items.length - MAX_LISTED}` : "";
  return items.slice(0, MAX_LISTED).join(separator) + more;
}

/** Rows that are all in the file of the row `above` them need no path. */
export function byFile(rows: Row[], shown: Shown, above?: string): string[] {
  const files = groupBy(rows, ({ path }) => path);
  return [...files].flatMap(([path, own]) => {
    const lines = own.flatMap(({ text, below = [] }) => [text, ...indent(below)]);
    if (path === above && files.size === 1) return lines;
    const file = inline(shown(path));
    return own.length === 1 && lines[0]?.startsWith(":")
      ? [file + lines[0], ...lines.slice(1)]
      : [file, ...indent(lines)];
  });
}

export function referenceLines(references: Reference[], shown: Shown): string[] {
  const rows = [...groupBy(references, (reference) => reference.in)].flatMap(([owner, all]): Row[] => {
    const { path } = owner;
    const uses = [...groupBy(all, ({ line, text }) => `${line} ${text}`).values()].map(
      ([first]) => first as Reference,
    );
    const rowOf = ({ line, role, text }: Reference, label = ""): string =>
      // A plain import's line says no more than this.
      role === "import" && !/\b(as|export|pub)\b/.test(text)
        ? `:${line} import`
        : `:${line} ${label}${codeSpan(text)}`;
    if (owner.name === TOP_LEVEL) return uses.map((use) => ({ path, text: rowOf(use) }));
    if (uses.length === 1) return [{ path, text: rowOf(uses[0] as Reference, `${nameOf(owner)} `) }];
    return [{ path, text: nameOf(owner), below: uses.map((use) => rowOf(use)) }];
  });
  return byFile(rows, shown);
}

export const callerRow = ({ to, lines }: Step): Row => ({
  path: to.path,
  text: `:${listOf(lines)} ${nameOf(to)}`,
});

export const calleeRow = ({ to, lines }: Step): Row => ({
  path: to.path,
  text: `:${bareSpan(to)} ${nameOf(to)} (at ${listOf(lines)})`,
});

export const implementationRow = (symbol: Definition): Row => ({
  path: symbol.path,
  text: `:${bareSpan(symbol)} ${inline(qualifiedName(symbol))}`,
});

const calleeOf = ({ to, through }: Call): string => nameOf(to) + (through ? ` (as ${nameOf(through)})` : "");

/** One line for each symbol, with the lines at which it calls the next. */
export function pathLines(calls: Call[], shown: Shown): string[] {
  const { from, lines } = calls[0] as Call;
  return [
    `${inline(shown(from.path))}:${listOf(lines)} ${nameOf(from)}`,
    ...calls.map((call, at) => {
      const next = calls[at + 1];
      return `→ ${inline(shown(call.to.path))}:${next ? listOf(next.lines) : bareSpan(call.to)} ${calleeOf(call)}`;
    }),
  ];
}

/** Of each path after the first, only the part from where it leaves the earlier ones to where it joins them. */
export function detourLines(paths: Call[][], shown: Shown): string[] {
  return paths.slice(1).map((path, index) => {
    const earlier = paths.slice(0, index + 1).flat();
    const isNew = (call: Call): boolean =>
      !earlier.some(({ from, to }) => from === call.from && to === call.to);
    const calls = path.slice(path.findIndex(isNew), path.findLastIndex(isNew) + 1);
    const isKnown = (symbol: Definition): boolean =>
      earlier.some(({ from, to }) => from === symbol || to === symbol);
    const place = (symbol: Definition, lines?: number[]): string =>
      `${isKnown(symbol) ? "" : inline(shown(symbol.path))}:${lines ? listOf(lines) : bareSpan(symbol)} `;
    const { from, lines } = calls[0] as Call;
    const hops = calls.map((call, at) => {
      const next = calls[at + 1];
      return (next || !isKnown(call.to) ? place(call.to, next?.lines) : "") + calleeOf(call);
    });
    return [place(from, lines) + nameOf(from), ...hops].join(" → ");
  });
}

export function treeLines(steps: Step[], rowOf: (step: Step) => Row, shown: Shown): string[] {
  const children = groupBy(steps, ({ from }) => from);
  const below = (from?: Step): string[] => {
    const rows = (children.get(from) ?? []).map((step) => ({ ...rowOf(step), below: below(step) }));
    const repeats = from?.repeats.length ? [`also ${listOf(from.repeats.map(nameOf), ", ")}`] : [];
    return [...byFile(rows, shown, from?.to.path), ...repeats];
  };
  return below();
}

export function flowLines(moves: Move[], shown: Shown): string[] {
  const children = groupBy(moves, ({ from }) => from);
  const textOf = ({ kind, to, parameter, unfollowed, text }: Move): string => {
    if (to === undefined) return kind === "returned" ? kind : `${kind} ${codeSpan(text)}`;
    const end = unfollowed ? { depth: " …", repeat: " (listed elsewhere)" }[unfollowed] : "";
    const verb = { aliased: "aliased as", passed: "passed to", stored: "stored in", returned: "" }[kind];
    return `${verb} ${inline(parameter ? `${to}(${parameter})` : to)}${end}`;
  };
  const below = (from?: Move): string[] =>
    byFile(
      (children.get(from) ?? []).map((move) => ({
        path: move.path,
        text: `:${move.line} ${textOf(move)}`,
        below: below(move),
      })),
      shown,
      from?.path,
    );
  return below();
}
