// A symbol's uses in every build. gopls is asked what each occurrence of the name means, because its own
// search stops at the module and the platform that it was started for.

import { posix } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf, linesOf } from "../../../base/places";
import { compareText } from "../../../base/text";
import { type LanguageServer, offsetAt } from "../../../lsp/client";
import { locate } from "../../../lsp/defaults";
import { serverFor } from "../gopls";
import { buildsOf } from "../project/builds";
import { Go } from "../project/command";
import { type GoFile, isVendored, Layout } from "../project/layout";
import { isExported } from "../tree";
import { type Occurrence, occurrencesIn } from "./occurrences";

/** What gopls says of one occurrence, as keys. */
interface Meaning {
  occurrence: Occurrence;
  definitions: string[];
  implementations: string[];
  /** The same declaration in other builds. */
  variants: string[];
}

export interface Found {
  /** Of every occurrence that was looked at, by key. */
  meanings: Map<string, Meaning>;
  layout: Layout;
  uses: Occurrence[];
  /** It is declared in a dependency, is built in, or is the name that an imported package gives itself. */
  isForeign: boolean;
  /** Those of `uses` that declare a method of an interface outside the project. */
  implementers: Set<Occurrence>;
}

class Search {
  private readonly links = new Map<string, Set<string>>();
  readonly meanings = new Map<string, Meaning>();
  readonly implementers = new Set<Occurrence>();
  private readonly byFile = new Map<string, Occurrence[]>();

  constructor(
    private readonly context: Context,
    private readonly layout: Layout,
    private readonly name: string,
  ) {}

  /** The keys of all that is linked to a place. Those of places outside the project are URIs. */
  reachedFrom(place: Place): string[] {
    const reached = new Set([keyOf(place)]);
    for (const key of reached) for (const next of this.links.get(key) ?? []) reached.add(next);
    return [...reached];
  }

  /** Links each occurrence in these files to its declaration, and each method to the interfaces it serves. */
  async resolve(candidates: GoFile[]): Promise<void> {
    const { context, layout } = this;
    const files: GoFile[] = [];
    for (const file of new Set(candidates)) if ((await this.read(file.path)).length) files.push(file);
    const { targets } = await Go.of(context.session);
    const builds = buildsOf(layout, targets, files);
    for (const build of builds) {
      const server = await serverFor(context, layout, build);
      for (const occurrence of build.files.flatMap((file) => this.byFile.get(file.path) as Occurrence[]))
        await this.linkUp(server, occurrence);
    }
    this.linkVariants(
      files,
      builds.map((build) => new Set(build.files)),
    );
  }

  private async linkUp(server: LanguageServer, occurrence: Occurrence): Promise<void> {
    const { workspace } = this.layout;
    const keyAt = ({ uri, range }: Lsp.Location): string => {
      const path = server.pathOf(uri);
      if (!path || isVendored(path)) return `${uri}#${range.start.line}`;
      return keyOf({ path, offset: offsetAt(linesOf(workspace, path), range.start) });
    };
    const { definitions, implementations } = this.meanings.get(keyOf(occurrence)) as Meaning;
    // From a function without a body, gopls goes on to its assembly.
    const lines = linesOf(workspace, occurrence.path);
    const isBodiless =
      occurrence.declares === "global" &&
      /^func [^{]*[^{(,\s]\s*$/.test(lines.slice(lines.lineAt(occurrence.offset)));
    if (isBodiless) definitions.push(keyOf(occurrence));
    else definitions.push(...(await locate(server, workspace, "definition", occurrence)).map(keyAt));
    for (const key of definitions) this.link(keyOf(occurrence), key);
    if (occurrence.declares !== "method") return;
    implementations.push(...(await locate(server, workspace, "implementation", occurrence)).map(keyAt));
    for (const key of implementations)
      if (key.startsWith("file:")) this.implementers.add(occurrence);
      else this.link(keyOf(occurrence), key);
  }

  /** Declarations of one name in one package, in files that are never compiled together, are one symbol. */
  private linkVariants(files: GoFile[], builds: Set<GoFile>[]): void {
    const earlier = new Map<string, { file: GoFile; key: string }[]>();
    for (const file of files.filter((each) => each.constraint.tags.length && !this.layout.standsAlone(each)))
      for (const occurrence of this.byFile.get(file.path) as Occurrence[]) {
        if (!occurrence.qualified) continue;
        const identity = `${occurrence.qualified} ${file.packageName} ${file.folder}`;
        const variants = earlier.get(identity) ?? [];
        for (const variant of variants)
          if (!builds.some((build) => build.has(file) && build.has(variant.file))) {
            this.link(variant.key, keyOf(occurrence));
            this.meanings.get(variant.key)?.variants.push(keyOf(occurrence));
            this.meanings.get(keyOf(occurrence))?.variants.push(variant.key);
          }
        earlier.set(identity, [...variants, { file, key: keyOf(occurrence) }]);
      }
  }

  async read(path: string): Promise<Occurrence[]> {
    if (!this.byFile.has(path)) {
      const text = this.layout.workspace.read(path) as string;
      const found = text.includes(this.name) ? await occurrencesIn(path, text, this.name) : [];
      for (const occurrence of found)
        this.meanings.set(keyOf(occurrence), {
          occurrence,
          definitions: [],
          implementations: [],
          variants: [],
        });
      this.byFile.set(path, found);
    }
    return this.byFile.get(path) as Occurrence[];
  }

  private link(a: string, b: string): void {
    remembered(this.links, a, () => new Set()).add(b);
    remembered(this.links, b, () => new Set()).add(a);
  }

  isResolved(place: Place): boolean {
    return this.links.has(keyOf(place));
  }
}

export async function findSymbol(context: Context, place: Place, name: string): Promise<Found> {
  const layout = await Layout.of(context.workspace);
  const search = new Search(context, layout, name);
  const file = layout.file(place.path);
  if (file) await search.resolve([file]);
  if (!file || !search.isResolved(place))
    throw new Refusal(
      say`gopls cannot tell what "${name}" is in ${pathText(place.path)}; check that some build compiles the file`,
    );

  const homes = search.reachedFrom(place).flatMap((key) => /^\d+ (.*)/s.exec(key)?.[1] ?? []);
  for (const path of homes) await search.read(path);
  const declarations = search.reachedFrom(place).map((key) => search.meanings.get(key)?.occurrence);
  const folders = new Set(homes.map((path) => posix.dirname(path)));
  const isLocal =
    homes.every((path) => path === place.path) && declarations.every((each) => each && !each.declares);
  if (!isLocal) {
    // A method can serve an interface without importing it, and a dependency can be imported from anywhere.
    const isEverywhere = declarations.some((each) => !each || each.declares === "method");
    const others = isEverywhere ? layout.folders : layout.dependents(folders).map((each) => each.folder);
    if (isExported(name)) for (const folder of others) folders.add(folder);
    await search.resolve([...folders].flatMap((folder) => layout.filesIn(folder)));
  }
  const reached = search.reachedFrom(place).map((key) => search.meanings.get(key)?.occurrence);
  const uses = reached.filter((each) => each !== undefined);
  uses.sort((a, b) => compareText(a.path, b.path) || a.offset - b.offset);
  const { meanings, implementers } = search;
  return { layout, uses, isForeign: uses.length < reached.length, implementers, meanings };
}

export async function references(context: Context, place: Place, name: string): Promise<Place[]> {
  return (await findSymbol(context, place, name)).uses.map(({ path, offset }) => ({ path, offset }));
}
