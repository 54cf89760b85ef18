// The wasm runtime and its grammars.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as TreeSitter from "web-tree-sitter";
import { Failure, messageOf, ParserGaveUp } from "../base/errors";
import { packageRoot } from "../base/folders";
import { tuneForShortRun } from "../base/optimisers";
import type { OutlineRules } from "./outline-rules";

export type Parse = (
  input: string | TreeSitter.ParseCallback,
  ranges?: TreeSitter.Range[],
) => TreeSitter.Node;

interface Runtime {
  library: typeof TreeSitter;
  parsers: Map<string, TreeSitter.Parser>;
}

const PARSE_TIME_LIMIT_MS = 60_000;
let runtime: Promise<Runtime> | undefined;

/** For a process that parses little and exits: optimising wasm would take longer than running it. */
export function skipWasmOptimiser(): void {
  if (!runtime) tuneForShortRun("--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation");
}

function compile(name: string): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(join(packageRoot, "dist", "grammars", `${name}.wasm`)));
}

async function startRuntime(): Promise<Runtime> {
  // The library holds one runtime for as long as it is loaded, and an abort ends that for good.
  const path = join(packageRoot, "dist", "js", "tree-sitter.js");
  const load = createRequire(path);
  delete load.cache[path];
  const library: typeof TreeSitter = load(path);
  await library.Parser.init({
    printErr() {},
    instantiateWasm(imports: WebAssembly.Imports, done: (...loaded: unknown[]) => void) {
      const module = compile("runtime");
      done(new WebAssembly.Instance(module, imports), module);
    },
  });
  return { library, parsers: new Map() };
}

export function grammarOf(language: OutlineRules, text: string): string {
  return language.grammarFor?.(text) ?? language.grammar;
}

/** Runs `work` with a parser. The nodes that it makes are freed when `work` returns. */
export type WithParser = <T>(work: (parse: Parse) => T, deadline?: number) => T;

export async function withParser<T>(
  grammar: string,
  work: (parse: Parse) => T,
  deadline?: number,
): Promise<T> {
  return (await parserFor(grammar))(work, deadline);
}

/** For a caller that parses later, when it cannot wait. */
export async function parserFor(grammar: string): Promise<WithParser> {
  runtime ??= startRuntime();
  const { library, parsers } = await runtime;
  const parser =
    parsers.get(grammar) ?? new library.Parser().setLanguage(library.Language.loadSync(compile(grammar)));
  parsers.set(grammar, parser);
  return (work, deadline = Date.now() + PARSE_TIME_LIMIT_MS) => parseWith(parser, work, deadline);
}

function parseWith<T>(parser: TreeSitter.Parser, work: (parse: Parse) => T, deadline: number): T {
  const trees: TreeSitter.Tree[] = [];
  const isLate = (): boolean => Date.now() > deadline;
  try {
    const result = work((input, includedRanges) => {
      const tree = isLate() ? null : parser.parse(input, null, { includedRanges, progressCallback: isLate });
      if (!tree) throw new Error("it took too long");
      trees.push(tree);
      return tree.rootNode;
    });
    for (const tree of trees) tree.delete();
    return result;
  } catch (error) {
    if (error instanceof Failure) {
      for (const tree of trees) tree.delete();
      throw error;
    }
    runtime = undefined;
    throw new ParserGaveUp(`the parser gave up (${messageOf(error).replace(/\. .*/s, "")})`, {
      cause: error,
    });
  }
}
