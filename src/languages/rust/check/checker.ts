// The gate for Rust: `cargo check`, and rustc's parser for files that no target includes.

import { attempt, Inconclusive } from "../../../base/errors";
import { say } from "../../../base/message";
import { pathAndLine } from "../../../base/places";
import { requireTool, run } from "../../../base/processes";
import type { Workspace } from "../../../base/workspace";
import type { Checker, CheckScope, Diagnostic } from "../../../checking/checker";
import { BUILD_SETTINGS, INSTALL_RUST, OFFLINE, requireToolchain } from "../tools";
import { type ProjectBuild, type Recipe, withBuild } from "./build";
import { CoverageCheck } from "./coverage";
import { type Reader, readersOf } from "./embedded";
import { type CompilerMessage, distinct, errorOf } from "./messages";

/** rustc parses the whole file, then drops all of it. */
const PARSE_ONLY = "#![cfg(any())]\n";

const DOC_FENCE = /^[ \t]*\/\/[/!] *```(.*)/gm;
const TESTED = /^(rust|no_run|should_panic|compile_fail|E\d+|edition\d+|[,\s])*$/;

/** For the files of one change: what had errors, and so is all that need be checked in the unchanged code. */
const failures = new WeakMap<string[], { recipes: Recipe[]; unparsed: string[] }>();

async function syntaxErrors(workspace: Workspace, path: string, edition: string): Promise<Diagnostic[]> {
  const args = ["-", "--crate-type=lib", "--emit=dep-info=-", "--error-format=json", `--edition=${edition}`];
  const { code, stderr } = await run(requireTool("rustc", INSTALL_RUST), args, {
    cwd: workspace.root,
    env: OFFLINE,
    input: PARSE_ONLY + workspace.read(path)?.replace(/^#!(?!\s*\[).*/, ""),
  });
  requireToolchain(stderr);
  const errors = stderr
    .split("\n")
    .flatMap((line): CompilerMessage[] => attempt(() => [JSON.parse(line)]) ?? [])
    .filter(({ level }) => level.startsWith("error"))
    .flatMap((message) => errorOf(message, path, { workspace, pathOf: () => path }));
  if (code !== 0 && !errors.length) throw new Error(`rustc failed: ${stderr.trim().slice(-300)}`);
  return errors.map((error) => ({ ...error, line: Math.max(1, error.line - 1) }));
}

function hasDocTests(text: string): boolean {
  return [...text.matchAll(DOC_FENCE)].some(
    ([, tags], index) => index % 2 === 0 && TESTED.test(tags as string),
  );
}

/** Compiles what the usual builds left out, and tells the gate what could not be. */
async function coverChange(
  project: ProjectBuild,
  readers: Reader[],
  { changed, warn, unproved }: CheckScope,
): Promise<void> {
  const { workspace } = project;
  const { gaps, unused, skipped } = await new CoverageCheck(project).run(changed, readers);
  for (const gap of gaps) unproved?.(gap);
  for (const place of unused) {
    const what = project.seen.has(place.path) ? pathAndLine(workspace, place) : place.path;
    warn?.(say`${what} is in no target under any settings, so only its syntax was checked`, "syntax");
  }
  if (project.unbuildable.length)
    warn?.(`cargo refuses ${project.unbuildable.join(", ")}, so the code under that was not compiled`);
  if (skipped)
    warn?.(
      `unchanged code for other platforms or settings was not compiled, in ${skipped} file${skipped > 1 ? "s" : ""}`,
    );
  if (changed.some((path) => project.seen.has(path) && hasDocTests(workspace.read(path) ?? "")))
    warn?.(
      "changed files have doc-tests, which cargo check does not compile; add --check 'cargo test --doc'",
    );
}

export const checker: Checker = {
  level: "types",
  async check({ workspace }, scope) {
    requireTool("cargo", INSTALL_RUST);
    const { changed, unproved } = scope;
    const earlier = unproved ? undefined : failures.get(changed);
    const sources = changed.filter((path) => path.endsWith(".rs"));
    const own = changed.filter((path) => path.endsWith(".rs") || BUILD_SETTINGS.test(path));
    const readers = earlier ? [] : await readersOf(workspace, unproved ? changed : []);
    const roots = [
      ...new Set([
        ...own,
        ...readers.flatMap(({ path, asset, embedding }) => (embedding || !own.includes(asset) ? path : [])),
      ]),
    ];

    return withBuild(workspace, roots, async (project) => {
      await (earlier ? project.repeat(earlier.recipes) : project.runWithinReach(readers.length > 0));
      const { errors, seen, packages, recipes } = project;
      if (project.isStopped) {
        scope.warn?.("Rust was built only up to these errors, so mending them may show more");
        failures.set(changed, { recipes, unparsed: [] });
        return distinct(errors).map(({ culprit, ...error }) => error);
      }
      const blocker = errors.find(({ hidesErrors }) => hidesErrors);
      if (blocker?.gap && !unproved && !earlier) throw new Inconclusive(blocker.gap);
      if (blocker?.gap) unproved?.(blocker.gap);
      if (unproved && !blocker) await coverChange(project, readers, scope);

      // Only the gate's comparison needs to hear of what is missing for builds that the verdict may not depend on.
      const told = errors.filter(({ gap }) => !gap || unproved || earlier);
      const found: Diagnostic[] = distinct(told).map(({ culprit, ...error }) => error);
      const unparsed: string[] = [];
      for (const path of (earlier?.unparsed ?? sources).filter((file) => workspace.exists(file))) {
        if (seen.has(path) || errors.some((error) => error.path === path && error.code.includes("-")))
          continue;
        const syntax = await syntaxErrors(workspace, path, packages.editionOf(path));
        if (syntax.length) unparsed.push(path);
        found.push(...syntax);
      }
      if (unproved) failures.set(changed, { recipes, unparsed });
      return found;
    });
  },
};
