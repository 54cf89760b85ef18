// How many tokens does an outline save, and does it still hold what an agent needs?
import { basename, dirname } from "node:path";
import { estimateTokens } from "../../src/outline/tokens";
import { astGrepBinary } from "../lib/ast-grep";
import { byLanguage, LANGUAGES, sampleFiles } from "../lib/corpus";
import { findItem, hasWord, markdownItems } from "../lib/listing";
import { markdownOutline } from "../lib/outlines";
import { run } from "../lib/process";
import { createScratch, type Scratch } from "../lib/scratch";
import { median, quantile, sum } from "../lib/stats";
import { percent, printList, printTable } from "../lib/table";
import { tokens } from "../lib/tokens";
import { askOracle, describeDeclaration, type Parsed } from "../oracles";

const SELECTION = { count: 60, minLines: 500 };
const ESTIMATE_TOLERANCE = 0.15;

function losses({ file, declarations }: Parsed, markdown: string) {
  const items = markdownItems(markdown);
  const spans: string[] = [];
  const parameters: string[] = [];
  for (const declaration of declarations) {
    const item = findItem(items, declaration);
    const { signatures } = declaration;
    if (!item) spans.push(describeDeclaration(file, declaration));
    if (!declaration.public || signatures.length === 0) continue;
    if (signatures.some((names) => names.every((name) => hasWord(item?.text ?? "", name)))) continue;
    parameters.push(`${describeDeclaration(file, declaration)}(${signatures[0]?.join(", ")})`);
  }
  return { spans, parameters };
}

function measure(parsed: Parsed, scratch: Scratch) {
  const { file, declarations } = parsed;
  const markdown = markdownOutline(file, scratch);
  const peer = run({ argv: [astGrepBinary(), "outline", basename(file.path)], cwd: dirname(file.path) });
  const source = tokens(file.text);
  return {
    file,
    source,
    // With no outline the agent reads the whole file, so an empty answer saves nothing.
    ours: markdown ? tokens(markdown) : source,
    peer: tokens(peer.stdout),
    estimateError: markdown ? estimateTokens(markdown) / tokens(markdown) - 1 : undefined,
    declarations: declarations.length,
    publicFunctions: declarations.filter((d) => d.public && d.signatures.length > 0).length,
    lost: losses(parsed, markdown),
  };
}

type Result = ReturnType<typeof measure>;

function savings(group: Result[], tool: "ours" | "peer"): string[] {
  const total = sum(group.map((r) => r[tool])) / sum(group.map((r) => r.source));
  return [percent(1 - total), percent(1 - median(group.map((r) => r[tool] / r.source)))];
}

function kept(group: Result[], what: keyof Result["lost"], of: "declarations" | "publicFunctions"): string {
  return percent(1 - sum(group.map((r) => r.lost[what].length)) / sum(group.map((r) => r[of])), 2);
}

function estimateErrors(group: Result[]): string[] {
  const errors = group.flatMap((r) => r.estimateError ?? []);
  const within = errors.filter((error) => Math.abs(error) <= ESTIMATE_TOLERANCE).length / errors.length;
  return [...[0, 0.5, 1].map((q) => percent(quantile(errors, q))), percent(within)];
}

export function size(): void {
  const scratch = createScratch();
  const results = LANGUAGES.flatMap((language) => askOracle(language, sampleFiles(language, SELECTION)))
    .filter(({ declarations }) => declarations.length > 0)
    .map((parsed) => measure(parsed, scratch));
  const groups = byLanguage(results);

  printList(
    "Declarations without a name and span",
    results.flatMap((r) => r.lost.spans),
  );
  printList(
    "Public functions without their parameter names",
    results.flatMap((r) => r.lost.parameters),
  );
  printTable(
    ["Language", "Files", "Tokens", "Saved: total", "Saved: median", "ast-grep: total", "ast-grep: median"],
    groups.map(([name, group]) => [
      name,
      group.length,
      sum(group.map((r) => r.source)),
      ...savings(group, "ours"),
      ...savings(group, "peer"),
    ]),
  );
  printTable(
    ["Language", "Names and spans kept", "Public parameter lists kept"],
    groups.map(([name, g]) => [
      name,
      kept(g, "spans", "declarations"),
      kept(g, "parameters", "publicFunctions"),
    ]),
  );
  printTable(
    ["Language", "Estimate error: lowest", "Median", "Highest", `Within ${percent(ESTIMATE_TOLERANCE, 0)}`],
    groups.map(([name, group]) => [name, ...estimateErrors(group)]),
  );
}
