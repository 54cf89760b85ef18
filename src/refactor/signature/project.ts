// The files that one run has parsed, and what the compiler says of their names.

import type { Context } from "../../base/context";
import type { Place } from "../../base/places";
import type { ModelledFile } from "../../semantics/model";
import { readModelled } from "../../semantics/model";
import type { Resolver } from "../../semantics/resolver";
import { declarationOf, isImported, isName, nameAt } from "../../semantics/scopes";
import type { SourceFile, Syntax } from "../../syntax/tree";
import type { InlineLanguage } from "../inline/project";
import { Project } from "../inline/project";
import type { CarryRules } from "../inline/rules";
import type { ImportFixer } from "../refactorings";
import type { Declaration, Mention, SignatureRules } from "./rules";

export interface SignatureLanguage extends InlineLanguage<CarryRules> {
  signature: SignatureRules;
  resolver: Resolver;
  importFixer(): Promise<ImportFixer>;
}

export const placeOf = ({ source, start }: Syntax): Place => ({ path: source.path, offset: start });

export class SignatureProject extends Project<CarryRules> {
  readonly rules: SignatureRules;

  constructor(
    context: Context,
    override readonly language: SignatureLanguage,
  ) {
    super(context, language);
    this.rules = language.signature;
  }

  /** Parses text that the user gave, in the language of `like`. */
  parse(text: string, like: SourceFile): Promise<ModelledFile> {
    return readModelled("", text, like.language, this.language.rules);
  }

  /** Parses a part of a file that its tree holds as tokens or as a comment. `code` has the part's length. */
  fragment({ path, text, language }: SourceFile, start: number, code: string): Promise<ModelledFile> {
    const model = this.language.rules;
    const mask = (): string => "\n".repeat(start) + (model.mask?.(code) ?? code);
    return readModelled(path, text, language, { ...model, mask });
  }

  /** Undefined in a comment. */
  async nodeAt({ path, offset }: Place): Promise<Syntax | undefined> {
    return nameAt(await this.source(path), offset);
  }

  /** Every name of the project that is spelt `word`. */
  async everywhere(word: string): Promise<Syntax[]> {
    const found: Syntax[][] = [];
    for (const path of await this.filesWith(word))
      found.push((await this.source(path)).names.get(word) ?? []);
    return found.flat();
  }

  /** The name of the declaration, through any imports. Undefined outside the project. */
  async definitionOf(name: Syntax): Promise<Syntax | undefined> {
    const near = isName(name) ? declarationOf(name) : undefined;
    if (near && !isImported(near)) return near;
    const [place] = await this.language.resolver.declarationsOf(this.context, name.source.path, [name.start]);
    return place && this.nodeAt(place);
  }

  /** What the resolver takes for this symbol, under any alias. */
  async usesOf(name: Syntax): Promise<Mention[]> {
    const found: Mention[] = [];
    for (const usage of await this.language.resolver.usesOf(this.context, placeOf(name), name.text)) {
      const node = await this.nodeAt(usage);
      if (node) found.push({ name: node, isImport: usage.role === "import", isUnknown: usage.isUnknown });
    }
    return found;
  }

  /** What a rename would change with this name, which takes in overrides and implementations. */
  async namesakesOf(name: Syntax): Promise<Mention[]> {
    const renamer = await this.language.renamer();
    const found: Mention[] = [];
    for (const place of await renamer.references(this.context, placeOf(name), name.text)) {
      const node = await this.nodeAt(place);
      if (node) found.push({ name: node });
    }
    return found;
  }

  /** Both kinds of answer, for a function and for each that must match it. */
  async relatedTo({ name }: Declaration): Promise<Mention[]> {
    const namesakes = [{ name }, ...(await this.namesakesOf(name))];
    const uses: Mention[][] = [];
    for (const each of new Set(namesakes.map((mention) => mention.name)))
      if (this.rules.declarationsAt(each).length) uses.push(await this.usesOf(each));
    return [...uses.flat(), ...namesakes];
  }
}
