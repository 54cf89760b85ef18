// Where a question's options and limits get their values, and where its cases are handled. Those lines are seldom on a call chain, and often the answer.
import { preferring } from "../../syntax/selector";
import type { Statement } from "../../syntax/statements";
import { wordsOf } from "../search/words";
import { type Catalogue, isFunction, type Unit } from "./catalogue";
import type { Question } from "./question";

export interface Setting {
  unit: Unit;
  statement: Statement;
}

const SYMBOLS_A_NAME = 25;
const SETTINGS_A_NAME = 2;
/** In a question of more words, a plain one is prose and not an option's name. */
const MAX_KEYWORDS = 12;
const PRINTS_FIELDS = /^(fmt|(to)?string|__repr__|__str__|inspect)$/i;
const SETS_UP = /default|config|option|setting|setup|init|new|constructor/i;
const IS_UNSET = /^if\b.*(== (nil|null|undefined|0|""|'')|is None|\bnot |\(!|is_none)/;
const LITERAL = String.raw`(?:[^,;]*?(?:\b\d|[A-Z]{3,}\b|[dD]efault)|[\w[\]{]*["'][^"']|(?:Some\()?(?:[Tt]rue|[Ff]alse|None|null|nil)\b)`;

/** `max_idle: 30`, the `"max-idle"` that declares a flag or a key, or `case MaxIdle:`. */
function settingOf(words: string): RegExp {
  const name = words
    .replace(/\p{L}/gu, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)
    .replaceAll(" ", "(?:[_.-]|::)?");
  return new RegExp(
    String.raw`(?<![\w-])${name}["']?\s*(?::=?|=(?![=>]))\s*${LITERAL}|["'](?:--|[\w.]+\.)?${name}["']\s*[,:].*\(|^case [\w.:]*${name}\b|^[\w:]*${name}\b[^=]*=> \{`,
  );
}

function statementsWith(words: string, inside: string, catalogue: Catalogue): Setting[] {
  return [...catalogue.matching(`body: "${words}"`, inside, SYMBOLS_A_NAME).keys()]
    .filter(({ isTest, ownName }) => !isTest && !PRINTS_FIELDS.test(ownName))
    .flatMap((unit) => catalogue.statementsOf(unit).map((statement) => ({ unit, statement })))
    .filter(({ statement }) => !statement.isComment);
}

const hasWords = ({ text }: Statement, words: string): boolean =>
  ` ${wordsOf(text).join(" ")} `.toLowerCase().includes(` ${words.toLowerCase()} `);

/** Elsewhere, a statement most often sets a variable in passing. */
const setsUp = ({ unit, statement: { parent } }: Setting, words: string): boolean =>
  !isFunction(unit) ||
  SETS_UP.test(unit.name) ||
  (!!parent && IS_UNSET.test(parent.text) && hasWords(parent, words));

function settingsOf(words: string, inside: string, catalogue: Catalogue): Setting[] {
  const pattern = settingOf(words);
  return statementsWith(words, inside, catalogue).filter(({ statement }) => pattern.test(statement.text));
}

/** The statement that gives an option its default, if only one or two can be that. */
export function defaultsOf(name: string, catalogue: Catalogue): Setting[] {
  const words = wordsOf(name).join(" ");
  const found = (words.includes(" ") ? settingsOf(words, ".", catalogue) : []).filter((one) =>
    setsUp(one, words),
  );
  const likely = preferring(found, ({ unit }) => /default/i.test(unit.name));
  return likely.length <= SETTINGS_A_NAME ? likely.slice(0, 1) : [];
}

/** The statements that give a literal value to one of the question's identifiers, handle its case, or hold its quotes. */
export function settingsFor(question: Question, inside: string, catalogue: Catalogue): Setting[][] {
  const plain = [...question.typed].filter(
    (word) =>
      question.typed.size <= MAX_KEYWORDS &&
      /^\p{Ll}{6,}$/u.test(word) &&
      !question.quotes.some((quote) => quote.includes(word)),
  );
  const messages = question.quotes.map((words) =>
    statementsWith(words, inside, catalogue).filter(({ statement }) => hasWords(statement, words)),
  );
  const values = [...question.identifiers, ...plain].map((words) => {
    const settings = settingsOf(words, inside, catalogue);
    const likely =
      settings.length > SETTINGS_A_NAME || plain.includes(words)
        ? settings.filter((one) => setsUp(one, words))
        : settings;
    const cases = settings.filter(({ statement }) => statement.children.length && !plain.includes(words));
    return [...new Set([...likely, ...cases])];
  });
  return [...messages, ...values].map((own) => own.slice(0, SETTINGS_A_NAME));
}
