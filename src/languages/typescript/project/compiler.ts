// TypeScript's API server, shown a workspace through a file-system layer so that nothing is written to disk.
import { dirname, join } from "node:path";
import type { SourceFile } from "typescript/ast";
import { API, type CreateSnapshotParams, type Snapshot } from "typescript/async";
import { createFileSystemLayer } from "typescript/fs";
import type { Context } from "../../../base/context";
import { platformFile } from "../../../base/platform-file";
import type { Resource } from "../../../base/session";
import { LanguageServer } from "../../../lsp/client";
import { borrowedModulesOf } from "./borrowed-modules";

function executable(): string {
  const manifest = platformFile("@typescript/typescript", "package.json");
  return join(dirname(manifest), "lib", "tsc");
}

/** The API's own way to spawn has no time limit, and never answers after a crash. */
async function connect(root: string, isCaseSensitive: boolean): Promise<Resource & { api: API }> {
  const command = executable();
  const server = await LanguageServer.start({
    name: "TypeScript",
    command,
    args: ["--api", "--async", "--cwd", root, `--useCaseSensitiveFileNames=${isCaseSensitive}`],
    cwd: root,
    root,
    languageId: () => "typescript",
  });
  const sizes = { bytesSent: 0, bytesReceived: 0 };
  const api = new API({
    transport: {
      async request(method, payload) {
        const answer = await server.request(method, JSON.parse(payload || "null") ?? {});
        return { value: JSON.stringify(answer), ...sizes };
      },
      async requestBinary(method, payload) {
        const params = JSON.parse(Buffer.from(payload).toString());
        const answer = await server.request<{ data: string } | null>(method, params);
        return { value: new Uint8Array(Buffer.from(answer?.data ?? "", "base64")), ...sizes };
      },
      close: () => server.close(),
    },
  });
  // Each command makes its own snapshots, which read the disk afresh.
  return { api, close: () => server.close(), catchUp: () => server.catchUp() };
}

export async function compilerOf({ workspace, session }: Context): Promise<API> {
  const { root, spellings, changed } = workspace;
  // To see a file change its case, the compiler has to tell the two names apart.
  const isCaseSensitive = !spellings.ignoresCase || changed.some((path) => spellings.of(path) !== path);
  const key = `typescript ${isCaseSensitive} ${root}`;
  return (await session.resource(key, () => connect(root, isCaseSensitive))).api;
}

export async function snapshotOf(context: Context, params: CreateSnapshotParams): Promise<Snapshot> {
  const { workspace } = context;
  const [api, borrowed] = await Promise.all([compilerOf(context), borrowedModulesOf(context)]);
  const present = workspace.changed.filter((path) => workspace.exists(path));
  const removed = workspace.changed.filter((path) => !workspace.exists(path));
  const fileSystem = createFileSystemLayer(
    present.map((path) => [workspace.absolute(path), workspace.read(path) as string]),
    {
      removedPaths: removed.map((path) => workspace.absolute(path)),
      symlinks: Object.fromEntries([...borrowed].map(([link, target]) => [link, { target }])),
    },
  );
  return api.createSnapshot({ ...params, fileSystem });
}

/** What `read` finds in the file as it was before the change. Nothing, if the file is new. */
export async function fromOldTree<T>(
  context: Context,
  path: string,
  read: (file: SourceFile) => T[],
): Promise<T[]> {
  const { workspace } = context;
  const text = workspace.original.read(path);
  if (text === undefined) return [];
  const parsed = await (await compilerOf(context)).createSourceFile(workspace.absolute(path), text);
  try {
    return read(parsed.sourceFile);
  } finally {
    await parsed.dispose();
  }
}
