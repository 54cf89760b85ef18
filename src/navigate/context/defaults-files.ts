// The options in a data file that holds a program's defaults. The index has no symbols for data.
import { blockOf, type Statement, statementsIn } from "../../syntax/statements";
import { isTestPath } from "../left-out";
import type { Catalogue, Unit } from "./catalogue";
import { LOOKS_LIKE_CODE, type Question } from "./question";
import type { Setting } from "./settings";

const DEFAULTS = /defaults?(\b|_)[^/]*\.(ya?ml|json|toml|ini|cfg|conf|properties)$/i;
const MAX_FILES = 5;
const MAX_LINES = 2000;
const KEY = /^["']?([\w.-]+)["']?\s*[:=]/;
/** `config["key"]` or `get("section.key")`. */
const LOOKUP = /(?<=[[(]["'])[\w.-]+(?=["'])/g;

const keyOf = ({ text }: Statement): string => KEY.exec(text)?.[1] ?? "";

/** Each outermost key stands for a constant. */
function sectionsOf(path: string, catalogue: Catalogue): Unit[] {
  const lines = catalogue.linesOf(path);
  return statementsIn(lines, { startLine: 1, endLine: Math.min(lines.count, MAX_LINES) })
    .filter((one) => keyOf(one) && !(one.parent && (one.parent.parent || keyOf(one.parent))))
    .map((key) => ({
      id: 0,
      path,
      name: keyOf(key),
      ownName: keyOf(key),
      owner: "",
      kind: "constant",
      startLine: key.startLine,
      endLine: (blockOf(key).at(-1) ?? key).endLine,
      signature: "",
      parameters: [],
      isPublic: true,
      isTest: false,
    }));
}

/** The keys that the question has, or that `code` looks up. */
export function keysFor(code: Statement[], question: Question, catalogue: Catalogue): Setting[] {
  const lookups = code.flatMap(({ text }) => text.match(LOOKUP) ?? []);
  const read = new Set(lookups.flatMap((key) => [key, ...key.split(".")]));
  const isTyped = (one: Statement): boolean => question.typed.has(keyOf(one));
  const isMeant = (one: Statement): boolean => read.has(keyOf(one)) || isTyped(one);
  const isWanted = (one: Statement): boolean => {
    if (!isMeant(one) || blockOf(one).some(isMeant)) return false;
    // The same plain key under another section is another option.
    if (one.parent) return isMeant(one.parent) || (isTyped(one) && LOOKS_LIKE_CODE.test(keyOf(one)));
    return isTyped(one) || !one.children.length;
  };
  return catalogue
    .dataFiles((path) => DEFAULTS.test(path) && !isTestPath(path))
    .slice(0, MAX_FILES)
    .flatMap((path) => sectionsOf(path, catalogue))
    .flatMap((unit) => {
      const statements = catalogue.statementsOf(unit);
      const wanted = statements.filter(isWanted);
      // A section that is asked for by name is shown whole.
      const all = wanted.length && isTyped(statements[0] as Statement) ? statements.slice(0, 1) : [];
      return [...all, ...wanted].map((statement) => ({ unit, statement }));
    });
}
