// Questions about the names of one workspace, put to basedpyright and to the syntax.

import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import type * as Lsp from "vscode-languageserver-protocol";
import type { FileState } from "../../../base/change-set";
import type { Context } from "../../../base/context";
import { remembered } from "../../../base/maps";
import type { Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf, linesOf, pathAndLine } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { type LanguageServer, offsetAt } from "../../../lsp/client";
import type { Syntax } from "../../../syntax/tree";
import { isSource } from "../file-names";
import { readPython } from "../model";
import { type Name, namesIn } from "../rename/names";
import { serverFor } from "./server";

export type Occurrence = Name & Place;

const SHEBANG = /^#!.*\b(python|pypy|uv\b)/;

/** Its paths are relative to the root even for a library outside it. */
export class Navigator {
  private readonly names = new Map<string, Promise<Occurrence[]>>();
  private readonly occurrences = new Map<string, Promise<Map<string, Occurrence>>>();

  private readonly trees = new Map<string, Promise<Syntax>>();
  private readonly holders = new Map<string, Promise<string[]>>();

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
      (await namesIn(path, this.textOf(path), word)).map((name) => ({ ...name, path })),
    );
  }

  /** The function or class whose name starts at a place. */
  async definitionAt({ path, offset }: Place): Promise<Occurrence | undefined> {
    return (await this.namesIn(path)).find((name) => name.offset === offset && name.role === "definition");
  }

  rootOf(path: string): Promise<Syntax> {
    return remembered(this.trees, path, async () => (await readPython(path, this.textOf(path))).root);
  }

  async nodeAt({ path, offset }: Place): Promise<Syntax> {
    return (await this.rootOf(path)).at(offset);
  }

  /** The project's modules and scripts that hold `word`, which are opened in the server. */
  filesWith(word: string): Promise<string[]> {
    return remembered(this.holders, word, async () => {
      const isScript = (path: string): boolean => !posix.extname(path) && SHEBANG.test(this.textOf(path));
      const found = (await this.workspace.filesContaining(word)).filter(
        (path) => isSource(path) || isScript(path),
      );
      for (const path of found) this.own.add(path);
      const paths = [...new Set([this.start, ...found])];
      this.server.show(this.workspace, paths);
      return paths;
    });
  }

  /** Puts questions to the project as it would be with other texts. */
  async supposing<T>(texts: Map<string, string>, work: (navigator: Navigator) => Promise<T>): Promise<T> {
    const states = [...texts].map(([path, text]): [string, FileState] => [
      path,
      { bytes: Buffer.from(text) },
    ]);
    const workspace = this.workspace.withStates(states);
    // Importers are checked again when a document changes, but not when it is opened with a new text.
    this.server.show(this.workspace, texts.keys());
    this.server.show(workspace, []);
    return work(new Navigator(workspace, this.server, this.start, this.own)).finally(() =>
      this.server.show(this.workspace, []),
    );
  }

  /** Every name of the project that is spelt `word`, by `keyOf`. */
  everywhere(word: string): Promise<Map<string, Occurrence>> {
    return remembered(this.occurrences, word, async () => {
      const found = new Map<string, Occurrence>();
      for (const path of await this.filesWith(word))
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
