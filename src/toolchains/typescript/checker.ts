// Asks for each kind of diagnostic by itself, because `tsc` skips all type errors after one syntax error.
import { type Diagnostic as CompilerError, DiagnosticCategory } from "typescript/async";
import { isUnder, relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import type { Checker, Context, Diagnostic } from "../toolchain";
import { filesThatSee } from "./affected";
import { type Certainty, Judge } from "./certainty";
import { checkAhead, semanticErrors } from "./check-ahead";
import { compilerOf } from "./compiler";
import { componentErrors } from "./components";
import { CONFIG, MANIFEST, SOURCE } from "./file-names";
import { missingMembers } from "./missing-members";
import { type Programs, programsOf, type Unit, unitOf } from "./programs";
import { hasSameFiles } from "./same-files";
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

const NO_CHECK = /^\/\/\s*@ts-nocheck\b/m;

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
function asksAboutConfig({ config, owns }: Unit, only: Set<string> | undefined): boolean {
  if (!config || !only) return Boolean(config);
  return only.has(config.path) || [...owns].every((path) => only.has(path) || !isUnder(config.folder, path));
}

function filesOf({ owns }: Unit, only: Set<string> | undefined): string[] {
  return [...owns].filter((path) => only?.has(path) ?? true);
}

async function errorsOf(
  programs: Programs,
  unit: Unit,
  only: Set<string> | undefined,
): Promise<Diagnostic[]> {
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
  const fallback = config?.path ?? ([...unit.owns][0] as string);
  const relevant = others.filter((error) => isRelevant(error) && !namesSibling(error));
  const judge = new Judge(programs, unit, relevant);
  const certainties: Certainty[] = await Promise.all(relevant.map((error) => judge.certaintyOf(error)));
  return [
    ...syntax.map((error) => converted(workspace, error, fallback)),
    ...relevant.flatMap((error, i) => {
      if (certainties[i] === "noError") return [];
      return {
        ...converted(workspace, error, fallback),
        ...(certainties[i] === "uncertain" && { isUncertain: true }),
      };
    }),
  ];
}

/** Whether a change to `path` can break a program that does not read it as a source. */
function reachesEveryProgram(workspace: Workspace, path: string): boolean {
  if (!workspace.exists(path) || CONFIG.test(path) || MANIFEST.test(path)) return true;
  const texts = SOURCE.test(path) ? [] : [workspace.read(path), workspace.original.read(path)];
  return texts.some((text) => text?.includes('"compilerOptions"'));
}

/** For each of `units`, the files to check. Undefined stands for all. */
async function scopesOf(
  context: Context,
  units: Unit[],
  changed: string[],
): Promise<(Set<string> | undefined)[]> {
  const { workspace } = context;
  if (changed.length > MAX_NARROWED) return [];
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

export const checker: Checker = {
  level: "types",
  async check(context, { changed, only, warn }) {
    const { workspace } = context;
    if (![...changed, ...(await workspace.files())].some((path) => SOURCE.test(path))) return [];
    const programs = await programsOf(context, changed);
    const unseen = changed.find(
      (path) => SOURCE.test(path) && workspace.exists(path) && !unitOf(programs, path),
    );
    if (unseen) throw new Error(`TypeScript did not read ${unseen}`);

    for (const path of changed.filter(
      (file) => SOURCE.test(file) && NO_CHECK.test(workspace.read(file) ?? ""),
    ))
      warn?.(`${path} says @ts-nocheck, so only its syntax and its importers were checked`, "syntax");

    const isGlobal = changed.some((path) => reachesEveryProgram(workspace, path));
    const affected = programs.units.filter(
      ({ reads }) => isGlobal || changed.some((path) => reads.has(path)),
    );
    const wanted = only && new Set(only);
    const scopes =
      wanted || isGlobal ? affected.map(() => wanted) : await scopesOf(context, affected, changed);
    const loose = affected.flatMap((unit, i) => (unit.config ? [] : filesOf(unit, scopes[i])));
    if (!only) await checkAhead(context, changed, loose);
    const errors = (await Promise.all(affected.map((unit, i) => errorsOf(programs, unit, scopes[i])))).flat();
    for (const { path, folder, parsed } of programs.configs)
      if (isGlobal || changed.some((file) => isUnder(folder, file)))
        errors.push(...parsed.errors.filter(isRelevant).map((error) => converted(workspace, error, path)));

    const placeOf = ({ path, line, column }: Diagnostic): string => `${line}:${column} ${path}`;
    const reported = new Set(errors.map(placeOf));
    errors.push(
      ...(await missingMembers(context, programs)).filter((error) => !reported.has(placeOf(error))),
    );

    errors.push(...(await componentErrors(workspace, { changed, warn })));

    // Several programs may report one error, and a configured one, which comes first, decides.
    const distinct = new Map<string, Diagnostic>();
    for (const error of errors) {
      const key = `${error.code} ${placeOf(error)}\0${error.message}`;
      if (!distinct.has(key)) distinct.set(key, error);
    }
    return [...distinct.values()];
  },
};
