import { posix } from "node:path";
import { Failure } from "../base/errors";
import type { Wording } from "../base/message";
import { joined, pathText, say } from "../base/message";
import { quote } from "../base/shell-words";
import { languageOf } from "../languages/registry";
import type { Mover } from "../refactor/moving";
import { UNSURE_PARAMETERS, type UnsureChoices } from "../refactor/unsure";
import { holdsFiles, moveFolder } from "./move-folder";
import { FILE, type Op, SYMBOL } from "./op";
import { refactoringFor } from "./refactoring";
import { selectSymbol } from "./select";

async function moverBetween(from: string, to: string, op: string): Promise<Mover> {
  const mover = await refactoringFor(from, "move", op);
  if (languageOf(to) !== languageOf(from))
    throw new Failure(
      say`${pathText(to)} is not a file of the same language as ${pathText(from)}; give its whole name`,
    );
  return mover;
}

export const moveSymbol: Op<{ file: string; symbol: string | string[]; dest: string; noReexport?: boolean }> =
  {
    name: "move-symbol",
    summary: "Move top-level declarations to another file; their users and their own imports follow",
    example: "src/ledger.ts parseHeader src/header.ts",
    parameters: [
      FILE,
      { ...SYMBOL, type: "list", keepsOneBare: true },
      { name: "dest", positional: true, isPath: true, help: "the file to move them to, which may be new" },
      { name: "noReexport", type: "flag", help: "leave no re-export in FILE, even of a public name" },
    ],
    async plan({ file, symbol, dest, noReexport }, context) {
      const selectors = [...new Set([symbol].flat())];
      if (!selectors.length) throw new Failure("name at least one SYMBOL to move");
      const descriptions: Wording[] = [];
      for (const each of selectors)
        descriptions.push((await selectSymbol(context.workspace, file, each)).description);
      const target = say`${joined(descriptions, ", ")} to ${pathText(dest)}`;
      if (file === dest) return { target, files: new Map() };
      const mover = await moverBetween(file, dest, "move-symbol");
      const move = { from: file, selectors, to: dest, mayReexport: !noReexport };
      return { target, isMechanical: true, ...(await mover.moveSymbols(context, move)) };
    },
  };

export const moveFile: Op<{ from: string; to: string } & UnsureChoices> = {
  name: "move-file",
  summary: "Move or rename a source file, a folder or a package; its importers and its own imports follow",
  example: "src/ledger.ts src/books/ledger.ts",
  parameters: [
    { name: "from", positional: true, isPath: true, isRemoved: true, help: "the file or folder" },
    { name: "to", positional: true, isPath: true, help: "its new path, or a folder to put it in" },
    ...UNSURE_PARAMETERS,
  ],
  async plan({ from, to: given, ...choices }, context) {
    const { workspace } = context;
    if (!workspace.exists(from) && (await holdsFiles(workspace, from)))
      return moveFolder(context, from, given, choices);
    workspace.text(from);
    const to = posix.extname(given) ? given : posix.join(given, posix.basename(from));
    const target = say`${pathText(from)} to ${pathText(to)}`;
    if (from === to) return { target, files: new Map() };
    if (workspace.exists(to))
      throw new Failure(say`${pathText(to)} already exists; choose another path, or use move-symbol`);
    const mover = await moverBetween(from, to, "move-file");
    const { warnings = [], ...moved } = await mover.moveFiles(
      context,
      new Map([[from, to]]),
      undefined,
      choices,
    );
    if (workspace.spellings.of(to) === from)
      warnings.push(
        `git does not notice a change of case on this disk; afterwards run git rm --cached ${quote(from)} and git add ${quote(to)}`,
      );
    return { target, isMechanical: true, ...moved, warnings };
  },
};

export const extractToPackage: Op<{ file: string; symbols: string[]; to: string }> = {
  name: "extract-to-package",
  summary: "Move Go declarations, with their methods, into another package; every user follows",
  example: "server/cache.go Cache NewCache --to internal/cache",
  parameters: [
    FILE,
    { name: "symbols", type: "list", positional: true, placeholder: "SYMBOL", help: "top-level names" },
    { name: "to", isPath: true, required: true, placeholder: "DIR", help: "the package's folder" },
  ],
  async plan({ file, symbols, to }, context) {
    const extract = await refactoringFor(file, "extractPackage", "extract-to-package");
    const target = say`${symbols.join(", ")} (${pathText(file)}) to the package in ${pathText(to)}`;
    return { target, isMechanical: true, ...(await extract(context, file, symbols, to)) };
  },
};
