// A resolver that knows no types: a name means whatever is declared with that spelling.

import { posix } from "node:path";
import type { Context } from "../../base/context";
import { formatSpan, holds } from "../../base/lines";
import type { Place } from "../../base/places";
import { familyOf, languageOf } from "../../languages/registry";
import type { Resolver, Usage } from "../../semantics/resolver";
import { preferring } from "../../syntax/selector";
import { flatten } from "../../syntax/symbols";
import type { Syntax } from "../../syntax/tree";
import { Listing } from "../listing";
import { indexTree } from "../tree-index";
import { callOf, isInImport, isLabel, isMember, qualifierOf } from "./calls";
import { implementationsByName } from "./heirs";
import { type Definition, isConstructor, type Source, type Sources } from "./source";

const SELF = /^(this|self|Self|cls|static)$/;

/** A shell's words are text, unless they name a command or a function. */
function isCode(name: Syntax): boolean {
  return name.type !== "word" || name.standsIn("command_name function_definition.name");
}

/** The `get` of `import { load as get }`, given `load`. */
function aliasOf(name: Syntax): Syntax | undefined {
  const path = name.sibling(1) ? name : name.parent;
  return path && isInImport(name) && /^(as|=>)$/.test(path.sibling(1)?.type ?? "")
    ? path.sibling(2)
    : undefined;
}

/** The class or the module that qualifies it. */
function ownerOf({ symbol, parent, path }: Definition): string {
  return symbol?.owner ?? parent?.symbol?.name ?? posix.parse(path).name;
}

const isMethod = ({ kind }: Definition): boolean => /^(method|[gs]etter)$/.test(kind);

/** Whether the way that `name` is written allows it to mean `declared`. */
function mayMean(name: Syntax, source: Source, declared: Definition): boolean {
  if (!source.model || source.model.impliesThis) return true;
  if (!isMember(name)) return !isMethod(declared) || !callOf(name, source.text);
  if (declared.kind !== "function" || source.model.modulesAreValues) return true;
  const object = name.sibling(-2);
  return !object || (!object.parts.length ? !source.localOf(object) : source.text[name.start - 1] !== ".");
}

export class ByName implements Resolver {
  /** The names that were left unresolved because several declarations fit. */
  readonly ambiguous = new Set<string>();
  /** Places that hold a name asked about, in code that could not be parsed. */
  readonly unparsed = new Set<string>();
  private declaring: Promise<Map<string, Set<string>>> | undefined;

  constructor(private readonly sources: Sources) {}

  async usesOf(context: Context, place: Place, word: string): Promise<Usage[]> {
    const home = await this.sources.get(place.path);
    const declared = home.nameAt(place.offset);
    const local = declared && home.localOf(declared);
    if (local) return this.usesIn(home, word, (name) => home.localOf(name) === local, local);

    const subject = home.declaredAt(place.offset);
    const uses: Usage[] = [];
    for (const source of await this.holders(context, place.path, word)) {
      const { path } = source;
      for (const span of source.unparsed)
        if (source.lines.slice(span.startLine, span.endLine).includes(word))
          this.unparsed.add(`${path} ${formatSpan(span)}`);
      const hasItsOwn =
        source !== home &&
        source.definitions.some(
          ({ identifier, symbol }) => identifier?.text === word && !symbol?.public && !symbol?.landmark,
        );
      const aliases = source.named(word).flatMap((name) => aliasOf(name) ?? []);
      const isMeant = (name: Syntax): boolean =>
        !source.localOf(name) &&
        mayMean(name, source, subject) &&
        !name.standsIn("keyword_argument.name") &&
        (!hasItsOwn || isMember(name));
      for (const spelling of new Set([word, ...aliases.map((alias) => source.textOf(alias))]))
        uses.push(...this.usesIn(source, spelling, isMeant));
    }
    return uses;
  }

  async declarationsOf(context: Context, path: string, offsets: number[]): Promise<(Place | undefined)[]> {
    const source = await this.sources.get(path);
    const places: (Place | undefined)[] = [];
    for (const offset of offsets) {
      const name = source.nameAt(offset);
      const local = name && source.localOf(name);
      places.push(
        local ? { path, offset: local.start } : name && (await this.declarationOf(context, source, name)),
      );
    }
    return places;
  }

