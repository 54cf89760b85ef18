// What a question asks for: the symbols that it names, and its words, each weighted by how rare it is in the code.
import { stemmer } from "stemmer";
import { append, remembered } from "../../base/maps";
import { isUnder } from "../../base/project";
import { parseSelector, preferring } from "../../syntax/selector";
import { queryWords } from "../search/rank";
import { wordsOf } from "../search/words";
import type { Catalogue, Unit } from "./catalogue";

export interface Term {
  word: string;
  /** The ways in which code may spell it, as stems between spaces: ` websocket ` and ` web socket `. */
  forms: string[];
  /** Its share of the question's meaning. The shares add up to 1. */
  weight: number;
  /** How much a line with it stands out, up to 1. A piece of an identifier that the code has whole counts little. */
  emphasis: number;
}

/** They are rare in code, but only because they belong to the asking. */
const ASKING_WORDS = new Set(
  "about actually after also any but code decide decided decides did doing done each exactly explain get gets had happen happens have he her his i instead just me my our should so than their them then there these they those too very we were whether while who why work works would you your".split(
    " ",
  ),
);
const WORD = /#?[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::)#?[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
export const LOOKS_LIKE_CODE: RegExp = /\p{Ll}\p{Lu}|\p{Lu}\p{Lu}\p{Ll}{2}|[_$#.:]/u;
const COMPOUND = /[\p{L}\p{N}_]+(?:(?:-|::)[\p{L}\p{N}_]+)*/gu;
const QUOTE = /"([^" ]+ [^"]+)"/g;
const MAX_IDENTIFIERS = 24;
const PIECE = 0.25;
const MIN_PART_LENGTH = 3;
const MAX_COMPOUND_LENGTH = 16;

/** `websocket` may be `web socket`, `webs ocket` and so on. */
function splitsOf(word: string): string[] {
  const count = word.length > MAX_COMPOUND_LENGTH ? 0 : word.length - 2 * MIN_PART_LENGTH + 1;
  return Array.from({ length: count }, (_, i) =>
    [word.slice(0, i + MIN_PART_LENGTH), word.slice(i + MIN_PART_LENGTH)].join(" "),
  );
}

const stemsOf = (phrase: string): string => ` ${phrase.split(" ").map(stemmer).join(" ")} `;
const anyOf = (phrases: string[]): string => phrases.map((phrase) => `"${phrase}"`).join(" OR ");

export class Question {
  readonly terms: Term[];
  /** For FTS5: any of the terms. */
  readonly expression: string;
  /** Each two words that follow each other, as stems between spaces. */
  readonly pairs: string[];
  /** Its words as they were typed, with `Type::name` as `Type.name`. */
  readonly typed: Set<string>;
  /** The words of each identifier or option in it that has several, such as `max Retries`. */
  readonly identifiers: string[];
  /** The words of each phrase that it has in double quotes, such as a message. */
  readonly quotes: string[];
  /** The symbols that each name in it may mean. */
  readonly named = new Map<string, Unit[]>();
  private readonly mayMatch: RegExp;
  private readonly found = new Map<string, Term[]>();
  private readonly stems = new Map<string, string>();

  constructor(text: string, inside: string, catalogue: Catalogue) {
    const words = preferring(queryWords(text), (word) => !ASKING_WORDS.has(word));
    const total = catalogue.count();
    const spellings = words.map((word, i) => {
      const joined = [words[i - 1] && words[i - 1] + word, words[i + 1] && word + words[i + 1]];
      const others = [...splitsOf(word), ...joined.flatMap((one) => one || [])];
      return [word, ...others.filter((other) => catalogue.count(anyOf([other])))];
    });
    const matches = [...text.matchAll(WORD)];
    this.typed = new Set(matches.map(([word]) => parseSelector(word).name));
    const compounds = (text.match(COMPOUND) ?? []).map((word) => wordsOf(word).join(" "));
    this.identifiers = [...new Set(compounds)]
      .filter((words) => words.includes(" "))
      .slice(0, MAX_IDENTIFIERS);

    this.quotes = [...text.matchAll(QUOTE)].flatMap(([, quote = ""]) => wordsOf(quote).join(" ") || []);

    const rarityOf = (phrases: string[]): number => {
      const count = catalogue.count(anyOf(phrases));
      return count && Math.log(1 + (total - count + 0.5) / (count + 0.5));
    };
    const termOf = (phrases: string[], weight: number, emphasis: number): Term => ({
      word: phrases[0] as string,
      forms: phrases.map(stemsOf),
      weight,
      emphasis: emphasis / Math.log(1 + total),
    });
    const wholes = this.identifiers.map((words) => termOf([words], 0, 1.5 * rarityOf([words])));
    const loose = new Set(
      compounds
        .filter((words) => !wholes.find(({ word }) => word === words)?.emphasis)
        .join(" ")
        .toLowerCase()
        .split(" "),
    );
    const rarities = spellings.map(rarityOf);
    const sum = rarities.reduce((a, b) => a + b, 0);
    const singles = spellings.map((phrases, i) => {
      const rarity = rarities[i] as number;
      return termOf(phrases, rarity / sum, rarity * (loose.has(phrases[0] as string) ? 1 : PIECE));
    });
    this.terms = [...singles, ...wholes].filter(({ emphasis }) => emphasis > 0);
    this.expression = anyOf([...new Set(spellings.flat())]);
    this.pairs = words.slice(1).map((word, i) => stemsOf(`${words[i]} ${word}`));
    const starts = new Set(
      [...spellings.flat(), ...this.identifiers].flatMap((phrase) =>
        phrase.split(" ").map((word) => [...word].slice(0, 2).join("")),
      ),
    );
    this.mayMatch = new RegExp(`(?<= )(?:${[...starts].join("|")})[^ ]*`, "gi");
    this.findNamed(text, matches, inside, catalogue);
  }

  /** Words between spaces, with stems in place of those that may be the question's. Stemming them all is slow. */
  stemmed(words: string): string {
    return ` ${words} `.replace(this.mayMatch, (word) => remembered(this.stems, word, () => stemmer(word)));
  }

  termsAmong(stems: string): Term[] {
    return this.terms.filter(({ forms }) => forms.some((form) => stems.includes(form)));
  }

  /** The terms that a piece of code or prose has. */
  termsIn(text: string): Term[] {
    return remembered(this.found, text, () => this.termsAmong(this.stemmed(wordsOf(text).join(" "))));
  }

  /** Whether the code has one of the question's words, just as it was typed. */
  isTyped(code: string): boolean {
    return (code.match(/[\w$]+/g) ?? []).some((word) => this.typed.has(word));
  }

  emphasisOf(text: string): number {
    return this.termsIn(text).reduce((sum, { emphasis }) => sum + emphasis, 0);
  }

  /** A plain word is a name only where it is marked as code, or where the whole question is names. */
  private findNamed(text: string, matches: RegExpExecArray[], inside: string, catalogue: Catalogue): void {
    const lastOf = (name: string): string => name.split(".").at(-1) as string;
    const declared = catalogue
      .that("declares", [...this.typed].map(lastOf))
      .filter(({ path }) => isUnder(inside, path));
    const unitsCalled = (name: string): Unit[] =>
      preferring(
        declared.filter((unit) => `.${unit.name.replaceAll("::", ".")}`.endsWith(`.${name}`)),
        ({ isTest }) => !isTest,
      );
    const isAllNames = [...this.typed].every(
      (name) => unitsCalled(name).length || LOOKS_LIKE_CODE.test(name),
    );
    // `Pool take` means `Pool.take`.
    const members = declared.filter(
      (unit) => !unit.isTest && this.typed.has(unit.owner) && this.typed.has(unit.ownName),
    );
    for (const unit of members) append(this.named, `${unit.owner}.${unit.ownName}`, unit);
    for (const { 0: word, index } of matches) {
      const { name } = parseSelector(word);
      if (members.some(({ ownName }) => ownName === name)) continue;
      const isMarked = text[index - 1] === "`" || text[index + word.length] === "(";
      if (!isAllNames && !isMarked && !LOOKS_LIKE_CODE.test(name)) continue;
      // A qualifier may be a module or a variable, which no symbol's name has.
      const units = [name, lastOf(name)].map(unitsCalled).find(({ length }) => length);
      // A test is often called after the option that it tests.
      const isInSource = (): boolean =>
        [...catalogue.matching(`body: "${wordsOf(name).join(" ")}"`, inside, MAX_IDENTIFIERS).keys()].some(
          ({ isTest }) => !isTest,
        );
      if (units && !(units[0]?.isTest && isInSource())) this.named.set(name, units);
    }
  }
}
