// The files in which a change can cause an error. javac reads the declarations of the rest, but not their code.
import { basename, dirname } from "node:path";
import { append } from "../../../base/maps";
import type { Workspace } from "../../../base/workspace";
import { withoutComments, wordsIn } from "../../../checking/changed-code";

const TYPE_NAME = /\b(?:class|interface|enum|record)\s+([\p{L}_$][\p{L}\d_$]*)/gu;
const PIECE = /"""(?:\\[\s\S]|[^\\])*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^"'(){};]+|[\s\S]/g;

/** All that another file can see: the text without comments and the bodies of methods. */
function withoutBodies(text: string): string {
  let [kept, header, parentheses, bodyDepth] = ["", "", 0, 0];
  for (const [piece] of withoutComments(text).matchAll(PIECE)) {
    if (bodyDepth) {
      bodyDepth += Number(piece === "{") - Number(piece === "}");
      continue;
    }
    kept += piece;
    header += piece;
    parentheses += Number(piece === "(") - Number(piece === ")");
    if (parentheses || !/^[{};]$/.test(piece)) continue;
    if (piece === "{" && header.includes("(") && header.search(TYPE_NAME) < 0) bodyDepth = 1;
    header = "";
  }
  return kept.replace(/\s+/g, " ");
}

/** The changed files. If a declaration changed, also those that name its file's types, at any distance. */
export function reachedBy(workspace: Workspace, changed: string[], paths: string[]): Set<string> {
  const versions = (path: string): string[] =>
    [workspace.original, workspace].map((each) => each.read(path) ?? "");
  const reached = new Set(changed.filter((path) => new Set(versions(path).map(withoutBodies)).size > 1));
  const users = new Map<string, string[]>();
  for (const path of reached.size ? paths : [])
    for (const word of new Set(wordsIn(withoutComments(workspace.read(path) ?? ""))))
      append(users, word, path);
  for (const path of reached) {
    const declared = Array.from(
      withoutComments(versions(path).join("\n")).matchAll(TYPE_NAME),
      ([, name = ""]) => name,
    );
    // An import of a whole package fails once the package is empty.
    const folder = workspace.exists(path) ? [] : [basename(dirname(path))];
    for (const name of new Set([...declared, ...folder]))
      for (const user of users.get(name) ?? []) reached.add(user);
  }
  return new Set([...changed, ...reached]);
}
