// Uses and declarations for questions: a name counts if basedpyright resolves it to the symbol.

import type { Context } from "../../../base/context";
import { remembered } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { keyOf } from "../../../base/places";
import type { LanguageServer } from "../../../lsp/client";
import type { Resolver, Usage } from "../../../semantics/resolver";
import { withParser } from "../../../syntax/parser";
import { sourcesContaining } from "../project/layout";
import { Hierarchy, lineageOf, membersNamed, type PythonClass } from "../rename/hierarchy";
import { Navigator, type Occurrence } from "../server/navigator";
import { serverFor } from "../server/server";
import { type Mention, mentionsIn } from "./mentions";

type Found = Mention & Usage;

const CONSTRUCTOR = /^__(init|new)__$/;

class Names {
  private readonly hierarchy: Hierarchy;
  private readonly definitions = new Map<string, Promise<Place[]>>();
  private readonly mentions = new Map<string, Promise<Mention[]>>();

  constructor(
    readonly navigator: Navigator,
    private readonly server: LanguageServer,
  ) {
    this.hierarchy = new Hierarchy(navigator);
  }

  definitionsOf(place: Place): Promise<Place[]> {
    return remembered(this.definitions, keyOf(place), () => this.navigator.ask("definition", place));
  }

  private mentionsIn(path: string, word: string): Promise<Mention[]> {
    return remembered(this.mentions, `${word} ${path}`, () => {
      const text = this.navigator.textOf(path);
      return withParser("python", (parse) => mentionsIn(parse(text), text, path, word));
    });
  }

  private async ownerOf(place: Place, word: string): Promise<PythonClass | undefined> {
    const name = (await this.navigator.namesIn(place.path, word)).find((n) => n.offset === place.offset);
    if (name?.memberOf === undefined) return undefined;
    return this.hierarchy.classAt({ path: place.path, offset: name.memberOf });
  }

  /** The members through which a call can reach this one: those of its bases, and of protocols. */
  private async servedBy(place: Place, word: string): Promise<Occurrence[]> {
    const owner = await this.ownerOf(place, word);
    if (!owner || CONSTRUCTOR.test(word)) return [];
    const protocols = await this.hierarchy.protocolsOf(owner, word);
    return membersNamed([...lineageOf(owner).slice(1), ...protocols], word);
  }

  async usesOf(place: Place, name: string): Promise<Found[]> {
    const { navigator } = this;
    const own = new Set([place, ...(await this.definitionsOf(place))].map(keyOf));
    const served = new Set((await this.servedBy(place, name)).map(keyOf));
    const isMember = Boolean(await this.ownerOf(place, name)) && !CONSTRUCTOR.test(name);
    const found: Found[] = [];
    const words = new Set([name]);
    for (const word of words) {
      const paths = [...new Set([place.path, ...(await sourcesContaining(navigator.workspace, word))])];
      this.server.show(navigator.workspace, paths);
      for (const path of paths) {
        const mentions = await this.mentionsIn(path, word);
        const names = new Map((await navigator.namesIn(path, word)).map((each) => [each.offset, each]));
        const meanings = await Promise.all(mentions.map((mention) => this.definitionsOf(mention)));
        const uses = mentions.flatMap((mention, i): Found | [] => {
          const syntax = names.get(mention.offset)?.role ?? "use";
          const isDeclaration =
            /^(definition|parameter|slot)$/.test(syntax) || keyOf(mention) === keyOf(place);
          const isDirect = isDeclaration || mention.isOnSuper || syntax === "variable";
          const keys = (meanings[i] as Place[]).map(keyOf);
          if (!keys.length && isMember && syntax === "attribute")
            return { ...mention, name: word, role: "use", isUnknown: true };
          if (!keys.some((key) => own.has(key) || (!isDirect && served.has(key)))) return [];
          const isImport = /^(imported|alias|module)$/.test(syntax);
          return {
            ...mention,
            name: word,
            role: isDeclaration ? "declaration" : isImport ? "import" : "use",
          };
        });
        const isGlobal = uses.some(
          ({ offset }) => names.get(offset)?.binds && names.get(offset)?.scope === -1,
        );
        const listed = mentions.filter(({ isListed }) => isListed && isGlobal);
        const rest = uses.filter(({ isListed }) => !isListed);
        found.push(...rest, ...listed.map((each): Found => ({ ...each, name: word, role: "import" })));
        for (const { alias } of uses) if (alias) words.add(alias);
      }
    }
    return found;
  }

