// Runs the examples of a rule file.
import { applyEdits } from "../../base/edits";
import { Failure } from "../../base/errors";
import { requireGrammar } from "../../languages/ast-grep";
import { type Applied, withoutEmptiedLines } from "./apply";
import { applyAll } from "./engine";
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

export async function runExamples(file: IntentFile): Promise<Report> {
  const report: Report = { name: file.name, file: file.shownAs, passed: 0, failures: [] };
  try {
    const documents = readIntent(file);
    // All of a file's rules run, as they do in the op.
    const rules = documents.flatMap((document) => document.rules);
    for (const rule of rules) rule.check();
    const runs = documents
      .flatMap(({ examples }) => examples)
      .flatMap(({ languages, ...example }) => languages.map((language) => ({ ...example, language })));
    for (const { language } of runs) requireGrammar(language);
    const results = await applyAll(runs.map(({ before, language }) => ({ rules, language, text: before })));
    for (const [index, { before, after, language, place }] of runs.entries()) {
      const actual = applyEdits(before, withoutEmptiedLines((results[index] as Applied).edits, before));
      if (actual.trimEnd() === after.trimEnd()) report.passed++;
      else report.failures.push({ place, language, expected: after, actual });
    }
    return report;
  } catch (error) {
    if (error instanceof Failure) return { ...report, error };
    throw error;
  }
}
