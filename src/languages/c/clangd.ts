// Starts clangd on the commands that the gate would run, and waits for its index, which is kept in the cache.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../../base/context";
import { attempt, Inconclusive } from "../../base/errors";
import { fingerprint } from "../../base/fingerprint";
import { keptFolder } from "../../base/kept-folder";
import { inParallel } from "../../base/parallel";
import { requireTool } from "../../base/processes";
import { LanguageServer } from "../../lsp/client";
import type { ServerFor } from "../../lsp/defaults";
import { fragmentsIn, namesAnotherPlatform, type Project, projectOf } from "./project";
import { NAME } from "./project/database";
import { howToRecord, type Job, jobsIn } from "./project/settings";
import { inNewestStandard } from "./project/standard";
import { C_SOURCES, CLANGD, HEADER } from "./tools";

/** At a second or two each, more would outlast the time limit. */
const MAX_UNITS = 2000;
const ARGUMENTS = [
  // A project's .clangd could add flags that load a plugin.
  ...["--enable-config=false", "--background-index", "--use-dirty-headers", "--pch-storage=memory"],
  ...["--limit-references=0", "--limit-results=0", "--log=error"],
];

/** The translation units that a build here compiles. */
export function builtUnits({ database, sources, ownFiles, workspace }: Project): string[] {
  const guessed = sources.filter(
    (path) => C_SOURCES.test(path) && !HEADER.test(path) && ownFiles.has(path) && !namesAnotherPlatform(path),
  );
  return [...(database?.keys() ?? guessed)].filter((unit) => workspace.original.exists(unit));
}

async function startClangd(project: Project): Promise<LanguageServer> {
  const { root } = project.workspace;
  const command = requireTool(CLANGD.name, CLANGD.howToInstall);
  if (!project.database && project.buildFiles.length)
    throw new Inconclusive({ cause: `clangd needs the build's ${NAME}`, remedy: howToRecord(project) });
  const units = builtUnits(project);
  if (units.length > MAX_UNITS)
    throw new Inconclusive({
      cause: `clangd would have to index ${units.length} files`,
      remedy: `give it a ${NAME} with at most ${MAX_UNITS}`,
    });
  const jobs = await inNewestStandard(await inParallel(units, jobsIn(project)));
  // clangd reads an open file by itself, and takes that over what it has indexed.
  const fragments = [...fragmentsIn(project, units)].map(([path, { unit, before }]): Job => {
    const job = jobs[units.indexOf(unit)] as Job;
    const includes = before.flatMap((name) => ["-include", name]);
    return { ...job, unit: path, flags: [...job.flags, `-iquote${dirname(unit)}`, ...includes] };
  });
  const commands = JSON.stringify(
    [...jobs, ...fragments].map(({ unit, program, flags }) => ({
      directory: root,
      file: join(root, unit),
      arguments: [program, ...flags, "-w", join(root, unit)],
    })),
  );
  // clangd notices a changed file, but not a changed flag.
  const flags = fingerprint(JSON.stringify([...new Set(jobs.map((job) => job.flags.join(" ")))].sort()));
  const home = await keptFolder("clangd", fingerprint(root) + flags);
  if (attempt(() => readFileSync(join(home, NAME), "utf8")) !== commands)
    writeFileSync(join(home, NAME), commands);

  let finish: () => void;
  const indexed = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const server = await LanguageServer.start({
    name: CLANGD.name,
    command,
    args: [...ARGUMENTS, `--compile-commands-dir=${home}`],
    cwd: root,
    root,
    env: { XDG_CACHE_HOME: home },
    languageId: () => "cpp",
    capabilities: { window: { workDoneProgress: true } },
    onNotification(method, params) {
      if (method === "$/progress" && (params as { value: { kind: string } }).value.kind === "end") finish();
    },
  });
  // It reads the commands when it is first shown a file.
  server.show(project.workspace.original, units.slice(0, 1));
  if (units.length) await server.wait(indexed);
  return server;
}

/** With `configures`, CMake or Meson is run if the project has no compile database. */
export function clangdFor(configures: boolean): ServerFor {
  return async ({ workspace, session }: Context, path) => {
    const server = await session
      .resource(`clangd ${configures} ${workspace.root}`, async () => {
        const started = await startClangd(await projectOf(workspace, configures ? [] : undefined));
        // Its index takes in no edits while it runs, so it ends with its command.
        return { server: started, close: () => started.close() };
      })
      .then((resource) => resource.server);
    const changed = workspace.changed.filter((each) => C_SOURCES.test(each));
    const stale = [...new Set([...server.documents.keys(), ...changed])].filter(
      (each) => server.documents.get(each) !== (workspace.read(each) ?? ""),
    );
    server.show(workspace, [...changed, path]);
    // An answer about a file comes after that file is indexed.
    await Promise.all(
      stale.map((each) =>
        server.request("textDocument/documentSymbol", { textDocument: { uri: server.uriOf(each) } }),
      ),
    );
    return server;
  };
}
