// Finds the private declarations that only deleted code uses, and those that only these use.

import type { Context } from "../../base/context";
import { attempt } from "../../base/errors";
import { holds } from "../../base/lines";
import { groupBy, remembered } from "../../base/maps";
import { say, someOf, type Wording } from "../../base/message";
import type { Parameter } from "../../base/parameters";
import { wordOffsets } from "../../base/places";
import { languageOf } from "../../languages/registry";
import type { LanguageSupport } from "../../languages/support";
import type { DeletionRules, Helper, Region } from "../../refactor/deleting";
import { Mentions } from "../../refactor/mentions";
import { type Model, type ModelledFile, readModelled } from "../../semantics/model";
import { Layout } from "../../syntax/layout";
import { literalsOf } from "../../syntax/literals";
import type { ParsedFile } from "../../syntax/read-symbols";
import { withParsedFile } from "../../syntax/read-symbols";
import type { CodeSymbol } from "../../syntax/symbols";
import { languageFor, withFile } from "../select";
import { type Doomed, doomed, selectDoomed } from "./deletion";

const MAX_NAMED = 12;
const PROSE = /\.(mdx?|rst|txt|adoc|log)$/;

export const ORPHANS: Parameter = {
  name: "orphans",
  type: "flag",
  help: "also delete the private helpers and imports that only the deleted code used",
};

interface Declared extends Region {
  symbol: CodeSymbol;
  /** Set if it is private, and can be deleted by itself. */
  helper?: Helper;
}

interface Source {
  file: ModelledFile;
  mentions: Mentions;
  declared: Declared[];
}

/** The top-level symbols, and the members that are not data. */
function declaredIn(parsed: ParsedFile, file: ModelledFile, layout: Layout): Declared[] {
  const visit = (siblings: CodeSymbol[], parent?: CodeSymbol): Declared[] => {
    const byStart = groupBy(siblings, ({ start }) => start);
    return siblings.flatMap((symbol) => {
      const isMethod = symbol.kind === "method";
      if (symbol.landmark || (parent && parent.kind !== "namespace" && !isMethod)) return [];
      const { start, end } = layout.stretchOf(symbol);
      const name = file.names.get(symbol.name)?.find((each) => each.start === symbol.nameOffset);
      const canGo =
        name &&
        !symbol.public &&
        !file.model.isPublic(name) &&
        !/^(impl|namespace)$/.test(symbol.kind) &&
        byStart.get(symbol.start)?.length === 1 &&
        !parsed.language.editing?.numbersLaterParts?.(parsed.declarationOf(symbol).node);
      const helper = canGo ? { file, start, end, name, isMethod } : undefined;
      return [
        { file, start, end, symbol, helper },
        ...(symbol.kind === "interface" ? [] : visit(symbol.children, symbol)),
      ];
    });
  };
  return visit(parsed.symbols);
}

const covers = (regions: Region[], file: ModelledFile, offset: number): boolean =>
  regions.some((region) => region.file === file && holds(region, offset));

class Search {
  private readonly sources = new Map<string, Promise<Source>>();
  private readonly homes = new Map<ModelledFile, Promise<Declared[]>>();

  constructor(
    private readonly context: Context,
    private readonly language: LanguageSupport,
    private readonly model: Model,
    private readonly rules: DeletionRules,
  ) {}

  private source(path: string): Promise<Source> {
    return remembered(this.sources, path, async () => {
      const { workspace } = this.context;
      const [text, outline] = [workspace.read(path) as string, await languageFor(workspace, path)];
      const file = await readModelled(path, text, outline, this.model);
      const layout = new Layout(text, await literalsOf(text, outline), outline);
      const declared = await withParsedFile(file.lines, outline, (parsed) =>
        declaredIn(parsed, file, layout),
      );
      return { file, declared, mentions: new Mentions(file, layout.literals, this.rules.paths) };
    });
  }

  /** The declarations that a file's code can name. */
  private declaredNear(file: ModelledFile): Promise<Declared[]> {
    return remembered(this.homes, file, async () => {
      const others = (await this.rules.homesOf?.(this.context.workspace, file)) ?? [];
      const sources = await Promise.all(
        [...new Set([file.path, ...others])].map((path) => this.source(path)),
      );
      return sources.flatMap(({ declared }) => declared);
    });
  }

