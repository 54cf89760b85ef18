// Cargo does not compile what depends on a crate with errors. To look past them, the mirror is given the files
// that it lacked, or the functions that hold them are emptied there, and the build is run again.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { applyEdits, type TextEdit } from "../../../base/edits";
import { attempt } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { blank, field } from "../../../syntax/rules";
import { type Build, cargoCheck, type Request } from "../project/cargo";
import type { Mirror } from "../project/mirror";
import { nodesAt, withTree } from "../tree";
import { pathsSpeltIn } from "./embedded";
import type { CompilerError } from "./messages";

const MAX_ROUNDS = 3;
/** It has every type, and takes no room from the lines after it. */
const DIVERGES = "loop{}";

/** `text` with these errors' functions emptied. All other code keeps its line and column. */
function withoutBodies(text: string, errors: CompilerError[]): Promise<string> {
  const lines = new Lines(text);
  return withTree(text, (root) => {
    const edits = new Map<number, TextEdit>();
    for (const { line, column } of errors) {
      const owner = nodesAt(root, lines.offsetOf(line, column)).findLast(
        ({ type }) => type === "function_item",
      );
      const body = field(owner, "body");
      if (!body || owner?.hasError) continue;
      const [start, end] = [body.startIndex + 1, body.endIndex - 1];
      edits.set(start, { start, end, text: DIVERGES + blank(text.slice(start, end)).replace(/^ {0,6}/, "") });
    }
    return applyEdits(text, [...edits.values()]);
  });
}

async function withoutErrors(
  workspace: Workspace,
  { errors, failed }: Build,
): Promise<Workspace | undefined> {
  const texts: [string, { bytes: Buffer; mode?: number }][] = [];
  for (const path of new Set([...errors.map((error) => error.path), ...failed])) {
    const before = workspace.read(path) ?? "";
    const own = errors.filter((error) => error.path === path);
    // Emptied functions leave imports and helpers unused, which must not fail the crate in turn.
    const after = (await withoutBodies(before, own)).replace(
      /(?<=#!\[[^\]]{0,200})\b(deny|forbid)(?=\()/g,
      (word) => "warn".padEnd(word.length),
    );
    if (path.endsWith(".rs") && after !== before)
      texts.push([path, { bytes: Buffer.from(after), mode: workspace.state(path)?.mode }]);
  }
  return texts.length ? workspace.withStates(texts) : undefined;
}

/** The originals that a failed build script or macro names, and that the mirror lacks. */
function lackedBy({ problem, errors }: Build, mirror: Mirror, workspace: Workspace): string[] {
  const { listing } = mirror;
  const named = (text: string, folders: string[]): string[] =>
    pathsSpeltIn(text).flatMap((name) => folders.map((folder) => resolve(folder, `./${name}`)));
  const packageOf = (path: string): string =>
    foldersAbove(path).find((folder) => listing.entries.has(join(folder, "Cargo.toml"))) ?? dirname(path);
  const ofScripts = [...listing.scripts].flatMap(([script, { name }]) => {
    if (!problem?.output.includes(`custom build command for \`${name} v`)) return [];
    const folder = packageOf(script);
    const text = attempt(() => readFileSync(mirror.copyOf(script), "utf8")) ?? "";
    return named(text, [folder, ...foldersAbove(folder).slice(0, /\.parent\(\)|"\.\."/.test(text) ? 2 : 0)]);
  });
  // Errors of macros have no code. An attribute that names the file may stand on the next lines.
  const ofMacros = errors.flatMap(({ path, line, hidesErrors, code }) => {
    if (!hidesErrors || /^E\d/.test(code)) return [];
    const lines = (attempt(() => workspace.read(path)) ?? "").split("\n").slice(line - 1, line + 2);
    const absolute = workspace.absolute(path);
    return named(lines.join("\n"), [dirname(absolute), packageOf(absolute)]);
  });
  const printed =
    [problem?.output ?? "", ...errors.map(({ message }) => message)].join("\n").match(/\/[^\s`'":()]+/g) ??
    [];
  const inMirror = printed.flatMap((path) =>
    mirror.originalOf(path) === path ? [] : resolve(mirror.originalOf(path)),
  );
  return [...new Set([...ofScripts, ...ofMacros, ...inMirror])].filter((path) => listing.lacks(path));
}

/** Goes on from the `first` build of this request, if that failed for want of a large folder or file. */
export async function checkWithNeededFiles(
  mirror: Mirror,
  workspace: Workspace,
  request: Request,
  first: Build,
): Promise<Build> {
  const lacked = lackedBy(first, mirror, workspace);
  if (!lacked.length) return first;
  await mirror.show(workspace, lacked);
  const build = await cargoCheck(mirror, workspace, request);
  if ((first.problem && !build.problem) || build.errors.length < first.errors.length) mirror.remember(lacked);
  return build;
}

/** Goes on from the `first` build of this request. Only errors that nothing could get past are marked `hidesErrors`. */
export async function checkPastErrors(
  mirror: Mirror,
  workspace: Workspace,
  request: Request,
  first: Build,
): Promise<Build> {
  let shown = workspace;
  let build = first;
  // Later rounds are about emptied functions.
  const { messages } = build;
  const passed: CompilerError[] = [];
  const seen = new Map(build.seen);
  const isBlocked = (): boolean => build.isCutShort || build.errors.some(({ hidesErrors }) => hidesErrors);
  for (let round = 0; round < MAX_ROUNDS && isBlocked(); round++) {
    const next = await withoutErrors(shown, build);
    if (!next) break;
    for (const error of build.errors) passed.push({ ...error, hidesErrors: false });
    shown = next;
    await mirror.show(shown);
    build = await cargoCheck(mirror, shown, request);
    for (const entry of build.seen) seen.set(...entry);
  }
  if (shown !== workspace) await mirror.show(workspace);
  // An emptied function that returns `impl Trait` fails in a way that the user's does not.
  const isArtefact = ({ path, code, culprit, message }: CompilerError): boolean =>
    shown.read(path) !== workspace.read(path) &&
    ((code === "E0277" && /`(\(\)|!)`/.test(message) && culprit?.text.startsWith("impl") === true) ||
      /^(unused|dead_code)/.test(code));
  const remaining = build.errors.filter((error) => !isArtefact(error));
  const errors = [...remaining, ...passed];
  const blockers = new Set(build.isCutShort ? (remaining.length ? remaining : passed) : []);
  return {
    ...build,
    messages,
    seen,
    errors: errors.map((error) => (blockers.has(error) ? { ...error, hidesErrors: true } : error)),
  };
}
