// What each language's own parser says is in a file. An oracle is a program that takes paths and prints
// one JSON `Answer` a line. None shares code with src/.
import { join } from "node:path";
import type { Language, SourceFile } from "../lib/corpus";
import { type Command, runJsonLines } from "../lib/process";

export interface Declaration {
  name: string;
  kind: string;
  /** The enclosing classes, outermost first. */
  parents: string[];
  startLine: number;
  endLine: number;
  public: boolean;
  /** Parameter names: one list for each overload, and no list for what is not a function. */
  signatures: string[][];
}

/** Null when the parser rejects the file. */
export type Answer = Declaration[] | null;

const typescript: Command["argv"] = [process.execPath, ...process.execArgv, join(__dirname, "typescript.ts")];

const ORACLES: Record<Language, Command["argv"]> = {
  TypeScript: typescript,
  TSX: typescript,
  JavaScript: typescript,
  JSX: typescript,
  Python: ["python3", join(__dirname, "python.py")],
  // Without "--", `go run` takes the .go arguments for more of the program.
  Go: ["go", "run", join(__dirname, "golang.go"), "--"],
};

export interface Parsed {
  file: SourceFile;
  declarations: Declaration[];
}

/** Leaves out, with a message, any file that is not valid in its language. */
export function askOracle(language: Language, files: SourceFile[]): Parsed[] {
  const answers = runJsonLines<Answer>({ argv: [...ORACLES[language], ...files.map((file) => file.path)] });
  return files.flatMap((file, i) => {
    const declarations = answers[i];
    if (!declarations) console.error(`Left out ${file.label}: its own parser rejects it.`);
    return declarations ? [{ file, declarations }] : [];
  });
}

export function describeDeclaration(
  file: SourceFile,
  { kind, parents, name, startLine, endLine }: Declaration,
) {
  return `${file.label}:${startLine}-${endLine} ${kind} ${[...parents, name].join(".")}`;
}
