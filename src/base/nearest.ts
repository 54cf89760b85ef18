import { distance } from "fastest-levenshtein";

/** The name that a mistyped or shortened `word` stands for. A far one would mislead, so there may be none. */
export function nearestName(word: string, names: string[]): string | undefined {
  const wanted = word.toLowerCase().replaceAll("_", "-");
  const ranked = names.toSorted((a, b) => distance(wanted, a) - distance(wanted, b));
  const slips = wanted.length > 4 ? 2 : 1;
  const letters = (text: string): string => [...text].sort().join("");
  return (
    ranked.find((name) => name === wanted || (wanted.length > 2 && name.startsWith(wanted))) ??
    ranked.find((name) => distance(wanted, name) <= slips || letters(name) === letters(wanted))
  );
}
