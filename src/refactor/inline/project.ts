// The files that one run has parsed, and the questions about them that need the workspace or the compiler.

import { posix } from "node:path";
import type { Context } from "../../base/context";
import { holds } from "../../base/lines";
import type { Workspace } from "../../base/workspace";
import type { ModelledFile } from "../../semantics/model";
import { readModelled } from "../../semantics/model";
import type { OutlineRules } from "../../syntax/outline-rules";
import type { SourceFile, Syntax } from "../../syntax/tree";
import type { ImportEditors } from "../refactorings";
import type { Renamer } from "../renaming";
import type { CarryRules, InlineProject, InlineRules } from "./rules";

/** What the engine needs of a language. */
export interface InlineLanguage<Rules = InlineRules> {
  rules: Rules;
  isSource(path: string): boolean;
  outlineFor(path: string): Promise<OutlineRules>;
  renamer(): Promise<Renamer>;
  importEditors(): Promise<ImportEditors>;
}

export class Project<Rules extends CarryRules = InlineRules> implements InlineProject {
  private readonly sources = new Map<string, ModelledFile>();
  private getters?: Set<string>;

  constructor(
    readonly context: Context,
    readonly language: InlineLanguage<Rules>,
  ) {}

  async read(workspace: Workspace, path: string): Promise<ModelledFile> {
    return readModelled(
      path,
      workspace.text(path),
      await this.language.outlineFor(path),
      this.language.rules,
    );
  }

  async source(path: string): Promise<ModelledFile> {
    const source = this.sources.get(path) ?? (await this.read(this.context.workspace, path));
    this.getters ??= await this.findGetters();
    source.getters = this.getters;
    this.sources.set(path, source);
    return source;
  }

  private async findGetters(): Promise<Set<string>> {
    const { getters } = this.language.rules;
    if (!getters) return new Set();
    const paths = await this.filesWith(getters.word);
    return new Set(paths.flatMap((path) => this.context.workspace.read(path)?.match(getters.names) ?? []));
  }

  async filesWith(word: string, except?: SourceFile): Promise<string[]> {
    const all = await this.context.workspace.filesContaining(word);
    return all.filter((path) => path !== except?.path && this.language.isSource(path));
  }

  /** Reads the files that share the top-level scope of `source`. */
  async joinPackage(source: SourceFile): Promise<void> {
    const { packageOf } = this.language.rules;
    if (!packageOf?.(source)) return;
    const members: ModelledFile[] = [];
    for (const path of await this.context.workspace.files())
      if (this.language.isSource(path) && posix.dirname(path) === posix.dirname(source.path))
        members.push(await this.source(path));
    const same = members.filter((each) => packageOf(each) === packageOf(source));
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
    const renamer = await this.language.renamer();
    const found: Syntax[] = [];
    for (const place of await renamer.references(this.context, { path, offset: name.start }, name.text)) {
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
