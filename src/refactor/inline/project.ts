// The files that one run has parsed, and the questions about them that need the workspace or the toolchain.
import { posix } from "node:path";
import { holds } from "../../base/lines";
import { toolchainOf } from "../../toolchains/registry";
import type { Context } from "../../ops/op";
import { abilityFor } from "../../ops/refactorer";
import type { Dialect } from "./rules";
import { readSource, type Source, type Syntax } from "../../syntax/tree";

export class Project {
  private readonly sources = new Map<string, Source>();
  private getters?: Set<string>;

  constructor(
    readonly context: Context,
    readonly dialect: Dialect,
  ) {}

  async source(path: string): Promise<Source> {
    const source = this.sources.get(path) ?? (await readSource(this.context.workspace, path, this.dialect));
    this.getters ??= await this.findGetters(path);
    source.getters = this.getters;
    this.sources.set(path, source);
    return source;
  }

  private async findGetters(path: string): Promise<Set<string>> {
    const { workspace } = this.context;
    const { getters } = this.dialect;
    const paths = getters ? await workspace.filesContaining(getters.word) : [];
    return new Set(
      paths
        .filter((each) => toolchainOf(path)?.sources?.test(each))
        .flatMap((each) => (getters && workspace.read(each)?.match(getters.names)) ?? []),
    );
  }

  /** The other files of this language that hold a word. */
  async filesWith(word: string, { path }: Source): Promise<string[]> {
    const all = await this.context.workspace.filesContaining(word);
    return all.filter((each) => each !== path && toolchainOf(path)?.sources?.test(each));
  }

  /** Links the files of a Go package. */
  async joinPackage(source: Source): Promise<void> {
    const clause = (each: Source): string | undefined =>
      each.root.children.find((node) => node.is("package_clause"))?.text;
    if (!clause(source)) return;
    const files = await this.context.workspace.files();
    const members: Source[] = [];
    for (const path of files)
      if (path.endsWith(".go") && posix.dirname(path) === posix.dirname(source.path))
        members.push(await this.source(path));
    const same = members.filter((each) => clause(each) === clause(source));
    for (const member of same) member.siblings = same.filter((each) => each !== member);
  }

  async nameAt(path: string, offset: number, text: string): Promise<Syntax | undefined> {
    const names = (await this.source(path)).names.get(text) ?? [];
    return (
      names.find((name) => name.start === offset) ??
      names.find(({ impliedName, parent }) => impliedName && parent && holds(parent, offset))
    );
  }

  async references(name: Syntax): Promise<Syntax[]> {
    const { path } = name.source;
    const find = await abilityFor(path, "references", "inline-symbol");
    const found: Syntax[] = [];
    for (const place of await find(this.context, { path, offset: name.start }, name.text)) {
      const { root } = await this.source(place.path);
      // What is not a name is a comment, an alias, or a string such as those of `__all__`.
      const node =
        (await this.nameAt(place.path, place.offset, name.text)) ??
        root.all().findLast((each) => holds(each, place.offset) && each.type.startsWith("string"));
      if (node) found.push(node);
    }
    return found;
  }
}