  async implementationsOf(context: Context, { path, offset }: Place): Promise<Place[]> {
    const home = await this.sources.get(path);
    return implementationsByName(home.declaredAt(offset), home, (word) => this.holders(context, path, word));
  }

  /** The files that hold `word`, in the language of `home`. */
  private async holders(context: Context, home: string, word: string): Promise<Source[]> {
    const family = this.family(context, home);
    const sources: Source[] = [];
    for (const path of await context.workspace.filesContaining(word))
      if (this.family(context, path) === family) sources.push(await this.sources.get(path));
    return sources;
  }

  private usesIn(source: Source, word: string, isMeant: (name: Syntax) => boolean, local?: Syntax): Usage[] {
    const declared = new Set([
      local?.start,
      ...source.definitions.map(({ identifier }) => identifier?.offset),
    ]);
    return source
      .named(word)
      .filter((name) => isCode(name) && isMeant(name))
      .map((name) => ({
        path: source.path,
        offset: name.start,
        name: word,
        role: isInImport(name) ? "import" : declared.has(name.start) ? "declaration" : "use",
      }));
  }

  private async declarationOf(context: Context, source: Source, name: Syntax): Promise<Place | undefined> {
    const spelt = source.textOf(name);
    const alias = source.named(spelt).find((other) => isInImport(other) && other.sibling(-1)?.type === "as");
    const word =
      alias && !isMember(name)
        ? source.textOf(source.names[source.names.indexOf(alias) - 1] as Syntax)
        : spelt;
    this.declaring ??= this.filesByName(context);
    const family = this.family(context, source.path);
    let fits: Definition[] = [];
    for (const path of new Set([source.path, ...((await this.declaring).get(word) ?? [])])) {
      if (this.family(context, path) !== family) continue;
      const other = await this.sources.get(path);
      const named = other.definitions.filter(
        (found) =>
          found.identifier?.text === word &&
          !isConstructor(found) &&
          (other === source || !found.symbol?.landmark),
      );
      fits.push(...named.filter((found) => mayMean(name, source, found)));
    }
    const qualifier = isMember(name) || isLabel(name) ? (qualifierOf(name, source.text) ?? "") : undefined;
    const isNear = qualifier === undefined || SELF.test(qualifier);
    const caller = source.enclosing(name.start).symbol;
    const ownType =
      caller && qualifier && qualifier === source.language.receiverIn?.(caller.signature)
        ? caller.owner
        : undefined;
    const preferences: ((found: Definition) => boolean)[] = [
      ({ path, parent }) => isNear && path === source.path && !!parent && holds(parent, name.start),
      (found) => !isNear && ownerOf(found).toLowerCase() === qualifier.toLowerCase(),
      (found) => ownerOf(found) === ownType,
      (found) => !isNear && !found.parent && posix.basename(posix.dirname(found.path)) === qualifier,
      // A definition before its prototype.
      ({ path, end }) => context.workspace.read(path)?.[end - 1] !== ";",
      ({ path }) => isNear && path === source.path,
      ({ symbol }) => symbol?.public === true,
      (found) => source.named(ownerOf(found)).length > 0,
      ({ path }) => posix.dirname(path) === posix.dirname(source.path),
    ];
    for (const preference of preferences) fits = preferring(fits, preference);
    const [first] = fits;
    if (fits.every(({ path, name: qualified }) => path === first?.path && qualified === first.name))
      return first?.identifier && { path: first.path, offset: first.identifier.offset };
    this.ambiguous.add(word);
    return undefined;
  }

  private async filesByName({ workspace }: Context): Promise<Map<string, Set<string>>> {
    const paths = new Map<string, Set<string>>();
    for (const file of (await indexTree(new Listing(workspace.root), { withSymbols: true })).files)
      for (const { name } of file.isData ? [] : flatten(file.symbols()?.symbols ?? [])) {
        const word = name.split(/\.|::/).at(-1) as string;
        paths.set(word, (paths.get(word) ?? new Set<string>()).add(file.path));
      }
    return paths;
  }

  private family({ workspace }: Context, path: string): string | undefined {
    return familyOf(languageOf(path, () => workspace.read(path)));
  }
}
