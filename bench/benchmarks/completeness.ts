// Is every declaration in the outline, with the last line that the language's own parser gives it?
import { byLanguage, LANGUAGES, type Language, sampleFiles } from "../lib/corpus";
import { findItem, findSymbol, markdownItems } from "../lib/listing";
import { jsonOutlines, markdownOutline } from "../lib/outlines";
import { createScratch, type Scratch } from "../lib/scratch";
import { percent, printList, printTable } from "../lib/table";
import { askOracle, describeDeclaration } from "../oracles";

const FILES_PER_LANGUAGE = 200;
const FORMATS = ["JSON", "Markdown"] as const;

function check(language: Language, scratch: Scratch) {
  const parsed = askOracle(language, sampleFiles(language, { count: FILES_PER_LANGUAGE }));
  const outlines = jsonOutlines(
    parsed.map(({ file }) => file),
    scratch,
  );
  return parsed.flatMap(({ file, declarations }, i) => {
    if (declarations.length === 0) return [];
    const { symbols = [], skipped } = outlines[i] ?? {};
    const items = markdownItems(markdownOutline(file, scratch));
    return declarations.map((declaration) => ({
      file,
      declaration,
      skipped,
      lastLine: {
        JSON: findSymbol(symbols, declaration)?.endLine,
        Markdown: findItem(items, declaration)?.endLine,
      },
    }));
  });
}

export function completeness(): void {
  const scratch = createScratch();
  const results = LANGUAGES.flatMap((language) => check(language, scratch));

  for (const format of FORMATS) {
    const misses = results
      .filter(({ lastLine, declaration }) => lastLine[format] !== declaration.endLine)
      .map(({ file, declaration, lastLine, skipped }) => {
        const problem = lastLine[format] ? `ends at ${lastLine[format]}` : (skipped ?? "not listed");
        return `${describeDeclaration(file, declaration)}: ${problem}`;
      });
    printList(`Misses in ${format}`, misses);
  }

  printTable(
    [
      "Language",
      "Files",
      "Declarations",
      ...FORMATS.flatMap((f) => [`${f}: listed`, `${f}: exact last line`]),
    ],
    byLanguage(results).map(([name, group]) => [
      name,
      new Set(group.map(({ file }) => file)).size,
      group.length,
      ...FORMATS.flatMap((format) => {
        const listed = group.filter(({ lastLine }) => lastLine[format] !== undefined);
        const exact = listed.filter(({ lastLine, declaration }) => lastLine[format] === declaration.endLine);
        return [listed, exact].map(({ length }) => percent(length / group.length, 2));
      }),
    ]),
  );
}
