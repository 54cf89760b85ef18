// Whether each grammar loads, and what the gate can show in each language on this machine.
import { messageOf } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { workingTool } from "../../base/processes";
import { languages } from "../../languages/registry";
import { withParser } from "../../syntax/parser";
import { toolchainOf, toolchains } from "../../toolchains/registry";
import type { Program } from "../../toolchains/toolchain";
import type { Finding } from "./finding";
import { rebuild } from "./hooks";

export async function grammarFinding(): Promise<Finding> {
  const broken: string[] = [];
  for (const { name, load } of languages) {
    const { grammar } = await load();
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
    : { name: "grammars", status: "ok", detail: languages.map(({ name }) => name).join(", ") };
}

async function lacking(programs: Program[], cwd: string): Promise<Program[]> {
  const found = await Promise.all(
    programs.map(({ name, versionArguments }) => workingTool(name, { cwd }, versionArguments)),
  );
  return programs.filter((_, index) => !found[index]);
}

export async function gateFindings(cwd: string): Promise<Finding[]> {
  const findings = await Promise.all(
    toolchains
      .filter(({ name }, index) => toolchains.findIndex((other) => other.name === name) === index)
      .map(async ({ name, checker, programs = [] }): Promise<Finding> => {
        const missing = await lacking(programs, cwd);
        const gate = missing.some(({ neededFor }) => neededFor === "the gate")
          ? "no gate without --check"
          : `gate level ${(await checker()).level}`;
        if (!missing.length) return { name, status: "ok", detail: gate };
        const detail = [
          gate,
          ...missing.map((program) => `${program.name} is missing, for ${program.neededFor}`),
        ].join("; ");
        return {
          name,
          status: "note",
          detail,
          fix: missing.map(({ howToInstall }) => howToInstall).join("; "),
        };
      }),
  );
  const unchecked = languages
    .filter(({ extensions }) => !toolchainOf(`a.${extensions[0]}`))
    .map(({ name }) => name);
  const rest: Finding = {
    name: "other languages",
    status: "ok",
    detail: `no gate without --check${unchecked.length ? ` (${unchecked.join(", ")})` : ""}; prose gets level text`,
  };
  return [...findings, rest];
}
