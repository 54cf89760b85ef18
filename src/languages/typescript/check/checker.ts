// Asks for each kind of diagnostic by itself, because `tsc` skips all type errors after one syntax error.

import { dirname, extname } from "node:path";
import { type Diagnostic as CompilerError, DiagnosticCategory } from "typescript/async";
import type { Context } from "../../../base/context";
import { pathText, say } from "../../../base/message";
import { isUnder, relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import type { Checker, CheckScope, Diagnostic } from "../../../checking/checker";
import { canCheck, frameworkErrors } from "../components/checker";
import { componentErrors, componentsConcerned } from "../components/imports";
import { COMPONENT, CONFIG, MANIFEST, SOURCE } from "../file-names";
import { typeImportErrors } from "../imports/type-imports";
import { compilerOf } from "../project/compiler";
import { lacksBase } from "../project/configs";
import { linkedPathsOf } from "../project/linked-paths";
import { type Programs, programsOf, type Unit, unitOf } from "../project/programs";
import { filesThatSee } from "./affected";
import { type Certainty, Judge } from "./certainty";
import { checkAhead, isMinifiedScript, semanticErrors } from "./check-ahead";
import { UNRESOLVED_MODULE } from "./error-codes";
import { gapInComponent, gapInPackages } from "./gaps";
import { missingMembers } from "./missing-members";
import { filesThatSeeRename } from "./renamed";
import { runtimeImportErrors } from "./runtime-imports";
import { hasSameFiles } from "./same-files";
import { Doubts } from "./unproved";
import { visibleChange } from "./visible-change";

/** About output, of which there is none, and about the references that were added for siblings. */
const IRRELEVANT = new Set([5011, 5055, 5056, 6305, 6306, 6310, 6377]);
/** A file lies outside `rootDir` or `include`, as a sibling's source does. */
const OUTSIDE_CONFIG = new Set([6059, 6307]);
/** The same, for options that the translation drops. */
const REMOVED_OPTION =
  /^Unknown compiler option '(charset|importsNotUsedAsValues|keyofStringsOnly|noImplicitUseStrict|noStrictGenericChecks|out|preserveValueImports|suppress\w+Errors)'/;

/** With more changed files, finding out who can see them seldom pays. */
const MAX_NARROWED = 10;

const MIN_SEARCHED = 100;
const NO_CHECK = /^\/\/\s*@ts-nocheck\b/m;

interface Finding {
  diagnostic: Diagnostic;
  /** Unset for a syntax error, which nothing that is missing can cause. */
  source?: { unit: Unit; error: CompilerError };
}

function textOf({ text, messageChain = [] }: CompilerError): string {
  return [text, ...messageChain.slice(0, 1).map(textOf)].join(" ");
}

function converted({ root }: Workspace, error: CompilerError, fallback: string): Diagnostic {
  const path = error.fileName && relativeWithin(root, error.fileName);
  const { line = 0, character = 0 } = (path && error.startPosition) || {};
  const message = textOf(error).replaceAll(`${root}/`, "");
  const place = path ? { path } : { path: fallback, origin: error.fileName || "options" };
  return { ...place, line: line + 1, column: character + 1, code: `TS${error.code}`, message };
}

function isRelevant(error: CompilerError): boolean {
  return (
    error.category === DiagnosticCategory.Error &&
    !IRRELEVANT.has(error.code) &&
    !REMOVED_OPTION.test(error.text)
  );
}

/** Errors without a file are put at the config. To find them, the compiler checks every file once more. */
function asksAboutConfig({ config, checks }: Unit, only: Set<string> | undefined): boolean {
  if (!config || !only) return Boolean(config);
  return (
    only.has(config.path) || [...checks].every((path) => only.has(path) || !isUnder(config.folder, path))
  );
}

function filesOf({ checks }: Unit, only: Set<string> | undefined): string[] {
  return [...checks].filter((path) => only?.has(path) ?? true);
}

async function errorsOf(programs: Programs, unit: Unit, only: Set<string> | undefined): Promise<Finding[]> {
  const { workspace, packages } = programs;
  const { program } = unit.project;
  const { config } = unit;
  const paths = filesOf(unit, only);
  const files = paths.map((path) => workspace.absolute(path));
  const { declaration, composite } = program.getCompilerOptions();
  const syntax = files.length ? await program.getSyntacticDiagnostics(files) : [];
  const others = [
    ...(await semanticErrors(workspace, unit, paths)),
    ...(files.length && (declaration || composite) ? await program.getDeclarationDiagnostics(files) : []),
    ...(config ? await program.getProgramDiagnostics() : []),
    ...(asksAboutConfig(unit, only) ? await program.getGlobalDiagnostics() : []),
  ];
  const namesSibling = ({ code, text }: CompilerError): boolean => {
    const path = OUTSIDE_CONFIG.has(code) && relativeWithin(workspace.root, /'(.*?)'/.exec(text)?.[1] ?? "");
    return Boolean(config && path && packages.folderOf(path) !== packages.folderOf(config.path));
  };
  const fallback = config?.path ?? ([...unit.checks][0] as string);
  const relevant = others.filter((error) => isRelevant(error) && !namesSibling(error));
  const judge = new Judge(programs, unit, relevant);
  const certainties: Certainty[] = await Promise.all(relevant.map((error) => judge.certaintyOf(error)));
  return [
    ...syntax.map((error) => ({ diagnostic: converted(workspace, error, fallback) })),
    ...relevant.flatMap((error, i) => {
      if (certainties[i] === "noError") return [];
      const gap = judge.gapOf(error);
      const isUncertain = gap !== undefined || certainties[i] === "uncertain";
      return {
        diagnostic: { ...converted(workspace, error, fallback), isUncertain, gap },
        source: { unit, error },
      };
    }),
  ];
}

/** Whether a change to `path` can break a program that does not read it. */
function isSetting(workspace: Workspace, path: string): boolean {
  if (CONFIG.test(path) || MANIFEST.test(path)) return true;
  const texts = path.endsWith(".json") ? [workspace.read(path), workspace.original.read(path)] : [];
  return texts.some((text) => text?.includes('"compilerOptions"'));
}

/** The programs that read a changed file, or did before it was removed. */
async function unitsReading(context: Context, programs: Programs, changed: string[]): Promise<Unit[]> {
  const { workspace } = context;
  const removed = changed.filter((path) => !workspace.exists(path) && /\.json$|\.[cm]?[jt]sx?$/.test(path));
  const before = removed.length
    ? (await programsOf({ ...context, workspace: workspace.original }, [])).units
    : [];
  const readers = before.filter(({ reads }) => removed.some((path) => reads.has(path)));
  const didRead = ({ config, checks }: Unit): boolean =>
    readers.some(
      (old) =>
        old.config?.path === config?.path && (config || [...old.checks].some((path) => checks.has(path))),
    );
  return programs.units.filter((unit) => changed.some((path) => unit.reads.has(path)) || didRead(unit));
}

/** For each of `units`, the files to check. Undefined stands for all. */
async function scopesOf(
  context: Context,
  units: Unit[],
  changed: string[],
): Promise<(Set<string> | undefined)[]> {
  const { workspace } = context;
  // Searching costs more than checking a small program.
  const isLarge = units.some(({ reads }) => reads.size > MIN_SEARCHED);
  const ofRename = isLarge ? await filesThatSeeRename(workspace, units, changed) : undefined;
  if (ofRename) return units.map(() => ofRename);
  if (changed.length > MAX_NARROWED || changed.some((path) => !workspace.exists(path))) return [];
  const api = await compilerOf(context);
  const changes = await Promise.all(changed.map((path) => visibleChange(api, workspace, path)));
  const reaches = new Map(changes.map(({ reach }, i) => [changed[i] as string, reach]));
  const before =
    changes.some(({ mayLoadOthers }) => mayLoadOthers) &&
    (await programsOf({ ...context, workspace: workspace.original }, changed));
  return Promise.all(
    units.map(async (unit) =>
      before && !(await hasSameFiles(before, workspace, unit))
        ? undefined
        : filesThatSee(workspace, unit, reaches),
    ),
  );
}

/** Every program that checks one of these files or configs, so that no error in them can go unseen. */
async function findingsIn(programs: Programs, paths: string[]): Promise<Finding[]> {
  const only = new Set(paths);
  const units = programs.units.filter(
    ({ checks, config }) => (config && only.has(config.path)) || paths.some((path) => checks.has(path)),
  );
  return (await Promise.all(units.map((unit) => errorsOf(programs, unit, only)))).flat();
}

/** All that the change can break. */
async function findingsAfter(context: Context, programs: Programs, changed: string[]): Promise<Finding[]> {
  const isGlobal = changed.some((path) => isSetting(context.workspace, path));
  const units = isGlobal ? programs.units : await unitsReading(context, programs, changed);
  const scopes = isGlobal ? [] : await scopesOf(context, units, changed);
  await checkAhead(
    context,
    changed,
    units.flatMap((unit, i) => (unit.config ? [] : filesOf(unit, scopes[i]))),
  );
  return (await Promise.all(units.map((unit, i) => errorsOf(programs, unit, scopes[i])))).flat();
}

/** Gives a gap to each error that may only come from what is missing. That takes work, so old errors are spared. */
async function markDoubtful(
  context: Context,
  programs: Programs,
  doubts: Doubts,
  findings: Finding[],
): Promise<void> {
  const { workspace, packages } = programs;
  const open = findings.filter(
    ({ diagnostic: { path, gap }, source }) =>
      source && !gap && (packages.missing(path).length || UNRESOLVED_MODULE.has(source.error.code)),
  );
  if (!open.length) return;
  const paths = [...new Set(open.map(({ diagnostic }) => diagnostic.path))];
  const before = await programsOf({ ...context, workspace: workspace.original }, []);
  const earlier = await findingsIn(before, paths);
  const kindOf = ({ diagnostic: { path, line, column, code, message } }: Finding): string =>
    `${path} ${line}:${column} ${code} ${message}`;
  const old = new Set(
    earlier.filter(({ diagnostic }) => !workspace.changed.includes(diagnostic.path)).map(kindOf),
  );
  const messages = new Set(earlier.map(({ diagnostic }) => diagnostic.message));
  for (const { diagnostic, source } of open.filter((finding) => !old.has(kindOf(finding))))
    if (source)
      diagnostic.gap = await doubts.aboutError(
        source.unit,
        source.error,
        diagnostic.path,
        messages.has(diagnostic.message),
      );
}

const placeOf = ({ path, line, column }: Diagnostic): string => `${line}:${column} ${path}`;

async function check(context: Context, scope: CheckScope, real: string[]): Promise<Diagnostic[]> {
  const { workspace } = context;
  const { changed, only, warn, unproved, withoutProjectCode } = scope;
  const programs = await programsOf(context, real);
  const sources = real.filter((path) => SOURCE.test(path) && workspace.exists(path));
  const unseen = sources.find((path) => !unitOf(programs, path));
  if (unseen) throw new Error(`TypeScript did not read ${unseen}`);
  for (const path of sources) {
    const reason = NO_CHECK.test(workspace.read(path) ?? "")
      ? "says @ts-nocheck"
      : isMinifiedScript(workspace, path) && "is minified";
    if (reason)
      warn?.(say`${pathText(path)} ${reason}, so only its syntax and its importers were checked`, "syntax");
  }

  const findings = await (only ? findingsIn(programs, only) : findingsAfter(context, programs, changed));
  const errors = findings.map(({ diagnostic }) => diagnostic);
  // An edit within sources leaves every config as it was, and an old error there would cost a second load.
  const keepsConfigs =
    unproved &&
    changed.every((path) => SOURCE.test(path) && workspace.exists(path) && workspace.original.exists(path));
  for (const config of keepsConfigs ? [] : programs.configs)
    for (const error of config.parsed.errors.filter(isRelevant)) {
      const gap = lacksBase(error) ? gapInPackages(programs, config.path) : undefined;
      errors.push({ ...converted(workspace, error, config.path), gap });
    }
  const concerned = unproved
    ? await componentsConcerned(context, programs, real)
    : (only ?? []).filter((path) => COMPONENT.test(path));
  // Where components change too, their own toolchain runs the same checker.
  const isCovered = (path: string): boolean =>
    workspace.changed.some((each) => dirname(each) === dirname(path) && extname(each) === extname(path));
  const checkable = concerned.filter((path) => canCheck(workspace, path) && !isCovered(path));
  if (checkable.length && !withoutProjectCode)
    errors.push(...(await frameworkErrors(workspace, checkable)).filter(({ path }) => !SOURCE.test(path)));
  const reported = new Set(errors.map(placeOf));
  const others = [
    ...(await missingMembers(context, programs)),
    ...(await runtimeImportErrors(programs, real)),
    ...(await typeImportErrors(programs, sources)),
    ...(await componentErrors(workspace, changed)),
  ];
  errors.push(...others.filter((error) => !reported.has(placeOf(error))));

  if (unproved) {
    const doubts = new Doubts(context, programs);
    await markDoubtful(context, programs, doubts, findings);
    const unread = concerned.find((path) => !canCheck(workspace, path));
    const gap = (await doubts.aboutChange(real)) ?? (unread && gapInComponent(unread));
    if (gap) unproved(gap);
  }
  return errors;
}

export const checker: Checker = {
  level: "types",
  async check(context, scope) {
    const { changed, only } = scope;
    if (![...changed, ...(await context.workspace.files())].some((path) => SOURCE.test(path))) return [];
    const linked = await linkedPathsOf(context);
    const errors = await check(
      { ...context, workspace: linked.mirror(context.workspace) },
      { ...scope, changed: linked.expand(changed), only: only && linked.expand(only) },
      changed,
    );
    // Several programs may report one error, and a configured one, which comes first, decides.
    const distinct = new Map<string, Diagnostic>();
    for (const found of errors) {
      const error = { ...found, path: linked.realPath(found.path) };
      const key = `${error.code} ${placeOf(error)}\0${error.message}`;
      if (!distinct.has(key)) distinct.set(key, error);
    }
    return [...distinct.values()];
  },
};
