// Pickles that the project keeps in bytes literals. They find a class by its module and its name, and cannot be rewritten.

import { posix } from "node:path";
import { Refusal } from "../../base/errors";
import { say } from "../../base/message";
import { linesOf, pathAndLine } from "../../base/places";
import { escapeRegExp } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import { isSource, modulePath } from "./file-names";

/** Every protocol since 2 starts with this byte. */
const START = String.raw`\x80\x0`;
const PICKLE = /b(["'])\\x80\\x0[2-5](?:\\.|\1\s*b\1|(?!\1)[^\\\n])*\1/g;
const SEAM = /(["'])\s*b\1/g;

/** A word stands after its length, an opcode or a dot, and before an escape or the opcode `q`. */
const has = (pickle: string, word: string): boolean =>
  new RegExp(String.raw`(\\x..|\\[nrt]|[ -@c])${escapeRegExp(word)}[\\q]`).test(pickle);

/** Refuses to take away the modules at `paths`, or with `names` only those from them. */
export async function refuseIfPickled(
  workspace: Workspace,
  paths: string[],
  names?: string[],
): Promise<void> {
  const modules = paths.filter(isSource).map((path) => posix.basename(modulePath(path)));
  for (const path of (await workspace.filesContaining(START)).filter(isSource))
    for (const { 0: literal, index: offset } of linesOf(workspace, path).text.matchAll(PICKLE)) {
      const pickle = literal.replace(SEAM, "");
      const module = modules.find((each) => has(pickle, each));
      const word = module && (names ? names.find((name) => has(pickle, name)) : module);
      if (word)
        throw new Refusal(
          say`the pickle at ${pathAndLine(workspace, { path, offset })} names ${word}, and would no longer load; use edit`,
        );
    }
}
