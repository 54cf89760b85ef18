// How much each statement of a symbol tells about a question.
import { groupBy } from "../../base/maps";
import { endOfBlock, type Statement } from "../../syntax/statements";
import type { Question } from "./question";

/** What any statement of a function is worth, before that is spread over its length. */
const PLAIN_WORTH = 0.9;
const SHORT_BLOCK = 9;
const ONLY_CLOSES = /^([)\]};,\s]+|end|fi|done|esac)$/;
const DECIDES =
  /^(\} )?(if|else|elif|unless|switch|match|case|default|when|while|for|catch|except|return|raise|throw|break|continue)\b|=>/;
/** Logging, annotations, and an error that is only passed up. */
const ROUTINE =
  /^(if err != nil \{|return (\w+, )*(err|fmt\.Errorf.*|errors\.Wrap.*)|(debug|trace)\w*[!?.]*\(.*|(\w+\.)*_?(log|logger|logging|console)\b.*|@.*|#\[.*)$/i;

export const onlyCloses = ({ text }: Statement): boolean => ONLY_CLOSES.test(text);

/** 1 for a statement that alone has the question's rarest word. */
function matchesOf(statements: Statement[], question: Question): Map<Statement | undefined, number> {
  const heaviest = Math.max(...question.terms.map(({ weight }) => weight));
  // A word that is all over a function does not tell its lines apart.
  const uses = groupBy(
    statements.flatMap(({ text }) => question.termsIn(text)),
    (term) => term,
  );
  const matchOf = ({ text }: Statement): number =>
    question
      .termsIn(text)
      .reduce((sum, term) => sum + term.weight / heaviest / Math.cbrt(uses.get(term)?.length ?? 1), 0);
  return new Map(statements.map((statement) => [statement, matchOf(statement)]));
}

/** From about 0.1 for any code in a function to over 1 for code that has much of the question. */
export function worthsOf(all: Statement[], isFunction: boolean, question: Question): Map<Statement, number> {
  const statements = all.filter((statement) => !onlyCloses(statement));
  const matches = matchesOf(statements, question);
  const matchOf = (statement?: Statement): number => matches.get(statement) ?? 0;
  const plain = isFunction ? Math.min(0.5, PLAIN_WORTH / Math.sqrt(statements.length)) : 0;
  const worthOf = (statement: Statement, at: number): number => {
    const { text, parent, isComment } = statement;
    if (isComment) return question.termsIn(text).length > 1 ? 0.25 * matchOf(statement) : 0;
    const isInShortBlock = parent?.parent && endOfBlock(parent) - parent.endLine <= SHORT_BLOCK;
    const match = Math.max(
      matchOf(statement),
      isInShortBlock ? 0.8 * matchOf(parent) : 0,
      0.5 * matchOf(statements[at - 1]),
      0.3 * matchOf(statements[at + 1]),
    );
    return (plain * (DECIDES.test(text) ? 1.3 : 1) + match) * (ROUTINE.test(text) ? 0.1 : 1);
  };
  return new Map(statements.map((statement, at) => [statement, worthOf(statement, at)]));
}