  async implementationsOf(place: Place, word: string): Promise<Place[]> {
    const type = await this.hierarchy.classAt(place);
    if (type) return (await this.hierarchy.heirsOf(type)).map(({ name }) => name);
    // A name such as `__secret` is another one in each class.
    const owner = /^__.*(?<!__)$/.test(word) ? undefined : await this.ownerOf(place, word);
    if (!owner) return [];
    // An heir may take the member from a mixin.
    const holders = (await this.hierarchy.heirsOf(owner)).flatMap((heir) => firstWith(heir, word) ?? []);
    return holders
      .filter((holder) => !lineageOf(owner).includes(holder) && this.navigator.isOwn(holder.name))
      .flatMap((holder) => membersNamed([holder], word).slice(0, 1));
  }

  /** `C()`, `cls()`, and the same for each subclass that inherits the constructor. */
  async constructions(place: Place, name: string): Promise<Usage[]> {
    const owner = CONSTRUCTOR.test(name) ? await this.ownerOf(place, name) : undefined;
    const classes = new Set(owner ? [owner] : []);
    const found: Usage[] = [];
    for (const current of classes) {
      const { path, offset, text } = current.name;
      for (const each of await this.mentionsIn(path, "cls"))
        if (each.isCalled && each.inClass === offset) found.push({ ...each, name: "cls", role: "use" });
      for (const use of await this.usesOf(current.name, text)) {
        if (use.isCalled && !use.isUnknown) found.push(use);
        if (use.baseOf === undefined) continue;
        const heir = await this.hierarchy.classAt({ path: use.path, offset: use.baseOf });
        if (heir && firstWith(heir, name) === owner) classes.add(heir);
      }
    }
    return found;
  }
}

/** The class whose member `name` an instance gets: the leftmost that no other such class inherits from. */
function firstWith(start: PythonClass, name: string): PythonClass | undefined {
  if (membersNamed([start], name).length) return start;
  const holders = start.bases.flatMap((base) =>
    lineageOf(base).includes(start) ? [] : (firstWith(base, name) ?? []),
  );
  return holders.find((one) => !holders.some((other) => other !== one && lineageOf(other).includes(one)));
}

const namesByServer = new WeakMap<LanguageServer, Names>();

async function namesOf(context: Context, path: string): Promise<Names> {
  const server = await serverFor(context, path);
  const known = namesByServer.get(server);
  if (known?.navigator.workspace === context.workspace && known.navigator.isOwn({ path, offset: 0 }))
    return known;
  const names = new Names(await Navigator.open(context, path), server);
  namesByServer.set(server, names);
  return names;
}

export const resolver: Resolver = {
  async usesOf(context, place, name) {
    const names = await namesOf(context, place.path);
    const uses = [...(await names.usesOf(place, name)), ...(await names.constructions(place, name))];
    return uses.map(({ path, offset, name, role, isUnknown }) => ({ path, offset, name, role, isUnknown }));
  },

  async declarationsOf(context, path, offsets) {
    const names = await namesOf(context, path);
    return Promise.all(
      offsets.map(async (offset) => {
        const places = (await names.definitionsOf({ path, offset })).filter((p) => names.navigator.isOwn(p));
        return places.find((place) => !place.path.endsWith(".pyi")) ?? places[0];
      }),
    );
  },

  async implementationsOf(context, place, name) {
    return (await namesOf(context, place.path)).implementationsOf(place, name);
  },
};
