// A line that reads a limit, a list or an option says little without its value. This finds those values.
import { groupBy } from "../../base/maps";
import { blockOf, codeOf, type Statement } from "../../syntax/statements";
import { wordsOf } from "../search/words";
import { type Catalogue, isFunction, isValue, type Unit } from "./catalogue";
import { keysFor } from "./defaults-files";
import type { Link, Links } from "./links";
import type { Question } from "./question";
import type { Selector } from "./selector";
import { defaultsOf, type Setting } from "./settings";
import { decides } from "./worth";

const MAX_VALUES = 12;
/** A larger value is a table, which is shown only if it is asked for. */
const VALUE_TOKENS = 60;
const MAX_OPTIONS = 4;
const OWN_FIELD = /\b(?:self|cls|this)\.(\w+)\b(?!\()/g;
const SETS_FIELD = /^(?:(?:public|private|protected|static|readonly|final) )*(\w+)(?::[^=]+)? = [^a-z_]/;
const OPTION = /\b(?:config|conf|cfg|settings|options|opts)\??\.(\w+)\b(?![(.])/gi;
/** Text or a collection, with no call in it. */
const LITERAL = /^[^=]*= *(?:new Set\(|frozenset\(|&|[\w.[\]]+(?=\{))?[[{("](?!.*(?:\w\(|=>))/;

const namesIn = (statements: Statement[], pattern: RegExp): string[] =>
  statements.flatMap(({ text }) => [...text.matchAll(pattern)].map(([whole, name = whole]) => name));

/** The constants that the shown lines read, and those beside them whose names are mostly the question's words. */
function constantsFor({ shown }: Selector, question: Question, catalogue: Catalogue, graph: Links): Unit[] {
  const isAsked = ({ ownName }: Unit): boolean => {
    const words = wordsOf(ownName);
    return words.filter((word) => question.termsIn(word).length).length > words.length / 2;
  };
  const isLiteral = (unit: Unit): boolean =>
    isValue(unit) &&
    LITERAL.test(
      catalogue
        .statementsOf(unit)
        .map(({ text, isComment }) => (isComment ? "" : codeOf(text)))
        .join(""),
    );
  const read = (units: Unit[]): Link[] =>
    graph
      .from(units)
      .filter(
        ({ from, statement, certainty }) => certainty === 1 && (shown.get(from)?.has(statement) ?? true),
      );
  // Text from another file is most often a key, which its name explains.
  const direct = read([...shown.keys()]).flatMap(({ from, to }) =>
    catalogue.isNumber(to) || (to.path === from.path && isLiteral(to)) ? to : [],
  );
  const indirect = read(direct).flatMap(({ to }) => (catalogue.isNumber(to) ? to : []));
  const asked = catalogue
    .besides([...shown.keys()])
    .filter((unit) => catalogue.isNumber(unit) && isAsked(unit));
  return [...new Set([...direct, ...asked, ...indirect])];
}

/** Where the shown methods' classes set the fields that those read. */
function fieldsFor({ shown }: Selector, catalogue: Catalogue): Setting[] {
  return [...shown].flatMap(([method, statements]) => {
    const names = method.owner && isFunction(method) ? namesIn([...statements], OWN_FIELD) : [];
    const unit = catalogue.besides([method]).find((one) => one.ownName === method.owner && !isFunction(one));
    if (!unit || !names.length) return [];
    return catalogue
      .statementsOf(unit)
      .filter(({ text }) => names.includes(SETS_FIELD.exec(text)?.[1] ?? ""))
      .filter(({ text }) => !/= (None|\[\]|\{\}|0|""|'');?$/.test(text))
      .map((statement) => ({ unit, statement }));
  });
}

export function addValues(
  selector: Selector,
  question: Question,
  limit: number,
  catalogue: Catalogue,
  graph: Links,
): void {
  const code = [...selector.shown].flatMap(([unit, statements]) => (isValue(unit) ? [] : [...statements]));
  const options = [...groupBy(namesIn(code.filter(decides), OPTION), (name) => name)]
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, MAX_OPTIONS)
    .flatMap(([name]) => defaultsOf(name, catalogue));
  const settings = [...keysFor(code, question, catalogue), ...fieldsFor(selector, catalogue), ...options];
  const isSmall = (statements: Statement[]): boolean => selector.costOf(statements) <= VALUE_TOKENS;
  const constants = constantsFor(selector, question, catalogue, graph).filter((unit) =>
    isSmall(selector.restOf(unit)),
  );
  for (const unit of constants.slice(0, MAX_VALUES)) selector.complete(unit, limit);
  for (const { unit, statement } of settings.slice(0, MAX_VALUES)) {
    const whole = [statement, ...blockOf(statement).filter(({ isComment }) => !isComment)];
    if (isSmall(whole) && selector.open(unit, limit, statement)) selector.add(unit, whole, limit);
  }
}
