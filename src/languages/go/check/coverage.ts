// After the builds have run: what the change needed checked and was not, and what may be left out with a note.

import { dirname } from "node:path";
import type { Gap } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";
import type { Workspace } from "../../../base/workspace";
import type { CheckScope, Diagnostic } from "../../../checking/checker";
import type { Build } from "../project/builds";
import type { Go } from "../project/command";
import type { Layout } from "../project/layout";
import type { Affected } from "./affected";
import { isOwnNative, NATIVE_UNIT, usesCgo } from "./assets";
import type { Compiled } from "./compile";
import { inactiveLine } from "./conditionals";
import { download, NOT_DOWNLOADED } from "./missing";

export interface Result extends Compiled {
  go: Go;
  build: Build;
}

const NAMED_FILES = 3;
const STRING_OR_COMMENT =
  /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\/\/(?!go:|\s*\+build).*|\/\*[\s\S]*?\*\//g;

function differsOnlyInComments(workspace: Workspace, path: string): boolean {
  const [before, after] = [workspace.original, workspace].map((each) =>
    each
      .read(path)
      ?.replace(STRING_OR_COMMENT, (text) => (text.startsWith("/") ? "" : text))
      .replace(/\s*\n\s*/g, "\n")
      .trim(),
  );
  return before === after;
}

/** The C code in the comment above `import "C"`. */
const preambleOf = (text: string = ""): string => /^package [\s\S]*"C"/m.exec(text)?.[0] ?? "";

/** Why a build left some code unchecked. `path` is where that code is. */
function reasonFor({ go, build, errors }: Result, path: string, usesC: boolean, gap: Gap | undefined): Gap {
  if (gap) return gap;
  const label = go.targets.label(build.configuration);
  if (usesC && !go.targets.isQuickToCompile(build.configuration))
    return {
      cause: `its C code is not compiled here for ${label}`,
      remedy: "make the change where that is the default",
    };
  const nearness = (error: Diagnostic): number =>
    Number(error.path === path) + Number(dirname(error.path) === dirname(path));
  const [error] = errors.toSorted((a, b) => nearness(b) - nearness(a));
  if (error?.gap) return error.gap;
  // The text of an ignored file is never shown, so only the place is named.
  const old = error
    ? say`the old error at ${pathText(error.path)}:${error.line}`
    : "an old error in a package that it imports";
  return {
    cause: say`${old}${label && ` (${label})`} could hide new ones`,
    remedy: "fix it in the same change",
  };
}

const gapAt = (place: Wording, { cause, remedy }: Gap): Gap => ({
  cause: say`${place} cannot be checked: ${cause}`,
  remedy,
});

/** Gives the unchanged files that only another machine could check. */
function reportBlind(
  layout: Layout,
  results: Result[],
  changed: Set<string>,
  { unproved }: CheckScope,
): string[] {
  const spots = results.flatMap((result) => result.blind.map((spot) => ({ result, ...spot })));
  const skipped: string[] = [];
  for (const { result, path, line, usesC, gap } of spots.sort(
    (a, b) => Number(changed.has(b.path)) - Number(changed.has(a.path)),
  )) {
    const { targets } = result.go;
    const file = layout.file(path);
    const isHosts = !file || targets.builds(targets.host, file.constraint);
    // One build that saw the line is enough, unless a download would let the other see it too.
    const isSeenBy = ({ build, blind }: Result): boolean =>
      build.files.some((each) => each.path === path) &&
      !blind.some((spot) => spot.path === path && spot.line === line);
    if (!gap && results.some(isSeenBy)) continue;
    if (gap || isHosts || changed.has(path))
      unproved?.(gapAt(say`${pathText(path)}:${line}`, reasonFor(result, path, usesC, gap)));
    else skipped.push(path);
  }
  return skipped;
}

