// One build's errors: the compiler's, and those of go/types where the compiler does not get to.
import type { Gap } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { relativeWithin } from "../../../base/project";
import type { Diagnostic } from "../../../checking/checker";
import type { Build } from "../project/builds";
import type { Go } from "../project/command";
import { type GoFile, isVendored, type Layout } from "../project/layout";
import type { Edits } from "./edits";
import { linkErrors } from "./linker";
import { type Listing, type ListOptions, list, type Package, pathsIn } from "./listing";
import { Messages } from "./messages";
import { download, gapIn, mayBeDownloaded } from "./missing";
import { askTypeChecker } from "./type-checker";

/** A statement or a declaration that was not checked, since a type in it is unknown. */
interface Spot {
  Path: string;
  From: number;
  To: number;
  /** The import that is most likely to blame. */
  Missing: string;
  /** The change can reach it. */
  Touched: boolean;
  /** Its own text has changed. */
  Edited: boolean;
}

export interface Compiled {
  errors: Diagnostic[];
  /** What the change can reach, but was not checked. `gap` is unset if an error in the project is to blame. */
  blind: { path: string; line: number; usesC: boolean; gap?: Gap }[];
  /** The files that Go left out of the build. */
  unseen: GoFile[];
  /** The files of the packages that compiled. */
  compiled: Set<string>;
  /** Something that this machine lacks for the build. */
  gap?: Gap;
}

export interface CompileOptions extends ListOptions {
  /** Without it, nothing is `blind`. `Relinked` says that an import may now mean another version. */
  change?: Edits & { Relinked: boolean };
}

/** No module could make one of these go away. */
const CERTAIN = /^(syntax error|too many|not enough|missing return)|\(untyped \w+ constant.*\) as /;

const isTestMain = ({ ImportPath, Name }: Package): boolean =>
  Name === "main" && ImportPath.endsWith(".test");
/** With C or assembly, another tool may have stopped the build before the compiler ran. */
const wasRejected = ({ Error: error, CgoFiles, SFiles }: Package): boolean =>
  error?.Err.startsWith("# ") === true && !CgoFiles && !SFiles;

async function typeCheck(
  go: Go,
  layout: Layout,
  { configuration }: Build,
  { packages, overlay }: Listing,
  wanted: Set<Package>,
  { change }: CompileOptions,
): Promise<{ problems: string[]; spots: Spot[] }> {
  const byPath = new Map(packages.map((listed) => [listed.ImportPath, listed]));
  const known = new Map<Package, boolean>();
  // Reading the compiler's summary is quicker, but a package that the change may reach is needed as source.
  const isSummarised = (listed: Package | undefined): boolean =>
    !listed ||
    listed.ImportPath === "unsafe" ||
    remembered(known, listed, () =>
      Boolean(
        listed.Export &&
          listed.DepOnly &&
          !listed.ImportPath.includes(" ") &&
          (listed.Imports ?? []).every((path) => isSummarised(byPath.get(path))),
      ),
    );
  const Packages = packages.map((listed) => ({
    ...listed,
    Export: isSummarised(listed) ? listed.Export : undefined,
    Wanted: wanted.has(listed),
    Quiet: wasRejected(listed),
  }));
  const request = {
    ...change,
    Root: layout.workspace.root,
    Arch: configuration.arch,
    Overlay: overlay,
    Packages,
  };
  return askTypeChecker(go, ["check/blind.go"], request);
}

/** What is missing for each package, by its import path. */
function gapsOf(
  layout: Layout,
  { module }: Build,
  { packages, lacksRequirements }: Listing,
): Map<string, Gap> {
  const gaps = new Map<string, Gap>();
  for (const { ImportPath, Dir, Error: error } of packages) {
    if (!error) continue;
    const isLeftOut = lacksRequirements && !Dir && mayBeDownloaded(layout, module, ImportPath);
    const gap = isLeftOut
      ? download(module, `the module of ${ImportPath}`)
      : gapIn(layout, module, error.Err, ImportPath);
    if (gap) gaps.set(ImportPath, gap);
  }
  return gaps;
}

