// A template and its explicit specialisations. clangd takes each for a symbol of its own.
import type { Context } from "../../base/context";
import { linesOf, type Place, wordOffsets } from "../../base/places";
import { withoutComments } from "../../checking/changed-code";
import type { ServerFor } from "../../lsp/defaults";
import { C_SOURCES } from "./tools";

/** From the start of a declaration to its name. */
const TEMPLATE_HEAD = /\btemplate\s*<(\s*>)?[^;{}()]*$/;

/** The declarations that must keep one name with the template at `place`. Empty if it is none, or is not specialised. */
export async function specialisedWith(
  serverFor: ServerFor,
  context: Context,
  place: Place,
  name: string,
): Promise<Place[]> {
  const { workspace } = context;
  const headAt = ({ path, offset }: Place): RegExpExecArray | null =>
    TEMPLATE_HEAD.exec(
      withoutComments(linesOf(workspace, path).text.slice(Math.max(0, offset - 300), offset)),
    );
  if (!headAt(place)) return [];
  const declarations = (await workspace.filesContaining(name))
    .filter((path) => C_SOURCES.test(path))
    .flatMap((path) => wordOffsets(linesOf(workspace, path).text, name).map((offset) => ({ path, offset })))
    .filter(headAt);
  if (!declarations.some((each) => headAt(each)?.[1] !== undefined)) return [];
  const scopeAt = async (at: Place): Promise<string | undefined> => {
    const server = await serverFor(context, at.path);
    const [symbol] = await server.request<{ containerName?: string }[]>(
      "textDocument/symbolInfo",
      server.at(workspace, at),
    );
    return symbol && (symbol.containerName ?? "");
  };
  const [scope, found] = [await scopeAt(place), [] as Place[]];
  for (const each of declarations)
    if (scope !== undefined && (await scopeAt(each)) === scope) found.push(each);
  return found;
}
