// What an agent knows of a language before it has seen the project, and the steps that both policies share.
import { join } from "node:path";
import { read } from "../../tests/clients/driver/claude-tools";
import type { ToolCall } from "../../tests/clients/driver/scripted-model";
import type { OpLanguage } from "../projects/catalogue";
import type { Request, Steps } from "./task";

interface Habits {
  glob: string;
  /** Finds where NAME is declared. */
  declaration: string;
  /** Finds the public functions and types. */
  api: string;
  /** The quietest check of an edit. */
  build(paths: string[]): string;
}

const SCRIPT = String.raw`(function|class|interface|type|enum) NAME\b|^\s+(\w+ )*\*?NAME ?[(<].*[{(]$`;

export const HABITS: Record<OpLanguage, Habits> = {
  TypeScript: { glob: "*.ts", declaration: SCRIPT, api: "^export ", build: () => "tsc -p ." },
  JavaScript: {
    glob: "*.js",
    declaration: SCRIPT,
    api: String.raw`^(class|function|module\.exports)`,
    build: (paths) => `echo ${paths.join(" ")} | xargs -n1 node --check`,
  },
  Python: {
    glob: "*.py",
    declaration: String.raw`(def|class) NAME\b`,
    api: "^(def|class) [^_]",
    build: (paths) => `python3 -m py_compile ${paths.join(" ")}`,
  },
  Go: {
    glob: "*.go",
    declaration: String.raw`^(func|type) (\(.*\) )?NAME\b`,
    api: "^(func|type) [A-Z]",
    build: () => "go build ./...",
  },
  Rust: {
    glob: "*.rs",
    declaration: String.raw`(fn|struct|enum|trait|type) NAME\b`,
    api: "^pub (fn|struct|enum|trait|type)",
    build: () => "cargo check -q --message-format=short 2>&1 | tail",
  },
};

export interface Line {
  number: number;
  text: string;
}

export const bash = (command: string): ToolCall => ({ name: "Bash", input: { command } });

/** The numbered lines of a Read or of `show`. */
export const linesIn = (result = ""): Line[] =>
  Array.from(result.matchAll(/^ *(\d+)(?:\t(.*))?$/gm), ([, number, text = ""]) => ({
    number: Number(number),
    text,
  }));

export const wordPattern = (name: string): RegExp => new RegExp(String.raw`\b${name}\b`, "g");

/** The shortest run of whole lines that holds every use of a name, before and after it is replaced. */
export function hunk(text: string, { from, to }: Pick<Request, "from" | "to">): [string, string] {
  const lines = text.split("\n");
  const uses = (line: string): boolean => wordPattern(from).test(line);
  const old = lines.slice(lines.findIndex(uses), lines.findLastIndex(uses) + 1).join("\n");
  return [old.trimStart(), old.trimStart().replace(wordPattern(from), to)];
}

/** One Read, and a second if the result says that it is an outline. */
export function* readWhole({ root, subject }: Request): Steps {
  const call = read(join(root, subject));
  const [first] = yield [call];
  if (/^.*This is an outline/.test(first?.text ?? "")) yield [call];
}
