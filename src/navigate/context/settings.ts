// Where a question's options and limits get their values, and where its cases are handled. Those lines are seldom on a call chain, and often the answer.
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
const LITERAL = String.raw`(?:[^,;]*?(?:\b\d|[A-Z]{3,}\b|[dD]efault)|(?:Some\()?(?:[Tt]rue|[Ff]alse|None|null|nil)\b)`;

/** `max_idle: 30`, the `"max-idle"` that declares a flag or a key, or `case MaxIdle:`. */
function settingOf(words: string): RegExp {
  const name = words
    .replace(/\p{L}/gu, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)
    .replaceAll(" ", "(?:[_.-]|::)?");
  return new RegExp(
    String.raw`(?<![\w-])${name}["']?\s*(?::=?|=(?![=>]))\s*${LITERAL}|["'](?:--|[\w.]+\.)?${name}["']\s*[,:].*\(|^case [\w.:]*${name}\b|^[\w:]*${name}\b[^=]*=> \{`,
  );
}

/** The statements that give a literal value to one of the question's identifiers, or handle its case. */
export function settingsFor(question: Question, inside: string, catalogue: Catalogue): Setting[][] {
  const plain = [...question.typed].filter(
    (word) => question.typed.size <= MAX_KEYWORDS && /^\p{Ll}{6,}$/u.test(word),
  );
  return [...question.identifiers, ...plain].map((words) => {
    const pattern = settingOf(words);
    const units = [...catalogue.matching(`body: "${words}"`, inside, SYMBOLS_A_NAME).keys()];
    const settings = units
      .filter(({ isTest, ownName }) => !isTest && !PRINTS_FIELDS.test(ownName))
      .flatMap((unit) => catalogue.statementsOf(unit).map((statement) => ({ unit, statement })))
      .filter(({ statement }) => !statement.isComment && pattern.test(statement.text));
    // Of many, most set a variable in passing.
    const likely =
      settings.length > SETTINGS_A_NAME || plain.includes(words)
        ? settings.filter(({ unit }) => !isFunction(unit) || SETS_UP.test(unit.name))
        : settings;
    const cases = settings.filter(({ statement }) => statement.children.length && !plain.includes(words));
    return [...new Set([...likely, ...cases])].slice(0, SETTINGS_A_NAME);
  });
}

/** The numbers, in the files of the shown symbols, whose names are mostly the question's words. */
export function numbersFor(question: Question, shown: Unit[], catalogue: Catalogue): Unit[] {
  const isAsked = ({ ownName }: Unit): boolean => {
    const words = wordsOf(ownName);
    const asked = words.filter((word) => question.termsIn(word).length).length;
    return asked > words.length / 2;
  };
  return catalogue.besides(shown).filter((unit) => catalogue.isNumber(unit) && isAsked(unit));
}
