// How alike two declarations are, once their names are set aside.
import { remembered } from "../../base/maps";
import type { Declared } from "./contents";
import { ALIKE } from "./renames";

const WORD = /([\p{L}\p{N}\p{M}_$]+)/u;
/** Unrelated declarations that are shorter than this, in tokens, are often the same. */
const TELLING_LENGTH = 20;
const RUN_LENGTH = 3;

export const allCode = ({ code, members }: Declared): string => [code, ...members.map(allCode)].join(" ");

/** The last word of its name. */
export const wordOf = ({ symbol }: Declared): string => symbol.name.split(WORD).at(-2) ?? symbol.name;

const words = new WeakMap<Declared, Set<string>>();
const wordsOf = (one: Declared): Set<string> =>
  remembered(words, one, () => new Set(allCode(one).match(/(?<![\0\p{L}\p{N}_])[\p{L}\p{N}_]+/gu)));

function shareOf(old: Set<string>, now: Set<string>): number {
  return [...old].filter((each) => now.has(each)).length / Math.max(old.size, now.size, 1);
}

/** Enough for two declarations of one name. */
export const isAlike = (before: Declared, after: Declared): boolean =>
  shareOf(wordsOf(before), wordsOf(after)) >= ALIKE;

const nameless = new WeakMap<Declared, string>();

/** Its tokens, with a blank for its name. */
export function namelessCode(one: Declared): string {
  return remembered(nameless, one, () => {
    const word = wordOf(one);
    const pieces = allCode(one).replace(/\0\S*/g, "").split(WORD);
    return pieces.map((piece) => (piece === word ? "\0" : piece)).join("");
  });
}

export const isTelling = (one: Declared): boolean => namelessCode(one).split(" ").length >= TELLING_LENGTH;

const runs = new WeakMap<Declared, Set<string>>();

function runsOf(one: Declared): Set<string> {
  return remembered(runs, one, () => {
    const tokens = namelessCode(one).split(" ");
    return new Set(tokens.map((_, at) => tokens.slice(at, at + RUN_LENGTH).join(" ")));
  });
}

/** From 0 to 1: the runs of tokens that both have. */
export const likeness = (before: Declared, after: Declared): number => shareOf(runsOf(before), runsOf(after));

/** The words that stand in each other's place, or undefined if two texts differ in more than words. */
export function replacedWords(before: string, after: string): [old: string, now: string][] | undefined {
  const [old, now] = [before.split(WORD), after.split(WORD)];
  if (old.length !== now.length) return undefined;
  return old.flatMap((piece, at) => (piece === now[at] ? [] : [[piece, now[at] as string]]));
}
