// Runs the .NET SDK offline, and reads its errors.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Gap, Inconclusive, MissingTool } from "../../base/errors";
import { run } from "../../base/processes";
import { relativeWithin } from "../../base/project";
import type { Diagnostic } from "../../checking/checker";
import { programOf } from "../../checking/run-compiler";
import { DOTNET } from "./tools";

const ENV = {
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_CLI_UI_LANGUAGE: "en",
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
  DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
  DOTNET_NOLOGO: "1",
  MSBUILDTERMINALLOGGER: "off",
};
const BUILD = [
  "-v:quiet",
  "-clp:NoSummary",
  "-nodeReuse:false",
  "-p:UseSharedCompilation=false",
  "-p:NuGetAudit=false",
];
const ERROR =
  /^(?<path>\S.*?)(?:\((?<line>\d+),(?<column>\d+)[\d,]*\))? ?: error (?<code>\w*) ?: (?<message>.*?)(?: \[(?<project>[^\]]*?proj)(?:::[^\]]*)?\])?$/gm;
/** A package, a targeting pack, a workload or an SDK that this machine lacks. */
const NOT_INSTALLED = /^(NU1(10[0-3]|301)|NETSDK1(045|1\d\d)|MSB(3644|4236|4019))$/;
/** The compiler goes on to check all other code after these, which it finds only in bodies. */
const IN_BODY = /^CS(0019|0029|0103|0117|0161|0165|0266|1061|150[13]|7036|86\d\d)$/;
/** Without the standard library, this is the first error in code that parses. */
const NO_STANDARD_TYPE = "CS0518";

export interface Built {
  errors: (Diagnostic & { project?: string })[];
  output: string;
}

function errorsIn(output: string, copy: string, target: string): Built["errors"] {
  const inside = (path: string | undefined): string | undefined =>
    path && /[./]/.test(path) ? relativeWithin(copy, resolve(copy, path)) : undefined;
  return Array.from(output.matchAll(ERROR), ({ groups = {} }) => {
    const { code = "", line = 1, column = 1 } = groups;
    const [path, project] = [inside(groups.path), inside(groups.project)];
    const message = (groups.message ?? "").replaceAll(`${copy}/`, "");
    const gap: Gap | undefined = NOT_INSTALLED.test(code)
      ? { cause: `${code} ${message.slice(0, 200)}`, remedy: "run dotnet restore" }
      : undefined;
    const place = path
      ? { path, line: Number(line), column: Number(column) }
      : { path: project ?? target, line: 1, column: 1 };
    return {
      ...place,
      code,
      message,
      project,
      gap,
      origin: path && groups.line ? undefined : message,
      hidesErrors: !IN_BODY.test(code),
    };
  });
}

/** Builds a project or a solution of `copy`. Packages come only from NuGet's own folder, since the one source is empty. */
export async function build(copy: string, target: string): Promise<Built> {
  const source = join(copy, "..", "no-packages");
  mkdirSync(source, { recursive: true });
  const dotnet = await programOf(DOTNET, copy);
  const { code, stdout, stderr } = await run(dotnet, ["build", `./${target}`, "--source", source, ...BUILD], {
    cwd: copy,
    env: ENV,
  });
  const errors = errorsIn(stdout, copy, target);
  if (code === 0 || errors.length) return { errors, output: stdout };
  throw new Inconclusive({
    cause: `dotnet failed on ${target}: ${(stderr + stdout).replace(/\s+/g, " ").slice(0, 200)}`,
    remedy: "correct that and run the command again",
  });
}

/** For a file of no project. */
export async function syntaxErrors(copy: string, path: string): Promise<Diagnostic[]> {
  const dotnet = await programOf(DOTNET, copy);
  const sdks = (await run(dotnet, ["--list-sdks"], { cwd: copy, env: ENV })).stdout;
  const [, version, folder] = /(\S+) \[(.*)\]\s*$/.exec(sdks) ?? [];
  if (!version) throw new MissingTool("the .NET SDK", DOTNET.howToInstall);
  const csc = [
    `${folder}/${version}/Roslyn/bincore/csc.dll`,
    "-nologo",
    "-noconfig",
    "-nostdlib",
    "-langversion:preview",
    "-out:../out.dll",
  ];
  const { stdout } = await run(dotnet, [...csc, `./${path}`], { cwd: copy, env: ENV });
  const errors = errorsIn(stdout, copy, path);
  return stdout.includes(NO_STANDARD_TYPE) ? [] : errors.filter(({ origin }) => !origin);
}