  /** The methods and `impl` blocks that stand apart from a type, and cannot outlive it. */
  private async attachedTo(type: Declared): Promise<Declared[]> {
    const { name, kind } = type.symbol;
    if (!/^(struct|enum|type)$/.test(kind)) return [];
    const near = await this.declaredNear(type.file);
    const namesakes = near.filter(({ symbol }) => symbol.name === name && symbol.kind === kind);
    const isOwn = ({ symbol, file }: Declared): boolean =>
      symbol.owner === name || (symbol.kind === "impl" && symbol.name === name && file === type.file);
    return namesakes.length === 1 ? near.filter(isOwn) : [];
  }

  /** Undefined if a file that is not code names it. */
  private async usesOf(helper: Helper, removed: string[]): Promise<[ModelledFile, number][] | undefined> {
    const { workspace } = this.context;
    const name = helper.name.text;
    const others = (await workspace.filesContaining(name)).filter(
      (path) => !PROSE.test(path) && !removed.includes(path) && this.rules.isVisibleIn(helper, path),
    );
    const uses: [ModelledFile, number][] = [];
    for (const path of new Set([helper.file.path, ...others])) {
      if (path !== helper.file.path && languageOf(path) !== this.language) {
        if (wordOffsets(attempt(() => workspace.read(path)) ?? "", name).length) return undefined;
        continue;
      }
      const { file, mentions } = await this.source(path);
      for (const offset of mentions.of(helper)) uses.push([file, offset]);
    }
    return uses;
  }

  async orphansOf(symbols: Doomed[], removed: string[]): Promise<Declared[]> {
    const { workspace } = this.context;
    const dead: Region[] = [];
    const attached: Declared[] = [];
    for (const path of removed) dead.push({ file: (await this.source(path)).file, start: 0, end: Infinity });
    for (const target of symbols) {
      const { file, declared } = await this.source(target.path);
      const own = declared.find(({ symbol }) => symbol.nameOffset === target.offset);
      const { start, end } =
        own ?? (await withFile(workspace, file.path, (parsed) => selectDoomed(parsed, target).symbol));
      dead.push({ file, start, end });
      if (own) attached.push(...(await this.attachedTo(own)));
    }
    dead.push(...attached);

    // First all that the dead code reaches, so that helpers which only use each other go together.
    const reached = new Map<Helper, { parts: Declared[]; uses: [ModelledFile, number][] }>();
    const seen = new Set<Helper>();
    const pending = [...dead];
    for (const region of pending) {
      const { mentions } = await this.source(region.file.path);
      for (const declared of await this.declaredNear(region.file)) {
        const { helper } = declared;
        if (!helper || seen.has(helper) || covers(dead, helper.file, helper.name.start)) continue;
        if (!mentions.of(helper).some((offset) => holds(region, offset))) continue;
        const parts = [declared, ...(await this.attachedTo(declared))];
        // A type does not go because one of its own members did.
        if (covers(parts, region.file, region.start)) continue;
        seen.add(helper);
        const uses =
          !(await this.rules.mustStay(this.context, helper)) && (await this.usesOf(helper, removed));
        if (!uses) continue;
        reached.set(helper, { parts, uses });
        pending.push(...parts);
      }
    }
    for (;;) {
      const orphans = [...reached.values()].flatMap(({ parts }) => parts);
      const gone = [...dead, ...orphans];
      const used = [...reached].filter(([, { uses }]) => uses.some((use) => !covers(gone, ...use)));
      if (!used.length) return [...attached, ...orphans];
      for (const [helper] of used) reached.delete(helper);
    }
  }
}

/** The orphans of some symbols and of whole files, and the words that add them to a plan's target. */
export async function orphansOf(
  context: Context,
  symbols: Doomed[],
  removed: string[],
): Promise<{ orphans: Doomed[]; addition: Wording }> {
  const found: Declared[] = [];
  for (const language of new Set(
    [...symbols.map(({ path }) => path), ...removed].map((path) => languageOf(path)),
  )) {
    const [rules, model] = [await language?.refactorings?.deletion?.(), await language?.model?.()];
    if (!language || !rules || !model) continue;
    const isOwn = (path: string): boolean => languageOf(path) === language;
    const search = new Search(context, language, model, rules);
    found.push(
      ...(await search.orphansOf(
        symbols.filter(({ path }) => isOwn(path)),
        removed.filter(isOwn),
      )),
    );
  }
  const names = found.map(({ symbol }) => (symbol.kind === "impl" ? `impl ${symbol.name}` : symbol.name));
  return {
    orphans: found.map(({ file, symbol }) => doomed(file.path, symbol)),
    addition: names.length ? say`, with ${someOf(names, MAX_NAMED)}` : "",
  };
}
