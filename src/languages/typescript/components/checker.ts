// Checks Vue and Svelte files with the project's own checker, on a mirror of the project.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { attempt, Inconclusive } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import { inParallel } from "../../../base/parallel";
import { run } from "../../../base/processes";
import { foldersAbove, projectRoot, relativeWithin } from "../../../base/project";
import { withScratchFolder } from "../../../base/scratch";
import type { Workspace } from "../../../base/workspace";
import type { Checker, Diagnostic, Program } from "../../../checking/checker";
import { codeFrom, identityOf } from "../../../checking/error-code";
import { mirror } from "../../../checking/mirror";
import { COMPONENT, CONFIG, MANIFEST, SOURCE } from "../file-names";

interface Framework {
  /** The npm package, and its command. */
  checker: string;
  /** It runs in the config's folder. It must write nothing but into `scratch`. */
  args(config: string, scratch: string): string[];
  errors: RegExp;
  decode?(text: string): string;
}

const FRAMEWORKS: Record<string, Framework> = {
  ".vue": {
    checker: "vue-tsc",
    args: (config, scratch) => [
      "--project",
      config,
      "--noEmit",
      "--pretty",
      "false",
      "--incremental",
      "--tsBuildInfoFile",
      join(scratch, `${config}.info`),
    ],
    errors: /^(?:(?<path>\S.*?)\((?<line>\d+),(?<column>\d+)\): )?error (?<code>TS\d+): (?<message>.+)/gm,
  },
  ".svelte": {
    checker: "svelte-check",
    args: (config) => ["--tsconfig", config, "--output", "machine", "--threshold", "error"],
    errors: /^\d+ ERROR "(?<path>(?:[^"\\]|\\.)*)" (?<line>\d+):(?<column>\d+) "(?<message>.*)"$/gm,
    decode: (text) => JSON.parse(`"${text}"`),
  },
};
/** Caches that a checker could write to. */
const WRITTEN = /^\.(cache|tmp|vite.*|vue-global-types)$/;
/** A config error stops the compiler, and so does a syntax error. */
const STOPS = /^TS(1\d{3}|5\d{3}|6053|6305|18003)$/;
const UNRESOLVED = /^Cannot find module '[^.]/;

function installed(workspace: Workspace, path: string, { checker }: Framework): string | undefined {
  return foldersAbove(path)
    .map((folder) => workspace.absolute(join(folder, "node_modules/.bin", checker)))
    .find(existsSync);
}

export function programFor(name: "vue" | "svelte"): Program {
  const { checker } = FRAMEWORKS[`.${name}`] as Framework;
  return {
    name: checker,
    neededFor: "the gate",
    howToInstall: `install ${checker} in the project`,
    find: async (cwd) => join(projectRoot(cwd), "node_modules/.bin", checker),
  };
}

/** The nearest config, or for one that has no files of its own, those that it refers to. */
function configsFor(workspace: Workspace, path: string): string[] {
  const nearest = foldersAbove(path)
    .flatMap((folder) => ["tsconfig.json", "jsconfig.json"].map((name) => posix.join(folder, name)))
    .find((each) => workspace.exists(each));
  if (!nearest) return [];
  const { files, include, references = [] } = parseJsonc(workspace.read(nearest) ?? "") ?? {};
  if (files?.length !== 0 || include) return [nearest];
  return references.map(({ path: to }: { path: string }) =>
    posix.join(posix.dirname(nearest), to.endsWith(".json") ? to : `${to}/tsconfig.json`),
  );
}

/** A config that names no files also sweeps up those of the configs below it, which need their own options. */
function sweepsUp(workspace: Workspace, config: string, path: string): boolean {
  const { files, include } = parseJsonc(workspace.read(config) ?? "") ?? {};
  const isBelow = (own: string): boolean =>
    posix.dirname(own) !== posix.dirname(config) && foldersAbove(own).includes(posix.dirname(config));
  return !files && !include && configsFor(workspace, path).some(isBelow);
}

export function canCheck(workspace: Workspace, path: string): boolean {
  const framework = FRAMEWORKS[posix.extname(path)];
  return Boolean(framework && installed(workspace, path, framework) && configsFor(workspace, path).length);
}

