// A Java or C++ project's symbols and their uses, as the compiler has them. No oracle shares code with src/.
import { join } from "node:path";
import { groupBy } from "../../src/base/maps";
import type { Clone } from "../history/clone";
import { type Command, runJsonLines } from "../lib/process";
import { shuffled } from "../lib/sample";
import type { Position } from "../references/oracle";

interface Spelling extends Position {
  symbol: string;
  name: string;
  kind: "type" | "function" | "field";
  owner: string;
  isDeclaration: boolean;
  /** A declaration other than a forward one. */
  isDefinition: boolean;
  overrides: string[];
}

export interface ProjectSymbol extends Position {
  id: string;
  name: string;
  row: "Overrides" | "Overloads" | "Types" | "Others";
  /** A call of what it overrides may run it, so those are among them. */
  uses: Position[];
  /** These count either way: forward declarations, and calls of a library's method that it overrides. */
  mayBeListed: Position[];
  /** It overrides a library's method. */
  isFixed: boolean;
}

const TESTS = /(^|[/_.-])(tests?|examples?|fuzz)([/_.-]|$)/;

/** `database` is the folder of a C++ project's compile_commands.json. The symbols come in a seeded order. */
export function symbolsOf(clone: Clone, database: string | undefined): ProjectSymbol[] {
  const files = clone.git(["ls-files"]).split("\n");
  const argv: Command["argv"] = database
    ? ["python3", join(__dirname, "spellings.py"), database]
    : ["java", join(__dirname, "Spellings.java")];
  const own = database ? files : files.filter((path) => /(?<!module-info)\.java$/.test(path));
  const all = runJsonLines<Spelling>({ argv, cwd: clone.dir, env: clone.env, input: own.join("\n") });
  const uses = groupBy(
    all.filter((each) => !each.isDeclaration),
    ({ symbol }) => symbol,
  );
  const declarations = groupBy(
    all.filter((each) => each.isDeclaration),
    ({ symbol }) => symbol,
  );
  const declared = new Map(all.filter((each) => each.isDefinition).map((each) => [each.symbol, each]));
  const overridden = new Set(all.flatMap(({ overrides }) => overrides));
  const namesakes = groupBy([...declared.values()], ({ owner, name, kind }) => `${owner} ${kind} ${name}`);
  const rowOf = ({ symbol, owner, kind, name, overrides }: Spelling): ProjectSymbol["row"] => {
    if (overrides.length || overridden.has(symbol)) return "Overrides";
    if (kind === "type") return "Types";
    return namesakes.get(`${owner} ${kind} ${name}`)?.length === 1 ? "Others" : "Overloads";
  };
  const symbols = [...declared.values()]
    .filter(({ path, name }) => !TESTS.test(path) && name !== "main")
    .map((each): ProjectSymbol => {
      const inProject = each.overrides.filter((symbol) => declared.has(symbol));
      return {
        ...each,
        id: `${each.path}: ${each.name}@${each.line}`,
        row: rowOf(each),
        uses: [each.symbol, ...inProject].flatMap((symbol) => uses.get(symbol) ?? []),
        mayBeListed: [
          ...(declarations.get(each.symbol) ?? []),
          ...each.overrides
            .filter((symbol) => !declared.has(symbol))
            .flatMap((symbol) => uses.get(symbol) ?? []),
        ],
        isFixed: inProject.length < each.overrides.length,
      };
    });
  return shuffled(symbols, ({ id }) => id);
}
