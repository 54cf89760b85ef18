// Calls on values of unknown type that a change has probably broken. By themselves, these are only warnings.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../../base/context";
import { append, groupBy } from "../../../base/maps";
import { say, someOf, type Wording } from "../../../base/message";
import { nearestName } from "../../../base/nearest";
import type { Place } from "../../../base/places";
import { keyOf, linesOf, pathAndLine } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import { type Layout, typeshedFolder } from "../project/layout";
import { isLibraryMember } from "../rename/untyped-uses";
import { Navigator } from "../server/navigator";
import { type Call, callsIn, fits, type Signature, signaturesIn } from "./calls";
import { wordsOf } from "./spelling";

const MAX_LISTED = 10;

export interface Suspicion {
  calls: (Call & Place)[];
  reason: string;
  /** Where the checker finds no such member, it says so itself. An old error may hide the other faults. */
  isOnlyAboutName?: boolean;
}

/** Which of `names` the texts spell between `before` and `after`, which are patterns. */
function spelt(texts: string[], names: string[], before: string, after: string): Set<string> {
  const pattern = new RegExp(`${before}(?<!\\p{IDC})(${names.join("|")})(?!\\p{IDC})${after}`, "gu");
  const likely = texts.filter((text) => names.some((name) => text.includes(name)));
  return new Set(likely.flatMap((text) => Array.from(text.matchAll(pattern), ([, name]) => name as string)));
}

const textsOf = (workspace: Workspace, paths: string[]): string[] =>
  paths.map((path) => linesOf(workspace, path).text);

/** The names that stand anywhere but in `.name(`, and so may be defined there. */
const definable = (texts: string[], names: string[]): Set<string> =>
  new Set([...spelt(texts, names, "(?<!\\.)", ""), ...spelt(texts, names, "\\.", "(?!\\s*\\()")]);

async function signaturesOf(workspace: Workspace, paths: string[]): Promise<Map<string, Signature[]>> {
  const all = new Map<string, Signature[]>();
  for (const path of paths)
    for (const signature of await signaturesIn(linesOf(workspace, path).text))
      append(all, `${signature.qualifiedName} in ${path}`, signature);
  return all;
}

/** Of several definitions of one name, as in the branches of an `if`, any may be the one that is called. */
function hasBroken(call: Call, old: Signature[], current: Signature[] = []): boolean {
  const misfits = (all: Signature[]): number => all.filter((each) => !fits(call, each)).length;
  return (
    misfits(old) < old.length && (misfits(current) > misfits(old) || misfits(current) === current.length)
  );
}

/** Calls that fitted a function which has other parameters now, or which is gone. */
async function outdated(workspace: Workspace, sources: string[], changed: string[]): Promise<Suspicion[]> {
  const now = await signaturesOf(workspace, changed);
  const differing = [...(await signaturesOf(workspace.original, changed))]
    .filter(([key, old]) => JSON.stringify(old) !== JSON.stringify(now.get(key)))
    .map(([key, old]) => ({ key, old, name: (old[0] as Signature).name, current: now.get(key) }));
  if (!differing.length) return [];
  const names = differing.map(({ name }) => name);
  const calls: (Call & Place)[] = [];
  for (const path of sources) {
    const { text } = linesOf(workspace, path);
    if (spelt([text], names, "\\.", "\\s*\\(").size)
      for (const call of await callsIn(text)) calls.push({ ...call, path });
  }
  const byName = groupBy(calls, ({ name }) => name);
  const removed = differing
    .filter(({ name, current }) => !current && byName.has(name))
    .map(({ name }) => name);
  const remaining = removed.length ? definable(textsOf(workspace, sources), removed) : new Set();
  const suspicions: Suspicion[] = [];
  for (const { key, old, name, current } of differing) {
    let broken = (byName.get(name) ?? []).filter((call) => hasBroken(call, old, current));
    // Beside the function, a call is likelier to have meant it than a library's.
    if (broken.length && !current && (await isLibraryMember(name)))
      broken = broken.filter(({ path }) => key.endsWith(` in ${path}`));
    if (!broken.length || (!current && remaining.has(name))) continue;
    suspicions.push({
      calls: broken,
      reason: `${key} ${current ? "no longer takes those arguments" : "is gone"}`,
      isOnlyAboutName: !current,
    });
  }
  return suspicions;
}

/** Any name may come from a library, so only one that is close to a known method counts. */
export async function misspelt(
  workspace: Workspace,
  sources: string[],
  changed: string[],
): Promise<Suspicion[]> {
  if (!changed.some((path) => workspace.writtenRanges(path).length)) return [];
  const builtins = readFileSync(join(typeshedFolder, "stdlib", "builtins.pyi"), "utf8");
  const familiar = new Set([builtins, ...textsOf(workspace.original, changed)].flatMap(wordsOf));
  const written: (Call & Place)[] = [];
  for (const path of changed) {
    const ranges = workspace.writtenRanges(path);
    for (const call of ranges.length ? await callsIn(linesOf(workspace, path).text) : [])
      if (
        !familiar.has(call.name) &&
        ranges.some(({ start, end }) => start <= call.offset + call.name.length && call.offset <= end)
      )
        written.push({ ...call, path });
  }
  if (!written.length) return [];
  const byName = groupBy(written, ({ name }) => name);
  const known = new Set([
    ...spelt(textsOf(workspace.original, sources), [...byName.keys()], "", ""),
    ...definable(textsOf(workspace, changed), [...byName.keys()]),
  ]);
  const unknown = [...byName].filter(([name]) => !known.has(name));
  if (!unknown.length) return [];
  const methods = [builtins, ...textsOf(workspace, sources)].flatMap(
    (text) => text.match(/(?<=\bdef )\p{IDC}+/gu) ?? [],
  );
  const plain = new Map(methods.map((name) => [name.toLowerCase().replaceAll("_", "-"), name]));
  const suspicions: Suspicion[] = [];
  for (const [name, calls] of unknown) {
    const near = plain.get(nearestName(name, [...plain.keys()]) ?? "");
    if (near && !(await isLibraryMember(name)))
      suspicions.push({
        calls,
        reason: `nothing in the project or in typeshed has that name, which is close to "${near}"`,
        isOnlyAboutName: true,
      });
  }
  return suspicions;
}

/** `errors` are the checker's own. */
export async function untypedCallWarnings(
  context: Context,
  { sources }: Layout,
  changed: string[],
  misspellings: Suspicion[],
  errors: Diagnostic[],
): Promise<Wording[]> {
  const { workspace } = context;
  const suspicions = [...(await outdated(workspace, sources, changed)), ...misspellings];
  const reported = new Set(
    errors.map(({ path, line, column }) =>
      keyOf({ path, offset: linesOf(workspace, path).offsetOf(line, column) }),
    ),
  );
  const warnings: Wording[] = [];
  let navigator: Navigator | undefined;
  for (const { calls, reason, isOnlyAboutName } of suspicions) {
    const open = calls.filter((call) => !isOnlyAboutName || !reported.has(keyOf(call)));
    if (!open[0]) continue;
    const { name, path } = open[0];
    navigator ??= await Navigator.open(context, path);
    await navigator.everywhere(name);
    const untyped: Wording[] = [];
    for (const call of open)
      if (!(await navigator.ask("definition", call)).length) untyped.push(pathAndLine(workspace, call));
    if (untyped.length)
      warnings.push(
        say`".${name}" is called on a value of unknown type, and ${reason}: ${someOf(untyped, MAX_LISTED)}`,
      );
  }
  return warnings;
}
