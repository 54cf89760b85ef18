// Exact references and renames in a language that has none built in, from a server that the user names.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { parse } from "yaml";
import type { Context } from "../base/context";
import { Failure, Inconclusive, messageOf } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { configFolder } from "../base/folders";
import { keyOf, linesOf, type Place } from "../base/places";
import { requireTool } from "../base/processes";
import type { Renamer } from "../refactor/renaming";
import type { UnsureUse } from "../refactor/unsure";
import type { Resolver } from "../semantics/resolver";
import type { OutlineRules } from "../syntax/outline-rules";
import { withParsedFile } from "../syntax/read-symbols";
import { copyTree } from "../syntax/tree";
import { LanguageServer } from "./client";
import { defaultRenamer, defaultResolver, locate, type ServerFor } from "./defaults";
import { pulledErrors, requireAlertness, type ServerError } from "./diagnostics";

export interface ServedLanguage {
  name: string;
  outline(): Promise<OutlineRules>;
  has(path: string): boolean;
}

export interface Served {
  resolver: Resolver;
  renamer: Renamer;
  /** The errors in every file of the language. */
  errors(context: Context): Promise<ServerError[]>;
}

const MAX_CHECKED_FILES = 2000;
const FILE = "servers.yml";
const SCHEMA = v.record(v.string(), v.tupleWithRest([v.string()], v.string()));

function commandFor({ name }: ServedLanguage): [string, ...string[]] | undefined {
  const path = join(configFolder(), FILE);
  if (!existsSync(path)) return undefined;
  try {
    return v.parse(SCHEMA, parse(decode(readUserFile(path)), { logLevel: "error" }) ?? {})[name];
  } catch (error) {
    const cause = v.isValiError(error)
      ? "each language needs a list: the program, then its arguments"
      : messageOf(error).replace(/:?\n.*/s, "");
    throw new Failure(`${path}: ${cause}; correct the file`);
  }
}

/** The protocol has no word for "ready", so this waits for all work that the server has announced. */
class UserServer {
  private readonly working = new Map<unknown, { done: Promise<void>; finish(): void }>();
  private server!: LanguageServer;

  static async start(
    [name, ...args]: [string, ...string[]],
    language: ServedLanguage,
    root: string,
  ): Promise<UserServer> {
    const own = new UserServer();
    own.server = await LanguageServer.start({
      name,
      command: requireTool(name, `install it, or correct ${join(configFolder(), FILE)}`),
      args,
      cwd: root,
      root,
      languageId: () => (language.name === "bash" ? "shellscript" : language.name),
      capabilities: { window: { workDoneProgress: true }, textDocument: { diagnostic: {} } },
      onNotification: (method, params) => method === "$/progress" && own.note(params as Progress),
    });
    return own;
  }

  async showing({ workspace }: Context, paths: string[]): Promise<LanguageServer> {
    const { server } = this;
    server.show(workspace, paths);
    await server
      .request("textDocument/documentSymbol", { textDocument: { uri: server.uriOf(paths[0] as string) } })
      .catch(() => {});
    for (const { done } of this.working.values()) await server.wait(done);
    return server;
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private note({ token, value }: Progress): void {
    if (value.kind === "end") this.working.get(token)?.finish();
    if (value.kind !== "begin") return;
    let finish = (): void => {};
    const done = new Promise<void>((resolve) => {
      finish = resolve;
    });
    this.working.set(token, { done, finish });
  }
}

interface Progress {
  token: unknown;
  value: { kind: string };
}

async function filesSpelling(
  { workspace }: Context,
  language: ServedLanguage,
  name: string,
): Promise<string[]> {
  return (await workspace.filesContaining(name)).filter(language.has);
}

/** The names in code that the rename leaves, and that the server cannot place either. */
async function unresolved(
  context: Context,
  serverFor: ServerFor,
  language: ServedLanguage,
  name: string,
  renamed: Place[],
): Promise<UnsureUse[]> {
  const { workspace } = context;
  const [rules, known] = [await language.outline(), new Set(renamed.map(keyOf))];
  const unsure: UnsureUse[] = [];
  for (const path of await filesSpelling(context, language, name)) {
    const lines = linesOf(workspace, path);
    const { names } = await withParsedFile(lines, rules, ({ nodes }) => copyTree(path, lines, rules, nodes));
    for (const { start: offset } of names.get(name) ?? []) {
      if (known.has(keyOf({ path, offset }))) continue;
      const found = await locate(await serverFor(context, path), workspace, "definition", { path, offset });
      if (!found.length)
        unsure.push({ path, offset, reason: "a name that the language server cannot place" });
    }
  }
  return unsure;
}

/** Undefined if the user has named no server for the language. */
export function userServerFor(language: ServedLanguage): Served | undefined {
  const command = commandFor(language);
  if (!command) return undefined;
  /** A server may know only the files that it is shown, so it is shown all that spell the name. */
  const serverWith =
    (shown?: (asked: Context) => Promise<string[]>): ServerFor =>
    async (asked, at) => {
      const { session, workspace } = asked;
      const server = await session.resource(`server ${language.name} ${workspace.root}`, () =>
        UserServer.start(command, language, workspace.root),
      );
      const changed = workspace.changed.filter(language.has);
      return server.showing(asked, [at, ...changed, ...((await shown?.(asked)) ?? [])]);
    };
  const serverFor = (name: string): ServerFor => serverWith((asked) => filesSpelling(asked, language, name));
  return {
    async errors(asked) {
      const paths = (await asked.workspace.files()).filter(language.has);
      if (paths.length > MAX_CHECKED_FILES)
        throw new Inconclusive({
          cause: `the ${language.name} server would have to check ${paths.length} files`,
          remedy: `split the project below ${MAX_CHECKED_FILES}`,
        });
      const [first] = paths;
      if (!first) return [];
      const server = await serverWith(async () => paths)(asked, first);
      await requireAlertness(server, asked.workspace, first);
      return pulledErrors(server, asked.workspace, paths);
    },
    resolver: {
      declarationsOf: defaultResolver(serverWith()).declarationsOf,
      usesOf: (asked, place, name) => defaultResolver(serverFor(name)).usesOf(asked, place, name),
      implementationsOf: (asked, place, name) =>
        defaultResolver(serverFor(name)).implementationsOf(asked, place, name),
    },
    renamer: {
      references: (asked, place, name) => defaultRenamer(serverFor(name)).references(asked, place, name),
      async rename(asked, place, from, to, also) {
        const renamed = await defaultRenamer(serverFor(from)).rename(asked, place, from, to, also);
        const places = [...renamed.edits].flatMap(([each, edits]) =>
          edits.map(({ start }) => ({ path: each, offset: start })),
        );
        return { ...renamed, unsure: await unresolved(asked, serverWith(), language, from, places) };
      },
    },
  };
}
