// The types that satisfy an interface, and the methods that implement one of its own.

import type { Context } from "../../base/context";
import { keyOf, linesOf, type Place } from "../../base/places";
import type { LanguageServer } from "../../lsp/client";
import { locate } from "../../lsp/defaults";
import { serverFor, serverForFile } from "./gopls";
import { buildsOf } from "./project/builds";
import { Go } from "./project/command";
import { isVendored, Layout } from "./project/layout";
import { type Occurrence, occurrencesIn } from "./rename/occurrences";

/** What follows an interface's name. */
const INTERFACE = /^(\[[^\n]*?\])?\s*(=\s*)?interface\b/;

export async function implementationsOf(context: Context, place: Place, name: string): Promise<Place[]> {
  const { workspace } = context;
  const namesIn = (path: string): Promise<Occurrence[]> =>
    occurrencesIn(path, linesOf(workspace, path).text, name);
  const related = async (server: LanguageServer, at: Place): Promise<Place[]> =>
    server
      .placesOf(workspace, await locate(server, workspace, "implementation", at))
      .filter(({ path }) => !isVendored(path));

  // Of anything concrete, gopls would list the interfaces above it.
  const isType = INTERFACE.test(linesOf(workspace, place.path).text.substr(place.offset + name.length, 200));
  const isMethod = (await namesIn(place.path)).some(
    (each) => each.offset === place.offset && each.isAbstract,
  );
  if (!isType && !isMethod) return [];
  const found = await related(await serverForFile(context, place.path), place);
  if (isType) return found;

  // Its search stops at one module and one platform, so each other method of that name is asked in turn.
  const layout = await Layout.of(workspace);
  const known = new Set(found.map(keyOf));
  const others = new Map<string, Occurrence[]>();
  for (const path of await workspace.filesContaining(name)) {
    const mayDeclare = layout.file(path) && linesOf(workspace, path).text.includes(`) ${name}(`);
    const names = mayDeclare ? await namesIn(path) : [];
    const methods = names.filter((each) => each.declares === "method" && !each.isAbstract);
    const unseen = methods.filter((each) => !known.has(keyOf(each)));
    if (unseen.length) others.set(path, unseen);
  }
  const files = [...others.keys()].flatMap((path) => layout.file(path) ?? []);
  for (const build of buildsOf(layout, (await Go.of(context.session)).targets, files)) {
    const server = await serverFor(context, layout, build);
    for (const method of build.files.flatMap(({ path }) => others.get(path) as Occurrence[]))
      if ((await related(server, method)).some((each) => keyOf(each) === keyOf(place))) found.push(method);
  }
  return found;
}
