// The folders that the client lets a call work in.
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Root,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { attempt, Failure } from "../base/errors";

/** `modern` is the specification of 2026-07-28 or later, and `legacy` those with a handshake. */
export type Era = "legacy" | "modern";

/** With a `question` for an answer, the client sends the call again, together with its roots. */
type Found = { roots(): Promise<string[]> } | { question: InputRequiredResult };

/** Real paths. A client that names no roots gets the working directory. */
function foldersOf(roots: Root[], cwd: string): string[] {
  if (!roots.length) return [cwd];
  const folders = roots.flatMap(({ uri }) => attempt(() => realpathSync.native(fileURLToPath(uri))) ?? []);
  if (!folders.length) throw new Failure("none of the client's roots is a folder on this machine");
  return folders;
}

export function rootsFinder(server: Server, era: Era, cwd: string): (context: ServerContext) => Found {
  if (era === "modern")
    return ({ mcpReq: { envelope, inputResponses } }) => {
      const capabilities: ClientCapabilities | undefined = Object(envelope)[CLIENT_CAPABILITIES_META_KEY];
      const answer = inputResponse(inputResponses, "roots");
      if (capabilities?.roots && answer.kind !== "roots")
        return { question: inputRequired({ inputRequests: { roots: inputRequired.listRoots() } }) };
      return { roots: async () => foldersOf(answer.kind === "roots" ? answer.roots : [], cwd) };
    };

  let known: string[] | undefined;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    known = undefined;
  });
  return () => ({
    async roots() {
      known ??= foldersOf(server.getClientCapabilities()?.roots ? (await server.listRoots()).roots : [], cwd);
      return known;
    },
  });
}
