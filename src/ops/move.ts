import { posix } from "node:path";
import { Failure } from "../base/errors";
import { pathText, say } from "../base/message";
import { quote } from "../base/shell-words";
import { languageOf } from "../languages/registry";
import type { Mover } from "../refactor/moving";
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

export const moveSymbol: Op<{ file: string; symbol: string; dest: string }> = {
  name: "move-symbol",
  summary: "Move a top-level declaration to another file; its users and its own imports follow",
  example: "src/ledger.ts parseHeader src/header.ts",
  parameters: [
    FILE,
    SYMBOL,
    { name: "dest", positional: true, isPath: true, help: "the file to move it to, which may be new" },
  ],
  async plan({ file, symbol, dest }, context) {
    const { description } = await selectSymbol(context.workspace, file, symbol);
    const target = say`${description} to ${pathText(dest)}`;
    if (file === dest) return { target, files: new Map() };
    const mover = await moverBetween(file, dest, "move-symbol");
    return { target, isMechanical: true, ...(await mover.moveSymbol(context, file, symbol, dest)) };
  },
};

export const moveFile: Op<{ from: string; to: string }> = {
  name: "move-file",
  summary: "Move or rename a source file; its importers and its own imports follow",
  example: "src/ledger.ts src/books/ledger.ts",
  parameters: [
    { name: "from", positional: true, isPath: true, help: "the file" },
    { name: "to", positional: true, isPath: true, help: "its new path, or a folder" },
  ],
  async plan({ from, to: given }, context) {
    const { workspace } = context;
    workspace.text(from);
    const to = posix.extname(given) ? given : posix.join(given, posix.basename(from));
    const target = say`${pathText(from)} to ${pathText(to)}`;
    if (from === to) return { target, files: new Map() };
    if (workspace.exists(to))
      throw new Failure(say`${pathText(to)} already exists; choose another path, or use move-symbol`);
    const mover = await moverBetween(from, to, "move-file");
    const { warnings = [], ...moved } = await mover.moveFiles(context, new Map([[from, to]]));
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
