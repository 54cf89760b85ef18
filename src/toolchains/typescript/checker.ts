// Asks for each kind of diagnostic by itself, because `tsc` skips all type errors after one syntax error.
import { type Diagnostic as CompilerError, DiagnosticCategory } from "typescript/async";
import { relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import type { Checker, Diagnostic } from "../toolchain";
import { filesThatSee } from "./affected";
import { type Certainty, Judge } from "./certainty";
import { compilerOf } from "./compiler";
import { componentErrors } from "./components";
import { CONFIG, isUnder, MANIFEST, SOURCE } from "./file-names";
import { missingMembers } from "./missing-members";
import { type Programs, programsOf, type Unit, unitOf } from "./programs";
import { reachOf } from "./visible-change";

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
  return { path: path || fallback, line: line + 1, column: character + 1, code: `TS${error.code}`, message };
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

async function errorsOf(
  programs: Programs,
  unit: Unit,
  only: Set<string> | undefined,
): Promise<Diagnostic[]> {
  const { workspace, packages } = programs;
  const { program } = unit.project;
  const { config } = unit;
  const files = [...unit.owns]
    .filter((path) => only?.has(path) ?? true)
    .map((path) => workspace.absolute(path));
  const { declaration, composite } = program.getCompilerOptions();
  const syntax = files.length ? await program.getSyntacticDiagnostics(files) : [];
  const others = [
    ...(files.length ? await program.getSemanticDiagnostics(files) : []),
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
    const wanted = only && new Set(only);
    const affected = programs.units.filter(
      ({ reads }) => isGlobal || changed.some((path) => reads.has(path)),
    );
    const api = await compilerOf(context);
    const mayNarrow =
      !only &&
      !isGlobal &&
      changed.length <= MAX_NARROWED &&
      changed.every((path) => workspace.original.exists(path));
    const reaches =
      mayNarrow &&
      new Map(
        await Promise.all(changed.map(async (path) => [path, await reachOf(api, workspace, path)] as const)),
      );
    const errorsIn = async (unit: Unit): Promise<Diagnostic[]> =>
      errorsOf(programs, unit, reaches ? await filesThatSee(workspace, unit, reaches) : wanted);
    const errors = (await Promise.all(affected.map(errorsIn))).flat();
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
      const key = JSON.stringify([error.path, error.line, error.column, error.code, error.message]);
      if (!distinct.has(key)) distinct.set(key, error);
    }
    return [...distinct.values()];
  },
};
