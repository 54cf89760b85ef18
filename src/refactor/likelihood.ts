// Whether `value.name`, on a value of unknown type, more probably means another member than the renamed one.

import { wordOffsets } from "../base/places";

export interface Namesakes {
  /** The types whose member is renamed. */
  owners: string[];
  /** The project's other types with a member of that name. */
  rivals: string[];
  /** A library's type has one too. */
  isInLibrary: boolean;
}

export interface Evidence {
  /** The code before the dot. */
  receiver: string;
  /** Of the whole file. */
  text: string;
  /** Whether the other things that the code does with the value fit the owners, if that shows. */
  fits?: boolean;
}

const wordsIn = (name: string): string[] =>
  (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu) ?? []).map((word) =>
    word.toLowerCase().replace(/s$/, ""),
  );

/** How many words a value's name shares with the closest type's, as `dev_server` does with `DevServer`. */
function resemblance(receiver: string, types: string[]): number {
  const name = /[\p{ID_Continue}$]+(?=(\([^()]*\)|\[[^[\]]*\]|\W)*$)/u.exec(receiver.slice(-80))?.[0];
  const words = wordsIn(name ?? "");
  const scores = types
    .map(wordsIn)
    .map((own) => own.filter((word) => words.includes(word)).length / own.length);
  return Math.max(0, ...scores.filter(Boolean));
}

export function isUnlikely({ owners, rivals, isInLibrary }: Namesakes, evidence: Evidence): boolean {
  const { receiver, text, fits } = evidence;
  if (fits === false) return true;
  const lead = resemblance(receiver, owners) - resemblance(receiver, rivals);
  if (lead) return lead < 0;
  const count = (types: string[]): number =>
    Math.max(0, ...types.filter(Boolean).map((type) => wordOffsets(text, type).length));
  const [ours, theirs] = [count(owners), count(rivals)];
  if (theirs > ours) return true;
  if (fits) return false;
  return isInLibrary || (!ours && rivals.length > 1);
}
