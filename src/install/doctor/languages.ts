// Whether each grammar loads, and what the gate can show in each language on this machine.
import { messageOf } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { remembered } from "../../base/maps";
import { findTools, workingTool } from "../../base/processes";
import { projectRoot } from "../../base/project";
import { gitEntries } from "../../base/project-files";
import { Session } from "../../base/session";
import type { Program, Toolchain } from "../../checking/checker";
import { hasNothingToCompile } from "../../gate/text-files";
import { fileTypeOf, fileTypes, toolchainOf } from "../../languages/registry";
import { withParser } from "../../syntax/parser";
import { type Finding, rebuild } from "./finding";

const NO_GATE = "no gate without --check";

export async function grammarFinding(): Promise<Finding> {
  const broken: string[] = [];
  for (const { name, outline } of fileTypes) {
    const { grammar } = await outline();
    if (!grammar) continue;
    await withParser(grammar, (parse) => parse("")).catch((error) =>
      broken.push(`${name} (${messageOf(error)})`),
    );
  }
  return broken.length
    ? {
        name: "grammars",
        status: "problem",
        detail: `cannot load ${broken.join(", ")}`,
        ...rebuild(packageRoot),
      }
    : { name: "grammars", status: "ok", detail: fileTypes.map(({ name }) => name).join(", ") };
}

async function lacking(programs: Program[], cwd: string): Promise<Program[]> {
  const session = new Session();
  const works = async ({ name, find, versionArguments }: Program): Promise<unknown> => {
    const path = find ? await find(cwd, session).catch(() => undefined) : findTools(name)[0];
    return path && workingTool(path, { cwd }, versionArguments);
  };
  const found = await Promise.all(programs.map(works)).finally(() => session.close());
  return programs.filter((_, index) => !found[index]);
}

async function gateFinding({ name, checker, programs }: Toolchain, cwd: string): Promise<Finding> {
  const missing = await lacking((await programs?.()) ?? [], cwd);
  const gate = missing.some(({ neededFor }) => neededFor === "the gate")
    ? NO_GATE
    : `gate level ${(await checker()).level}`;
  if (!missing.length) return { name, status: "ok", detail: gate };
  const detail = [
    gate,
    ...missing.map((program) => `${program.name} is missing, for ${program.neededFor}`),
  ].join("; ");
  return { name, status: "note", detail, fix: missing.map(({ howToInstall }) => howToInstall).join("; ") };
}

export async function gateFindings(cwd: string): Promise<Finding[]> {
  const examined = new Map<Toolchain, Promise<Finding>>();
  return Promise.all(
    fileTypes.map(async ({ name, extensions }): Promise<Finding> => {
      const sample = `a.${extensions[0]}`;
      const toolchain = toolchainOf(sample);
      if (!toolchain)
        return { name, status: "ok", detail: hasNothingToCompile(sample) ? "gate level text" : NO_GATE };
      return { ...(await remembered(examined, toolchain, () => gateFinding(toolchain, cwd))), name };
    }),
  );
}

/** None outside a repository, or in one that has no files yet. */
export async function unusedLanguages(cwd: string): Promise<string[]> {
  const paths = (await gitEntries(projectRoot(cwd))) ?? [];
  const used = new Set(paths.flatMap((path) => fileTypeOf(path)?.name ?? []));
  return used.size ? fileTypes.map(({ name }) => name).filter((name) => !used.has(name)) : [];
}