/** A changed piece of C or assembly counts as checked only if a package that takes it in has compiled. */
async function nativeGap(
  layout: Layout,
  results: Result[],
  { includers }: Affected,
  path: string,
): Promise<Gap | undefined> {
  const units = new Set([path, ...(includers.get(path) ?? []).map((file) => file.path)]);
  const tried = results.filter(({ build, unseen }) =>
    build.files.some((file) => units.has(file.path) && !unseen.includes(file)),
  );
  const passed = tried.filter(({ compiled }) => [...units].some((unit) => compiled.has(unit)));
  if (!tried[0])
    return {
      cause: say`no Go build here compiles ${pathText(path)}`,
      remedy: "make the change where one does",
    };
  if (!passed[0]) return gapAt(path, reasonFor(tried[0], path, !path.endsWith(".s"), tried[0].gap));
  const line = await inactiveLine(
    passed[0].go,
    layout,
    passed.map(({ build }) => build),
    path,
    includers.size > 0,
  );
  if (line === undefined) return undefined;
  return gapAt(say`${pathText(path)}:${line}`, {
    cause: "it is under an #if that is false here",
    remedy: "set CGO_CFLAGS so that it holds",
  });
}

/** Tells the scope what was not proved. It gives the changed Go files whose syntax is all that can be checked. */
export async function reportCoverage(
  layout: Layout,
  affected: Affected,
  results: Result[],
  changed: string[],
  scope: CheckScope,
): Promise<string[]> {
  const { workspace } = layout;
  const pending = new Set(workspace.changed);
  const built = new Set(
    results.flatMap(({ build, unseen }) =>
      build.files.filter((file) => !unseen.includes(file)).map(({ path }) => path),
    ),
  );
  const skipped = reportBlind(layout, results, pending, scope);
  const unbuilt: string[] = [];
  for (const path of changed.filter((each) => each.endsWith(".s") && !isOwnNative(workspace, each)))
    scope.unproved?.({
      cause: say`${pathText(path)}: assembly is checked only in a Go package`,
      remedy: "leave it out of the change",
    });
  for (const path of changed.filter((each) => workspace.exists(each))) {
    const file = path.endsWith(".go") ? layout.file(path) : undefined;
    const hasNewC =
      file && usesCgo(file) && preambleOf(workspace.read(path)) !== preambleOf(workspace.original.read(path));
    const isUnit = NATIVE_UNIT.test(path) && isOwnNative(workspace, path);
    const isLoneHeader = !isUnit && !affected.includers.has(path) && isOwnNative(workspace, path);
    if (isLoneHeader && !workspace.original.exists(path))
      scope.warn?.(say`${pathText(path)} was not checked, since nothing includes it yet`, "syntax");
    else if (hasNewC || isUnit || isLoneHeader || affected.includers.has(path)) {
      const gap = pending.has(path) && (await nativeGap(layout, results, affected, path));
      if (gap) scope.unproved?.(gap);
    }
    if (!path.endsWith(".go") || built.has(path)) continue;
    unbuilt.push(path);
    // Go finds no package that a module which is not downloaded could also hold.
    const blocked = results.find(
      ({ unseen, errors }) =>
        unseen.some((each) => each.path === path) &&
        errors.some(({ message }) => NOT_DOWNLOADED.test(message)),
    );
    const lacking =
      blocked && download(blocked.build.module, `a module that ${blocked.build.module.manifest} requires`);
    if (file && !layout.standsAlone(file) && !differsOnlyInComments(workspace, path))
      scope.unproved?.(
        lacking ?? {
          cause: say`no build here meets the constraints of ${pathText(path)}`,
          remedy: "make the change with a Go that does",
        },
      );
    else scope.warn?.(say`${pathText(path)} is in no build, so only its syntax was checked`, "syntax");
  }
  const left = affected.files
    .map(({ path }) => path)
    .filter((path) => !built.has(path) && !pending.has(path));
  const paths = [...new Set([...left, ...skipped])].sort();
  const own = new Set(paths.length ? await workspace.files() : []);
  const named = paths.filter((path) => own.has(path)).slice(0, NAMED_FILES);
  const list = [...named, ...(paths.length > named.length ? ["…"] : [])].join(", ");
  if (paths.length)
    scope.warn?.(
      `not checked: ${paths.length} unchanged Go file${paths.length > 1 ? "s" : ""} that no build here compiles (${list})`,
    );
  return unbuilt;
}
