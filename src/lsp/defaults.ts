// A resolver and a rename for any language server. A language replaces them only where its server misses uses.

import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../base/context";
import { refuse } from "../base/errors";
import type { Place } from "../base/places";
import { keyOf } from "../base/places";
import { requireTool } from "../base/processes";
import { ReadSet } from "../base/read-set";
import type { Workspace } from "../base/workspace";
import { refuseCapture } from "../refactor/capture";
import type { Edits, Renamer } from "../refactor/renaming";
import { mergedEdits } from "../refactor/renaming";
import type { Resolver } from "../semantics/resolver";
import { LanguageServer, reasonIn } from "./client";
import { pooled } from "./pool";

/** Gives a running server that shows the workspace, with the file at `path` open. */
export type ServerFor = (context: Context, path: string) => Promise<LanguageServer>;

export interface ServerCommand {
  name: string;
  args: string[];
  howToInstall: string;
  languageId: string;
  /** The files that it reads. */
  sources: RegExp;
}

/** For a server on PATH that needs no settings. It is started in the project's root. */
export function serverOnPath({ name, args, howToInstall, languageId, sources }: ServerCommand): ServerFor {
  return async ({ workspace, session }, path) => {
    const { root } = workspace;
    const server = await pooled(session, { name, size: 1 }, root, () => {
      const disk = session.isLasting ? { seen: new ReadSet(sources).survey(root), sources } : undefined;
      const command = requireTool(name, howToInstall);
      return LanguageServer.start({
        name,
        command,
        args,
        cwd: root,
        root,
        languageId: () => languageId,
        disk,
      });
    });
    server.show(workspace, [...workspace.changed.filter((each) => sources.test(each)), path]);
    return server;
  };
}

/** Empty for a name that does not resolve. */
export async function locate(
  server: LanguageServer,
  workspace: Workspace,
  question: "definition" | "implementation" | "references",
  place: Place,
): Promise<Lsp.Location[]> {
  const params = { ...server.at(workspace, place), context: { includeDeclaration: true } };
  const found = await server
    .request<Lsp.Location | Lsp.Location[] | null>(`textDocument/${question}`, params)
    .catch((error) => void reasonIn(error, workspace));
  return [found ?? []].flat();
}

async function placesFor(
  serverFor: ServerFor,
  context: Context,
  question: "definition" | "implementation" | "references",
  place: Place,
): Promise<Place[]> {
  const server = await serverFor(context, place.path);
  return server.placesOf(context.workspace, await locate(server, context.workspace, question, place));
}

/** `isOwn` leaves out the files of the project that are not its own code. */
export function defaultResolver(
  serverFor: ServerFor,
  isOwn: (path: string) => boolean = () => true,
): Resolver {
  return {
    async usesOf(context, place, name) {
      const declarations = new Set((await placesFor(serverFor, context, "definition", place)).map(keyOf)).add(
        keyOf(place),
      );
      const places = await placesFor(serverFor, context, "references", place);
      return places
        .filter(({ path }) => isOwn(path))
        .map((each) => ({ ...each, name, role: declarations.has(keyOf(each)) ? "declaration" : "use" }));
    },
    async declarationsOf(context, path, offsets) {
      const { workspace } = context;
      const server = await serverFor(context, path);
      const found = await Promise.all(
        offsets.map((offset) => locate(server, workspace, "definition", { path, offset })),
      );
      return found.map((locations) =>
        server.placesOf(workspace, locations).find((place) => isOwn(place.path)),
      );
    },
    async implementationsOf(context, place) {
      return (await placesFor(serverFor, context, "implementation", place)).filter(({ path }) => isOwn(path));
    },
  };
}

export function defaultRenamer(serverFor: ServerFor): Renamer {
  const references = (context: Context, place: Place): Promise<Place[]> =>
    placesFor(serverFor, context, "references", place);
  const usesOfAll = async (context: Context, places: Place[]): Promise<Place[]> =>
    (await Promise.all(places.map((place) => references(context, place)))).flat();
  return {
    references,
    async rename(context, place, from, to, also = []) {
      const { workspace } = context;
      const places = [place, ...also];
      const before = await usesOfAll(context, places);
      let edits: Edits = new Map();
      for (const each of places) {
        const server = await serverFor(context, each.path);
        const edit = await server
          .request<Lsp.WorkspaceEdit | null>("textDocument/rename", {
            ...server.at(workspace, each),
            newName: to,
          })
          .catch((error) => refuse(reasonIn(error, workspace)));
        const proposed = server.editsOf(workspace, edit);
        if (!proposed.size) refuse(`the language server found nothing to rename at "${from}"`);
        edits = mergedEdits(edits, proposed);
      }
      await refuseCapture(workspace, { places, to, edits, before }, (renamed, moved) =>
        usesOfAll({ ...context, workspace: renamed }, moved),
      );
      return { edits, warnings: [] };
    },
  };
}
