// Runs the examples of a rule file.
import { applyEdits } from "../../base/edits";
import { Failure } from "../../base/errors";
import { applyRules, withoutEmptiedLines } from "./apply";
import { requireGrammar } from "./grammars";
import { type IntentFile, readIntent } from "./intents";

export interface Report {
  name: string;
  file: string;
  /** An example counts once for each of its languages. */
  passed: number;
  failures: { place: string; language: string; expected: string; actual: string }[];
  /** Why the file cannot be used. */
  error?: Failure;
}

export function runExamples(file: IntentFile): Report {
  const report: Report = { name: file.name, file: file.shownAs, passed: 0, failures: [] };
  try {
    const documents = readIntent(file);
    // All of a file's rules run, as they do in the op.
    const rules = documents.flatMap((document) => document.rules);
    for (const rule of rules) rule.check();
    for (const { before, after, languages, place } of documents.flatMap(({ examples }) => examples)) {
      for (const language of languages) {
        requireGrammar(language);
        const actual = applyEdits(
          before,
          withoutEmptiedLines(applyRules(rules, language, before).edits, before),
        );
        if (actual.trimEnd() === after.trimEnd()) report.passed++;
        else report.failures.push({ place, language, expected: after, actual });
      }
    }
    return report;
  } catch (error) {
    if (error instanceof Failure) return { ...report, error };
    throw error;
  }
}
