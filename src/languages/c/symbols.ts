// Where a C or C++ symbol is spelt, from clangd's index.
import type { Context } from "../../base/context";
import { groupBy } from "../../base/maps";
import { keyOf, linesOf, type Place } from "../../base/places";
import type { Workspace } from "../../base/workspace";
import { locate, type ServerFor } from "../../lsp/defaults";
import { withParsedFile } from "../../syntax/read-symbols";
import { type CodeSymbol, flatten } from "../../syntax/symbols";
import { c, cpp } from "./outline";

export interface Spellings {
  places: Place[];
  /** A library's file that names it too. */
  foreign?: string;
}

/** The outline's symbols of a file, by where their names start. */
async function declaredIn(workspace: Workspace, path: string): Promise<Map<number, CodeSymbol>> {
  return withParsedFile(
    linesOf(workspace, path),
    path.endsWith(".c") ? c : cpp,
    ({ symbols }) =>
      new Map(
        flatten(symbols).flatMap((symbol) =>
          symbol.nameOffset === undefined ? [] : [[symbol.nameOffset, symbol] as const],
        ),
      ),
  );
}

export async function spellingsOf(
  serverFor: ServerFor,
  context: Context,
  question: "references" | "implementation",
  place: Place,
  name: string,
): Promise<Spellings> {
  const { workspace } = context;
  const server = await serverFor(context, place.path);
  const locations = await locate(server, workspace, question, place);
  const places = server.placesOf(workspace, locations).map(({ path, offset }) => {
    // A destructor starts at its `~`.
    const skipped = /^~\s*/.exec(linesOf(workspace, path).text.slice(offset, offset + 9))?.[0] ?? "";
    return { path, offset: offset + skipped.length };
  });
  // A use in a macro's body is reported where the macro is used.
  const isSpelt = ({ path, offset }: Place): boolean => {
    const { text } = linesOf(workspace, path);
    return text.startsWith(name, offset) && !/[\w$]/.test(text.charAt(offset + name.length));
  };
  return {
    places:
      question === "references"
        ? [...new Map(places.filter(isSpelt).map((each) => [keyOf(each), each])).values()]
        : places,
    foreign: locations.find(({ uri }) => !server.pathOf(uri))?.uri.replace(/^file:\/\//, ""),
  };
}

export async function declarationsAmong(
  workspace: Workspace,
  places: Place[],
): Promise<Map<Place, CodeSymbol>> {
  const found = new Map<Place, CodeSymbol>();
  for (const [path, own] of groupBy(places, (each) => each.path)) {
    const symbols = await declaredIn(workspace, path);
    for (const place of own) {
      const symbol = symbols.get(place.offset) ?? symbols.get(place.offset - "~".length);
      if (symbol) found.set(place, symbol);
    }
  }
  return found;
}
