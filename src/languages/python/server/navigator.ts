// Questions about the names of one workspace, put to basedpyright and to the syntax.

import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import { remembered } from "../../../base/maps";
import type { Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf, linesOf, pathAndLine } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { type LanguageServer, offsetAt } from "../../../lsp/client";
import { isSource } from "../file-names";
import { sourcesContaining } from "../project/layout";
import { type Name, namesIn } from "../rename/names";
import { serverFor } from "./server";

export type Occurrence = Name & Place;

/** Its paths are relative to the root even for a library outside it. */
export class Navigator {
  private readonly names = new Map<string, Promise<Occurrence[]>>();
  private readonly occurrences = new Map<string, Promise<Map<string, Occurrence>>>();

  private constructor(
    readonly workspace: Workspace,
    private readonly server: LanguageServer,
    private readonly start: string,
    private readonly own: Set<string>,
  ) {}

  static async open(context: Context, path: string): Promise<Navigator> {
    const own = new Set((await context.workspace.files()).filter(isSource));
    // A file that git ignores can still be asked for by name.
    if (!/(^|\/)(site|dist)-packages\//.test(path)) own.add(path);
    return new Navigator(context.workspace, await serverFor(context, path), path, own);
  }

  isOwn({ path }: Place): boolean {
    return this.own.has(path);
  }

  textOf(path: string): string {
    return linesOf(this.workspace, path).text;
  }

  /** `path:line`, or the last parts of a library's path. */
  where(place: Place): Wording {
    if (!this.isOwn(place)) return place.path.replace(/.*\/(\w+-packages|stdlib|stubs)\//, "");
    return pathAndLine(this.workspace, place);
  }

  spells({ path, offset }: Place, word: string): boolean {
    const text = this.textOf(path);
    return text.startsWith(word, offset) && !/^\p{ID_Continue}/u.test(text.substr(offset + word.length, 2));
  }

  /** See `namesIn`. */
  namesIn(path: string, word?: string): Promise<Occurrence[]> {
    return remembered(this.names, `${word ?? ""} ${path}`, async () =>
      (await namesIn(this.textOf(path), word)).map((name) => ({ ...name, path })),
    );
  }

  /** The function or class whose name starts at a place. */
  async definitionAt({ path, offset }: Place): Promise<Occurrence | undefined> {
    return (await this.namesIn(path)).find((name) => name.offset === offset && name.role === "definition");
  }

  /** Every name of the project that is spelt `word`, by `keyOf`. */
  everywhere(word: string): Promise<Map<string, Occurrence>> {
    return remembered(this.occurrences, word, async () => {
      const paths = [...new Set([this.start, ...(await sourcesContaining(this.workspace, word))])];
      this.server.show(this.workspace, paths);
      const found = new Map<string, Occurrence>();
      for (const path of paths)
        for (const name of await this.namesIn(path, word)) found.set(keyOf(name), name);
      return found;
    });
  }

  async ask(question: "definition" | "typeDefinition" | "references", place: Place): Promise<Place[]> {
    const locations = await this.server.request<Lsp.Location[] | null>(`textDocument/${question}`, {
      ...this.server.at(this.workspace, place),
      context: { includeDeclaration: true },
    });
    const places = (locations ?? []).map(({ uri, range }) => {
      const path = posix.relative(this.workspace.root, fileURLToPath(uri));
      return { path, offset: offsetAt(linesOf(this.workspace, path), range.start) };
    });
    return question === "definition" && (await this.areOfOuterCall(place, places)) ? [] : places;
  }

  /** For a name without a definition, basedpyright gives that of the call or operator around it: `f` in `f(x.name)`. */
  private async areOfOuterCall(place: Place, definitions: Place[]): Promise<boolean> {
    const before = ({ path, offset }: Place): string =>
      this.textOf(path).slice(Math.max(0, offset - 20), offset);
    if (!definitions.some((definition) => /\bdef\s+$/.test(before(definition)))) return false;
    const [word = ""] = /^\p{ID_Continue}+/u.exec(this.textOf(place.path).substr(place.offset, 200)) ?? [];
    const isMember = /\.\s*$/.test(before(place));
    const isSpelt = definitions.some((definition) => this.spells(definition, word));
    if (isSpelt && !isMember) return false;
    const hover = await this.server.request<Lsp.Hover | null>(
      "textDocument/hover",
      this.server.at(this.workspace, place),
    );
    // How it shows a name without a definition. A decorated function looks the same, but always has a type.
    const undefinedName = `(function) ${word}: ${isMember && !isSpelt ? "" : "Unknown"}`;
    return (hover?.contents as Lsp.MarkupContent | undefined)?.value.startsWith(undefinedName) === true;
  }
}
