// basedpyright accepts any use of a name whose import failed. This tells which code rests on such a name.
import { posix } from "node:path";
import type { Context } from "../../../base/context";
import type { Gap } from "../../../base/errors";
import { holds, type Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { keyOf, linesOf } from "../../../base/places";
import { Navigator } from "../server/navigator";
import type { Libraries } from "./libraries";
import { type Reference, type References, referencesIn } from "./references";

const BUNDLED_STUBS = /typeshed-fallback\/stubs\//;

/** For each file, the names whose types are not known there, and why. */
export type UnknownNames = Map<string, Map<string, Gap>>;

export class Unknowns {
  private readonly models = new Map<string, Promise<References>>();
  private readonly followed = new Map<string, Gap | undefined>();
  private navigator: Promise<Navigator> | undefined;

  constructor(
    private readonly context: Context,
    private readonly names: UnknownNames,
    private readonly sources: ReadonlySet<string>,
    private readonly libraries: Libraries,
  ) {}

  /** For after `names` has grown. */
  forget(): void {
    this.followed.clear();
  }

  modelOf(path: string): Promise<References> {
    return remembered(this.models, path, () => referencesIn(linesOf(this.context.workspace, path).text));
  }

  /** Why a name in one of `ranges` has no known type, if it is for one of these reasons. */
  async gapIn(path: string, ranges: Range[]): Promise<Gap | undefined> {
    if (!this.names.size || !ranges.length) return undefined;
    const { references } = await this.modelOf(path);
    const settled = new Set<number | undefined>();
    const within = references.filter(({ offset }) => ranges.some((range) => holds(range, offset)));
    // Backwards, since the receiver of a member that the project declares no longer matters.
    for (const reference of within.reverse()) {
      if (settled.has(reference.offset)) continue;
      const definitions = await this.definitionsOf({ path, offset: reference.offset });
      const own = definitions.filter((place) => this.sources.has(place.path));
      if (own.length) settled.add(reference.receiver);
      const isUnresolved = definitions.every((place) => BUNDLED_STUBS.test(place.path));
      let gap = isUnresolved
        ? await this.gapOfName(path, reference)
        : await this.gapIn(path, reference.bases ?? []);
      for (const place of own) gap ??= await this.follow(place);
      if (gap) return gap;
    }
    return undefined;
  }

  private async definitionsOf(place: Place): Promise<Place[]> {
    this.navigator ??= Navigator.open(this.context, place.path);
    return (await this.navigator).ask("definition", place);
  }

  private async gapOfName(
    path: string,
    { name, isAttribute, receiver }: Reference,
  ): Promise<Gap | undefined> {
    if (!isAttribute) return this.gapOfImported(path, name);
    if (receiver === undefined) return undefined;
    const [module] = await this.definitionsOf({ path, offset: receiver });
    return module?.offset === 0 ? this.gapOfImported(module.path, name) : undefined;
  }

  /** A module of the project may pass a library's name on. */
  private async gapOfImported(path: string, name: string, seen: string[] = []): Promise<Gap | undefined> {
    let gap = this.names.get(path)?.get(name);
    if (gap || seen.includes(path) || !this.sources.has(path)) return gap;
    for (const { module, moduleOffset, member, binds } of await this.libraries.importsIn(path)) {
      if (!member || (member !== "*" && binds !== name)) continue;
      const [source] = module.endsWith(".")
        ? [{ path: posix.join(path, "../".repeat(module.length), "__init__.py") }]
        : await this.definitionsOf({ path, offset: moduleOffset + module.length - 1 });
      if (source)
        gap ??= await this.gapOfImported(source.path, member === "*" ? name : member, [...seen, path]);
    }
    return gap;
  }

  private async follow({ path, offset }: Place): Promise<Gap | undefined> {
    const key = keyOf({ path, offset });
    if (this.followed.has(key)) return this.followed.get(key);
    // A definition may lead back to itself.
    this.followed.set(key, undefined);
    const { bindings } = await this.modelOf(path);
    const gap = await this.gapIn(path, bindings.findLast((each) => holds(each, offset))?.sources ?? []);
    this.followed.set(key, gap);
    return gap;
  }
}