/** Sources are copied, since Node and TypeScript would follow a link back to the unchanged project. */
async function mirrorInto(workspace: Workspace, copy: string): Promise<void> {
  const own = (await workspace.files()).filter((path) =>
    [SOURCE, COMPONENT, CONFIG, MANIFEST].some((kind) => kind.test(path)),
  );
  const modules = own
    .filter((path) => MANIFEST.test(path))
    .map((path) => posix.join(path, "../node_modules"));
  const namesIn = (folder: string): string[] => attempt(() => readdirSync(workspace.absolute(folder))) ?? [];
  // In a real folder, a link to one of the project's own packages leads into the copy.
  const packages = modules.flatMap((folder) =>
    namesIn(folder).map((name) => `${folder}/${name}${name.startsWith("@") ? "/*" : ""}`),
  );
  mirror(
    workspace,
    packages,
    copy,
    new Map(own.map((path) => [path, attempt(() => workspace.read(path)) ?? ""])),
  );
  for (const path of packages)
    if (WRITTEN.test(posix.basename(path))) rmSync(join(copy, path), { force: true });
}

async function errorsUnder(
  workspace: Workspace,
  config: string,
  component: string,
  scratch: string,
): Promise<Diagnostic[]> {
  const framework = FRAMEWORKS[posix.extname(component)] as Framework;
  const { checker, args, errors, decode = String } = framework;
  const copy = join(scratch, "copy");
  const cwd = join(copy, posix.dirname(config));
  const program = installed(workspace, component, framework) as string;
  const { code, stdout, stderr } = await run(program, args(posix.basename(config), scratch), {
    cwd,
    env: { NO_COLOR: "1" },
  });
  const found = Array.from(stdout.matchAll(errors), ({ groups = {} }): Diagnostic => {
    const message = decode(groups.message ?? "")
      .replaceAll(`${copy}/`, "")
      .replace(/\n.*/s, "");
    const path = groups.path && relativeWithin(copy, resolve(cwd, decode(groups.path)));
    const place = path
      ? { path, line: Number(groups.line), column: Number(groups.column) }
      : { path: config, line: 1, column: 1, origin: message };
    const gap =
      UNRESOLVED.test(message) && !/'[@~$#]\w*\//.test(message)
        ? { cause: message, remedy: "install the project's packages" }
        : undefined;
    return {
      ...place,
      code: groups.code ?? codeFrom("error", message),
      message,
      gap,
      hidesErrors: STOPS.test(groups.code ?? ""),
    };
  });
  if (code === 0 || found.length)
    return found.filter(({ path, hidesErrors }) => hidesErrors || !sweepsUp(workspace, config, path));
  throw new Inconclusive({
    cause: `${checker} failed: ${(stderr || stdout).replaceAll(`${copy}/`, "").replace(/\s+/g, " ").slice(0, 200)}`,
    remedy: "correct that and run the command again",
  });
}

/** All errors of the programs that hold these components, each of which `canCheck`. */
export function frameworkErrors(workspace: Workspace, components: string[]): Promise<Diagnostic[]> {
  const runs = new Map(
    components.flatMap((path) =>
      configsFor(workspace, path).map((config) => [
        `${posix.extname(path)} ${config}`,
        [config, path] as const,
      ]),
    ),
  );
  return withScratchFolder("gate", async (scratch) => {
    await mirrorInto(workspace, join(scratch, "copy"));
    const found = await inParallel([...runs.values()], ([config, path]) =>
      errorsUnder(workspace, config, path, scratch),
    );
    return [...new Map(found.flat().map((error) => [identityOf(error), error])).values()];
  });
}

export const checker: Checker = {
  level: "types",
  async check({ workspace }, { changed }) {
    const path = changed.find((each) => !canCheck(workspace, each));
    if (!path) return frameworkErrors(workspace, changed);
    const name = FRAMEWORKS[posix.extname(path)]?.checker;
    throw new Inconclusive({
      cause: say`${pathText(path)} can only be checked by the project's own ${name}, with a tsconfig.json or jsconfig.json`,
      remedy: `run npm install --save-dev ${name}`,
    });
  },
};
