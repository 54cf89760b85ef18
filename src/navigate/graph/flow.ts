// Where the value of a parameter goes: through local aliases, and into the functions that it is passed to.

import { Failure } from "../../base/errors";
import { holds } from "../../base/lines";
import { printable } from "../../base/text";
import type { Syntax } from "../../syntax/tree";
import { isLabel, isMember, qualifierOf } from "./calls";
import { type Argument, destinationOf } from "./destination";
import type { Graph } from "./graph";
import type { Definition, Source } from "./source";

export interface Move {
  path: string;
  line: number;
  kind: "aliased" | "passed" | "returned" | "stored";
  /** The function that it happens in. */
  in: Definition;
  /** The alias, the callee or the place that it is stored in. */
  to?: string;
  /** The callee's name for it. */
  parameter?: string;
  /** Why the callee's own moves are not listed. */
  unfollowed?: "depth" | "repeat";
  text: string;
  depth: number;
  from?: Move;
}

type LocalMove = Omit<Move, "depth"> & { callee?: Definition };

const bare = (parameter: string): string => parameter.replace(/^(\.{3}|[*&$]|mut )+/, "");
const namesIn = (parameter: string): string[] => bare(parameter).match(/[\p{ID_Continue}$]+/gu) ?? [];

function parameterNamed(source: Source, owner: Definition, word: string): Syntax | undefined {
  const from = owner.identifier?.offset ?? owner.start;
  const isParameter = (name: Syntax): boolean =>
    !!name.parent?.closest(/parameter/) || name.field === "parameter";
  return source
    .named(word)
    .find((name) => name.start > from && holds(owner, name.start) && isParameter(name) && !isMember(name));
}

/** The parameter that takes the argument, as it is declared. */
function receiverOf(argument: Argument, callee: Definition, source: Source): string | undefined {
  const declared = callee.symbol?.parameters ?? [];
  if (argument.keyword !== undefined) {
    const { keyword } = argument;
    return declared.some((one) => namesIn(one).includes(keyword))
      ? keyword
      : declared.find((one) => one.startsWith("**"));
  }
  if (argument.position === undefined) return undefined;
  // `Type.method(object, x)` gives the object by position, and `object.method(x)` does not.
  const { name } = argument;
  const listsSelf = /\bself$/.test(declared[0] ?? "");
  const signature = callee.symbol?.signature ?? "";
  const hidesSelf =
    (/\(\s*self\b/.test(signature) || source.language.receiverIn?.(signature) !== undefined) && !listsSelf;
  const owner = callee.symbol?.owner ?? callee.parent?.symbol?.name;
  const isUnbound = listsSelf
    ? source.text[name.start - 1] !== "."
    : qualifierOf(name, source.text) === owner;
  const position = argument.position + (listsSelf && !isUnbound ? 1 : hidesSelf && isUnbound ? -1 : 0);
  const rest = declared.findIndex((one) => /^(\.{3}|\*(?!\*))/.test(one));
  return declared[rest >= 0 && position > rest ? rest : position];
}

/** The moves within one function, each with the parameter that it leads to. */
async function movesIn(graph: Graph, owner: Definition, parameter: Syntax): Promise<LocalMove[]> {
  if (!graph.mayQuote(owner.path)) return [];
  const source = await graph.sources.get(owner.path);
  const holders = new Set([parameter]);
  const moves = new Map<number, LocalMove>();
  for (const holder of holders) {
    const variable = source.localOf(holder);
    for (const name of source.named(source.textOf(holder))) {
      const isRead =
        name.start > holder.start && holds(owner, name.start) && !isMember(name) && !isLabel(name);
      const found =
        isRead && !moves.has(name.start) && source.localOf(name) === variable && destinationOf(name, source);
      if (!found) continue;
      const move = {
        path: owner.path,
        line: source.lines.lineAt(name.start),
        in: owner,
        text: source.lineAround(name.start),
      };
      if (found.kind === "passed") {
        const [callee] = await graph.targetsOf(source, [found.name]);
        const receiver = callee && receiverOf(found, callee, source);
        const to = callee?.name ?? source.textOf(found.callee);
        moves.set(name.start, { ...move, kind: "passed", to, callee, parameter: receiver && bare(receiver) });
      } else {
        if (found.kind === "aliased") holders.add(found.alias);
        moves.set(name.start, { ...move, kind: found.kind, to: found.target && source.textOf(found.target) });
      }
    }
  }
  return [...moves].sort(([a], [b]) => a - b).map(([, move]) => move);
}

/** Breadth first, so that a cut list loses the deepest moves. */
export async function flowOf(
  graph: Graph,
  subject: Definition,
  word: string,
  maxDepth: number,
): Promise<Move[]> {
  if ((await graph.sources.get(subject.path)).language.words)
    throw new Failure(`${subject.path}: values cannot be followed in this language; read the code with show`);
  const known = (subject.symbol?.parameters ?? []).flatMap(namesIn);
  const first =
    known.includes(bare(word)) && parameterNamed(await graph.sources.get(subject.path), subject, bare(word));
  if (!first)
    throw new Failure(
      printable(`${subject.name} has no parameter ${word}; it takes ${known.join(", ") || "none"}`),
    );
  const all: Move[] = [];
  const queue = new Map<Syntax, [Definition, Move?]>([[first, [subject]]]);
  for (const [parameter, [owner, from]] of queue)
    for (const { callee, ...found } of await movesIn(graph, owner, parameter)) {
      const move: Move = { ...found, depth: (from?.depth ?? 0) + 1, from };
      all.push(move);
      const next =
        callee &&
        move.parameter &&
        parameterNamed(await graph.sources.get(callee.path), callee, move.parameter);
      if (!next) continue;
      if (queue.has(next)) move.unfollowed = "repeat";
      else if (move.depth >= maxDepth) move.unfollowed = "depth";
      else queue.set(next, [callee, move]);
    }
  return all;
}
