// The compiler says which imports are unused or missing, and whether a candidate fits.

import { dirname } from "node:path";
import type { Context } from "../../../base/context";
import { editsBetween, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { pathText, say, type Wording } from "../../../base/message";
import type { Diagnostic } from "../../../checking/checker";
import { compile } from "../check/compile";
import { type Build, buildsOf } from "../project/builds";
import { Go } from "../project/command";
import { type GoFile, Layout } from "../project/layout";
import { type Import, rewriteImports } from "./import-block";
import { registering } from "./registering";

/** The packages that the file could import, by their names. */
async function importable(
  go: Go,
  layout: Layout,
  { module, configuration }: Build,
  file: GoFile,
): Promise<Import[]> {
  const patterns = ["std", ...module.requires.map((path) => `${path}/...`)];
  const list = async (wanted: string[]): Promise<string> =>
    (await go.list(layout, module, configuration, ["-find", "-f={{.Name}} {{.ImportPath}}", "--", ...wanted]))
      .stdout;
  const listed = ((await list(patterns)) || (await list(["std"])))
    .split("\n")
    .map((line) => line.split(" ") as [string, string])
    .filter(([name, path]) => name && !/(^|\/)(internal|vendor)(\/|$)/.test(path))
    .map(([name, path]) => ({ name, path }));
  const own = layout.folders.flatMap((folder) => {
    const path = layout.modules.importPath(folder, file.folder);
    const member = layout.filesIn(folder).find((each) => !each.isTest && each.packageName !== "main");
    return path && member ? { name: member.packageName, path } : [];
  });
  return [...listed, ...own];
}

/** The names that are undefined and stand before a dot. */
function missingNames(errors: Diagnostic[], lines: Lines): Map<string, number> {
  const names = new Map<string, number>();
  for (const { message, line, column } of errors) {
    const name = /^undefined: ([\p{L}\p{N}_]+)$/u.exec(message)?.[1];
    if (name && !names.has(name) && lines.text.startsWith(`${name}.`, lines.offsetOf(line, column)))
      names.set(name, line);
  }
  return names;
}

export async function fixImports(
  context: Context,
  path: string,
): Promise<{ edits: TextEdit[]; warnings: Wording[] }> {
  const { workspace, session } = context;
  const layout = await Layout.of(workspace);
  const go = await Go.for(session, layout.modules.holding(dirname(path)));
  const file = layout.file(path);
  const [build] = buildsOf(layout, go.targets, file ? [file] : []);
  if (!file || !build)
    throw new Refusal(say`no build compiles ${pathText(path)}, so its imports cannot be resolved`);
  const lines = new Lines(workspace.text(path));
  const { errors: allErrors } = await compile(go, layout, build);
  const blocking = allErrors.find((error) => error.hidesErrors);
  if (blocking)
    throw new Refusal(say`${pathText(blocking.path)}:${blocking.line}: ${blocking.message}; fix that first`);

  const errors = allErrors.filter((error) => error.path === path);
  const unused = errors
    .filter(({ message }) => /imported (as \S+ )?and not used/.test(message))
    .map(({ line, column }) => lines.offsetOf(line, column));
  const isOwn = (importPath: string): boolean =>
    layout.modules.resolve(importPath, file.folder) !== undefined;
  const mustLoad = await registering(workspace, path);
  const editsAdding = async (added: Import[]): Promise<TextEdit[]> =>
    editsBetween(lines.text, await rewriteImports(lines.text, { unused, added, isOwn, mustLoad }));
  const known = new Set(allErrors.map((error) => error.message));
  const fits = async (candidate: Import): Promise<boolean> => {
    const tried = workspace.with({ files: new Map([[path, { edits: await editsAdding([candidate]) }]]) });
    return (await compile(go, await Layout.of(tried), build)).errors.every((error) =>
      known.has(error.message),
    );
  };

  const missing = missingNames(errors, lines);
  const packages = missing.size ? await importable(go, layout, build, file) : [];
  const nearby = layout.filesIn(file.folder).flatMap((each) => each.imports);
  const added: Import[] = [];
  const warnings: Wording[] = [];
  for (const [name, line] of missing) {
    const aliased = nearby.filter((each) => each.name === name);
    const named = packages.filter((each) => each.name === name).map((each) => ({ path: each.path }));
    const fitting: Import[] = [];
    for (const candidate of new Map([...aliased, ...named].map((each) => [each.path, each])).values())
      if (await fits(candidate)) fitting.push(candidate);
    // What the package's other files import settles a tie.
    const familiar = fitting.filter((candidate) => nearby.some((each) => each.path === candidate.path));
    const choices = familiar.length ? familiar : fitting;
    const paths = choices.map((choice) => choice.path).join(" or ");
    if (choices.length === 1) added.push(...choices);
    else
      warnings.push(
        say`${pathText(path)}:${line}: ${name} was not imported: ${paths ? `it could be ${paths}` : "no package fits its uses"}`,
      );
  }
  return { edits: await editsAdding(added), warnings };
}
