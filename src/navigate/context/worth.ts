// How much each statement of a symbol tells about a question.
import { groupBy } from "../../base/maps";
import { type Statement, withGuards } from "../../syntax/statements";
import { isFunction, type Unit } from "./catalogue";
import type { Question } from "./question";

/** What the statements of a function are worth together, apart from their words. */
const PLAIN_WORTH = 8;
/** A condition or an assignment lends its worth to what follows from it within this many statements. */
const REACH = 12;
/** A common word or two may stand in any line. */
const NOISE = 0.1;
export const ASSIGNED: RegExp =
  /^(?:(?:const|let|var|val|mut|final|auto)\s+)*(?:[\w<>[\]]+\s+)?(\w{3,})(?:, \w+)*(?::[^=]+)?\s*:?=(?![=>])/;
/** The index has no symbol for a function inside another. */
const INNER_FUNCTION =
  /^(?:(?:async|function|const|def|fn|let) )*([\w$]+)(?:\s*(?::|:?=)\s*(?:async |func|function)*)?\s*\(.*[{:]$/;
const ONLY_CLOSES = /^([)\]};,\s]+|end|fi|done|esac)$/;
const DECIDES =
  /^(\} )?(if|else|elif|unless|switch|match|case|default|when|while|for|catch|except|return|raise|throw|break|continue)\b|=>/;
const LOGS_OR_IMPORTS =
  /^((debug|trace)\w*[!?.]*\(|(\w+\.)*_?\w*(log|logger|logging|console)(\(\w*\))?\.(debug|info|trace|log)\b|(import|use) |from \S+ import |#\[(?!cfg\().*\]$)/i;
const CHECKS_ERROR = /^if \w*err != nil \{$/i;
const PASSES_ERROR = /^return (\S+, )*(\w*err|fmt\.Errorf.*|errors\.Wrap.*)$/i;

const onlyCloses = ({ text }: Statement): boolean => ONLY_CLOSES.test(text);
const isCode = (statement: Statement): boolean => !statement.isComment && !onlyCloses(statement);

/** Logging, imports, attributes, and an error that is only passed up: code reads the same without them. */
function isRoutine(statement: Statement): boolean {
  const { text, parent, children } = statement;
  if (parent && isRoutine(parent)) return true;
  if (CHECKS_ERROR.test(text)) return children.every((one) => one.isComment || PASSES_ERROR.test(one.text));
  // A branch that only logs would look empty.
  return LOGS_OR_IMPORTS.test(text) && !(parent && parent.children.filter(isCode).length === 1);
}

export const isTelling = (statement: Statement): boolean => isCode(statement) && !isRoutine(statement);

/** About 1 for a statement that alone has a rare word of the question. */
function matchesOf(statements: Statement[], question: Question): Map<Statement | undefined, number> {
  // A word that is all over a function does not tell its lines apart.
  const uses = groupBy(
    statements.flatMap(({ text }) => question.termsIn(text)),
    (term) => term,
  );
  const matchOf = ({ text }: Statement): number =>
    question
      .termsIn(text)
      .reduce((sum, term) => sum + term.emphasis / Math.sqrt(uses.get(term)?.length ?? 1), 0);
  return new Map(statements.map((statement) => [statement, Math.max(0, matchOf(statement) - NOISE)]));
}

/** From about 0.1 for any code in a function to over 1 for code that has much of the question. */
export function worthsOf(unit: Unit, all: Statement[], question: Question): Map<Statement, number> {
  const statements = all.filter((statement) => !onlyCloses(statement));
  const matches = matchesOf(statements, question);
  const matchOf = (statement?: Statement): number => matches.get(statement) ?? 0;
  const runs = isFunction(unit);
  const places = new Map(statements.filter(isCode).map((statement, at) => [statement, at]));
  // In a function that the question is about, every line may matter. In another, only those near its words do.
  const isSubject = Math.min(1, 0.3 + question.emphasisOf(unit.ownName));
  const plain = runs ? isSubject * Math.min(0.5, PLAIN_WORTH / statements.length) : 0;
  const bearings = new Map<Statement, number>();
  /** The statement that last set each variable. */
  const origins = new Map<string, Statement>();
  const worthOf = (statement: Statement, at: number): number => {
    const { text, parent, isComment } = statement;
    if (isComment) return 0;
    const causes = [
      parent,
      statement.continues,
      ...(text.match(/\w+/g) ?? []).map((name) => origins.get(name)),
    ];
    const lent = causes.map((cause) =>
      cause && runs && (places.get(statement) ?? 0) - (places.get(cause) ?? 0) <= REACH
        ? (bearings.get(cause) ?? 0)
        : 0,
    );
    const assigned = ASSIGNED.exec(text)?.[1];
    if (assigned) origins.set(assigned, statement);
    const beside = runs ? Math.max(matchOf(statements[at - 1]), matchOf(statements[at + 1])) : 0;
    const isInNamed = withGuards(statement).some(({ text: head }) =>
      question.typed.has(INNER_FUNCTION.exec(head)?.[1] ?? ""),
    );
    const bearing = Math.min(1.5, Math.max(matchOf(statement), 0.5 * Math.max(...lent, Number(isInNamed))));
    bearings.set(statement, bearing);
    return (
      (plain + Math.max(bearing, 0.1 * beside)) * (isRoutine(statement) ? 0.05 : DECIDES.test(text) ? 1.3 : 1)
    );
  };
  return new Map(statements.map((statement, at) => [statement, worthOf(statement, at)]));
}

/** Whether what the statement calls settles a condition or a result. */
export const decides = ({ text }: Statement): boolean => DECIDES.test(text);