/** Whether go/types may report this error only because it could not read an import. */
function isDoubtful({ workspace }: Layout, error: Diagnostic, spots: Spot[]): boolean {
  const { path, line, message } = error;
  if (CERTAIN.test(message)) return false;
  const name = /^undefined: ([^\s.]+)$/.exec(message)?.[1];
  const text = workspace.read(path) ?? "";
  // A package's name is only guessed from its path.
  if (name && !text.includes(`${name}.`) && !/^\s*(import\s*)?\.\s*"/m.test(text)) return false;
  const unused =
    /^declared and not used: (\S+)|^(\S+) declared and not used|^"(?:.*\/)?(.*)" imported and not used|imported as (\S+) and not used/
      .exec(message)
      ?.slice(1)
      .find(Boolean);
  const lines = text.split("\n");
  return spots.some(
    ({ Path, From, To }) =>
      Path === workspace.absolute(path) &&
      (unused
        ? new RegExp(`\\b${unused.replace(/\W/g, ".")}\\b[^\\n]*:(?!=)`).test(
            lines.slice(From - 1, To).join("\n"),
          )
        : From <= line && line <= To),
  );
}

export async function compile(
  go: Go,
  layout: Layout,
  build: Build,
  options: CompileOptions = { hasTests: true },
): Promise<Compiled> {
  const { workspace } = layout;
  const { module } = build;
  const files = build.files.filter(({ isTest }) => options.hasTests || !isTest);
  const listing = await list(go, layout, build, options);
  const { packages, failure } = listing;
  const messages = new Messages(workspace, listing.cwd, listing.overlay);
  if (failure) {
    const gap = gapIn(layout, module, failure);
    const errors = messages
      .parse(failure, module.manifest as string)
      .map((error) => ({ ...error, hidesErrors: true, gap }));
    return { errors, blind: [], unseen: [], compiled: new Set(), gap };
  }

  const gaps = gapsOf(layout, build, listing);
  const [anyGap] = gaps.values();
  const asked = packages.filter((listed) => !listed.DepOnly);
  const fallback = files[0]?.path ?? (module.manifest as string);
  const imported = new Set(asked.flatMap((listed) => listed.Imports ?? []));
  // go/types names a direct import that fails. Other code of the project was asked for, or is as it was.
  const isDependency = (listed: Package): boolean =>
    listing.isCompiled &&
    (listed.GoFiles || listed.CgoFiles
      ? pathsIn(layout, listed).every(isVendored)
      : !imported.has(listed.ImportPath));
  const errors = packages.flatMap((listed) => {
    if (!listed.Error || (listed.DepOnly && !isDependency(listed))) return [];
    const { Pos, Err } = listed.Error;
    const gap = gaps.get(listed.ImportPath);
    if (listed.DepOnly)
      return {
        ...messages.atStart(
          module.manifest ?? fallback,
          `${listed.ImportPath}: ${Err.replace(/^# .*\n/, "").split("\n")[0]}`,
        ),
        gap,
      };
    const home = isTestMain(listed) ? undefined : pathsIn(layout, listed)[0];
    return messages.parse(Pos ? `${Pos}: ${Err}` : Err, home ?? fallback).map((error) => ({ ...error, gap }));
  }) as Diagnostic[];
  if (listing.untidy) errors.push(...messages.parse(listing.untidy, module.manifest as string));
  const seen = new Set(asked.flatMap((listed) => pathsIn(layout, listed)));
  const unseen = files.filter((file) => !seen.has(file.path));
  if (unseen.some(({ path }) => path.endsWith(".go"))) for (const error of errors) error.hidesErrors = true;

  const failed = asked.filter(
    (listed) => !listed.Export && !isTestMain(listed) && pathsIn(layout, listed).length,
  );
  const wanted = failed.filter((listed) => options.change || !wasRejected(listed));
  const { problems = [], spots = [] } = wanted.length
    ? await typeCheck(go, layout, build, listing, new Set(wanted), options)
    : {};
  const gapAt = ({ Missing }: Spot): Gap | undefined =>
    gaps.get(Missing) ?? (Missing === "C" ? anyGap : undefined);
  const reported = new Set(errors.map(({ path, line }) => `${path}:${line}`));
  const hazy = spots.filter((spot) => gapAt(spot));
  for (const error of problems.flatMap((entry) => messages.parse(entry, fallback))) {
    if (!error.origin && reported.has(`${error.path}:${error.line}`)) continue;
    const importPath = /^could not import (\S+)/.exec(error.message)?.[1];
    const doubt = !importPath && isDoubtful(layout, error, hazy) ? anyGap : undefined;
    errors.push({ ...error, gap: importPath ? gaps.get(importPath) : doubt });
  }
  // An untouched statement that has an error of its own was broken before, or is reported now.
  const isBroken = ({ Path, From, To }: Spot): boolean =>
    errors.some(
      ({ path, line, gap }) => !gap && From <= line && line <= To && workspace.absolute(path) === Path,
    );
  errors.push(...linkErrors(layout, build, asked));
  return {
    // What follows a syntax error in its file is not understood.
    errors: errors.map((error) =>
      error.message.includes("syntax error") ? { ...error, hidesErrors: true } : error,
    ),
    blind: spots
      .filter((spot) => spot.Edited || (spot.Touched && !isBroken(spot)))
      .map((spot) => ({
        path: relativeWithin(workspace.root, spot.Path) ?? spot.Path,
        line: spot.From,
        usesC: spot.Missing === "C",
        gap: gapAt(spot),
      })),
    unseen,
    compiled: new Set(asked.filter(({ Export }) => Export).flatMap((listed) => pathsIn(layout, listed))),
    gap: anyGap,
  };
}
