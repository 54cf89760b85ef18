// Tells what this machine lacks from what is wrong with the project.

import type { Gap } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";

/** Cargo reminds of offline mode whenever it cannot resolve, also where no download would help. */
const IS_WRONG =
  /location searched: (\/|\S* ?\(?\/)|does not have (that|these) features?|cyclic package dependency/;
const NOT_DOWNLOADED = /--offline|offline mode|failed to download/;
const TOO_OLD =
  /requires rustc ([\d.]+)|not stabilized in this version of Cargo|lock file version .* (requires|does not understand)/;
const NO_LIBRARY =
  /system library `([^`]+)`|Package '?([\w.+-]+)'?(?:,.*)? (?:was )?not found|Could not find directory of (OpenSSL)/;
const NO_PROGRAM =
  /failed to find tool ["`]([^"`]+)|linker `([^`]+)` not found|is `([^`]+)` not installed|The (pkg-config) command could not be found|Could not find `(protoc)`|Unable to find (libclang)/;
/** Cargo gives a folder after the version only for a package of the user's. */
const FOREIGN_SCRIPT = /failed to run custom build command for `(\S+) v[^\s`]+( \([^/)][^)]*\))?`/;

const firstGroup = (pattern: RegExp, text: string): string | undefined =>
  pattern.exec(text)?.slice(1).find(Boolean);

export const missingTarget = (
  triple: string,
  cause: Wording = `the target ${triple} is not installed`,
): Gap => ({
  cause,
  remedy: `run \`rustup target add ${triple}\``,
});

const isScriptFailure = (problem: string): boolean =>
  problem.startsWith("failed to run custom build command");

/** Whether cargo would fail so on every machine. An absent manifest may be that of a submodule. */
export const isRefusal = (problem: string): boolean =>
  !gapIn(problem, "") && !isScriptFailure(problem) && !problem.includes("No such file");

/** For a failure of cargo or of a build script, with all that it printed. `manifest` is root-relative. */
export function gapIn(problem: string, manifest: string): Gap | undefined {
  const program = firstGroup(NO_PROGRAM, problem);
  if (program)
    return { cause: `the build needs ${program}, which is not installed`, remedy: `install ${program}` };
  const library = firstGroup(NO_LIBRARY, problem);
  if (library)
    return {
      cause: `the system library ${library} is not installed`,
      remedy: `install the development package of ${library}`,
    };
  if (isScriptFailure(problem)) {
    const name = FOREIGN_SCRIPT.exec(problem)?.[1];
    const cause = `the build script of ${name} fails here: ${problem.replace(/\s+/g, " ").trim().slice(-200)}`;
    return name ? { cause, remedy: "install what it needs" } : undefined;
  }
  const tooOld = TOO_OLD.exec(problem);
  if (tooOld)
    return {
      cause: say`${pathText(manifest)} needs ${tooOld[1] ? `Rust ${tooOld[1]}` : "a later Rust"}`,
      remedy: "run `rustup update`",
    };
  if (!NOT_DOWNLOADED.test(problem) || IS_WRONG.test(problem)) return undefined;
  const name = /(?:package named|failed to download|requirement|failed to get) `([\w-]+)/.exec(problem)?.[1];
  return {
    cause: say`${name ? `the crate ${name}, which` : "a crate that"} ${pathText(manifest)} needs${name ? "," : ""} is not downloaded`,
    remedy: say`run \`cargo fetch${manifest === "Cargo.toml" ? "" : say` --manifest-path ${pathText(manifest)}`}\``,
    isDownload: true,
  };
}

/** For one of rustc's errors, with its notes. */
export function gapInError(rendered: string): Gap | undefined {
  const triple = /the `([^`]+)` target may not be installed/.exec(rendered)?.[1];
  if (triple) return missingTarget(triple);
  if (/^error\[E0554\].*\n *--> (.*\/)?benches\//.test(rendered))
    return {
      cause: "a benchmark needs the nightly compiler",
      remedy: "run again with RUSTUP_TOOLCHAIN=nightly",
    };
  return /^error: linker `/.test(rendered) ? gapIn(rendered, "") : undefined;
}
