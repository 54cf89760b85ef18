// What each language's compiler says of a package's symbols. No oracle shares code with src/.
import { join } from "node:path";
import { ROOT } from "../lib/paths";
import { type Command, runJsonLines } from "../lib/process";
import type { OpLanguage } from "../projects/catalogue";
import type { Checkout } from "../projects/checkout";
import { askRustc } from "./rust";
import { askTypeScript } from "./typescript";

/** Lines and columns count from 1, and columns in UTF-16 units. */
export interface Position {
  path: string;
  line: number;
  column: number;
}

export interface Reference extends Position {
  isCall: boolean;
}

export interface Answer extends Position {
  name: string;
  /** False for a Go or Rust type, where `T(x)` calls nothing. */
  hasCallers: boolean;
  references: Reference[];
  /** The oracle cannot see uses from the symbol's own line to this one. */
  blindUntil?: number;
}

const program =
  (...argv: Command["argv"]) =>
  ({ dir, env, paths }: Checkout): Answer[] =>
    runJsonLines<Answer>({ argv, cwd: dir, env, input: JSON.stringify(paths) });

const PYRIGHT = [process.execPath, join(ROOT, "node_modules/basedpyright/langserver.index.js"), "--stdio"];

export const ORACLES: Record<OpLanguage, (checkout: Checkout) => Answer[] | Promise<Answer[]>> = {
  TypeScript: askTypeScript,
  JavaScript: askTypeScript,
  Python: program("python3", join(__dirname, "python.py"), ...PYRIGHT),
  Go: program("go", "run", join(__dirname, "golang.go")),
  Rust: askRustc,
};
