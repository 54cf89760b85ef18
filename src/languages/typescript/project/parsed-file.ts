// A file's syntax tree, from the program that checks it.

import type * as ts from "typescript/ast";
import type { Project } from "typescript/async";
import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { pathText, say } from "../../../base/message";
import { isUnder } from "../../../base/project";
import { type Programs, programsOf, type Unit, unitOf } from "./programs";

/** A config from beside the file may read it through a reference, and then reports nothing in it. */
function checkingUnit(programs: Programs, path: string): Unit | undefined {
  const above = programs.units.filter(({ config }) => !config || isUnder(config.folder, path));
  return unitOf({ ...programs, units: above }, path) ?? unitOf(programs, path);
}

/** It refuses a file with a syntax error. */
export async function parsedFile(
  context: Context,
  path: string,
): Promise<{
  programs: Programs;
  project: Project;
  file: ts.SourceFile;
  lines: Lines;
}> {
  const programs = await programsOf(context, [path]);
  const project = checkingUnit(programs, path)?.project as Project;
  const { program } = project;
  const absolute = context.workspace.absolute(path);
  const file = (await program.getSourceFile(absolute)) as ts.SourceFile;
  const lines = new Lines(file.text);
  const [broken] = await program.getSyntacticDiagnostics(absolute);
  if (broken)
    throw new Refusal(
      say`${pathText(path)}:${lines.lineAt(broken.pos)} does not parse (${broken.text}); fix that first`,
    );
  return { programs, project, file, lines };
}
