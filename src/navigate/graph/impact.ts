// What depends on a symbol, split into code and tests.
import { append, remembered } from "../../base/maps";
import { isTestPath } from "../left-out";
import type { Edge, Graph } from "./graph";
import { isType } from "./heirs";
import type { Definition, Source } from "./source";
import { type Bounds, type Step, walk } from "./walk";

const TEST_NAME = /^(test|Test|Benchmark|Fuzz|Example)/;
const TEST_ATTRIBUTE = /#\[(\w+::)*(rs)?test\b|@(Parameterized)?Test\b|\[(Fact|Theory|Test(Method|Case)?)\b/;

interface Impact {
  implementations: Definition[];
  dependents: Step[];
  /** The nearest first. A file has none where only its top-level code or its helpers depend on the symbol. */
  tests: { path: string; tests: Step[] }[];
  stoppedAt?: keyof Bounds;
}

function isTest({ kind, path, start, identifier }: Definition, source: Source): boolean {
  if (/^(test|suite)$/.test(kind)) return true;
  if (!identifier || !/^(function|method)$/.test(kind)) return false;
  return (
    TEST_ATTRIBUTE.test(source.text.slice(start, identifier.offset)) ||
    (isTestPath(path) && TEST_NAME.test(identifier.text))
  );
}

export async function impactOf(graph: Graph, subject: Definition, bounds: Bounds): Promise<Impact> {
  const isCase = async (symbol: Definition): Promise<boolean> =>
    isTest(symbol, await graph.sources.get(symbol.path));
  const implementations = await graph.implementations(subject);
  // An override changes with its member, and so may the code that names the override. Its edge has no lines.
  const edgesOf = async (symbol: Definition): Promise<Edge[]> => {
    const users = await graph.dependents(symbol);
    const overrides = symbol === subject && !isType(subject) ? implementations : [];
    return [...users, ...overrides.map((to) => ({ to, lines: [] }))];
  };
  const { steps, stoppedAt } = await walk(subject, edgesOf, bounds, { isLeaf: isCase });
  const dependents: Step[] = [];
  const files = new Map<string, Step[]>();
  for (const step of steps.filter(({ to }) => to !== subject)) {
    const { path } = step.to;
    const isOne = await isCase(step.to);
    if (isOne) append(files, path, step);
    else if (isTestPath(path)) remembered(files, path, () => []);
    else if (step.lines.length) dependents.push(step);
  }
  const distance = ({ tests }: Impact["tests"][number]): number => tests[0]?.depth ?? steps.length + 1;
  const tests = [...files]
    .map(([path, own]) => ({ path, tests: own }))
    .sort((a, b) => distance(a) - distance(b));
  return { implementations, dependents, tests, stoppedAt };
}
