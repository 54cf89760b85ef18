// Classes and their relatives. basedpyright takes a member and its override for unrelated symbols.

import { remembered } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { keyOf } from "../../../base/places";
import type { Syntax } from "../../../syntax/tree";
import type { Navigator, Occurrence } from "../server/navigator";

export interface PythonClass {
  name: Occurrence;
  members: Occurrence[];
  bases: PythonClass[];
  /** A base that could not be resolved, as when its library is not installed. */
  unknownBase?: Place;
  isProtocol: boolean;
}

/** The class and all that it inherits from. */
export function lineageOf(start: PythonClass): PythonClass[] {
  const lineage = new Set([start]);
  for (const { bases } of lineage) for (const base of bases) lineage.add(base);
  return [...lineage];
}

export function membersNamed(classes: Iterable<PythonClass>, word: string): Occurrence[] {
  return [...classes].flatMap(({ members }) => members.filter(({ text }) => text === word));
}

const RECORD_DECORATOR = /dataclass|\battrs?\b|define|frozen/;
const RECORD_BASE = /^(NamedTuple|TypedDict|\w*Enum|\w*(Model|Schema|Serializer|Settings|Struct|Form))/;

export function hasBase(navigator: Navigator, owner: PythonClass, base: RegExp): boolean {
  return lineageOf(owner).some(({ name: { path, bases = [] } }) =>
    bases.some((offset) => base.test(navigator.textOf(path).substr(offset, 80))),
  );
}

/** Whether its fields are the keywords of its constructor, and the keys of its data. */
export function isRecord(navigator: Navigator, owner: PythonClass): boolean {
  const isDecorated = lineageOf(owner).some(({ name }) => RECORD_DECORATOR.test(name.decorators ?? ""));
  return isDecorated || hasBase(navigator, owner, RECORD_BASE);
}

function satisfies(candidate: PythonClass, protocol: PythonClass): boolean {
  const lineage = lineageOf(candidate);
  const required = lineageOf(protocol).flatMap(({ isProtocol, members }) => (isProtocol ? members : []));
  return required.every(({ text }) => membersNamed(lineage, text).length > 0);
}

/** Whether a mention of a class may make it a base, there or under another name. */
function mayBeBase(name: Syntax): boolean {
  const value = name.standsIn("attribute.attribute") ? (name.parent as Syntax) : name;
  if (name.closest("type"))
    return name.path().some((each) => each.is("type") && /\b[Tt]ype\[/.test(each.text));
  const taker = value.through("tuple").standsIn("argument_list") && value.closest("call")?.get("function");
  if (taker && /^is(instance|subclass)$/.test(taker.text)) return false;
  return !value
    .through("dotted_name")
    .standsIn("call.function attribute.object class_definition.name import_from_statement");
}

export class Hierarchy {
  private readonly classes = new Map<string, PythonClass>();
  private readonly mentions = new Map<string, Promise<PythonClass[]>>();

  constructor(private readonly navigator: Navigator) {}

  async classAt(place: Place): Promise<PythonClass | undefined> {
    const { navigator } = this;
    const known = this.classes.get(keyOf(place));
    const name = await navigator.definitionAt(place);
    if (known || !name?.bases) return known;
    const members = (await navigator.namesIn(place.path)).filter(({ memberOf }) => memberOf === place.offset);
    const found: PythonClass = { name, members, bases: [], isProtocol: false };
    this.classes.set(keyOf(place), found);
    for (const offset of name.bases) {
      const base = { path: place.path, offset };
      if (navigator.spells(base, "Protocol")) found.isProtocol = true;
      if (["Protocol", "Generic"].some((word) => navigator.spells(base, word))) continue;
      // The second question sees through `Base = Other`.
      const resolved = await this.classesAt(await navigator.ask("definition", base));
      if (!resolved.length)
        resolved.push(...(await this.classesAt(await navigator.ask("typeDefinition", base))));
      if (!resolved.length) found.unknownBase = base;
      found.bases.push(...resolved);
    }
    return found;
  }

  private async classesAt(places: Place[]): Promise<PythonClass[]> {
    const found: (PythonClass | undefined)[] = [];
    for (const place of places) found.push(await this.classAt(place));
    return found.filter((item) => item !== undefined);
  }

  /** The classes of the files that name `word`. */
  private near(word: string): Promise<PythonClass[]> {
    return remembered(this.mentions, word, async () => {
      const paths = new Set([...(await this.navigator.everywhere(word)).values()].map(({ path }) => path));
      return this.classesIn(paths);
    });
  }

  private async classesIn(paths: Set<string>): Promise<PythonClass[]> {
    const names = await Promise.all([...paths].map((path) => this.navigator.namesIn(path)));
    return this.classesAt(names.flat().filter(({ bases }) => bases));
  }

  /** The classes that may derive from `base`. A file that only calls it, or names it as a type, has none. */
  private async possibleHeirsOf(base: PythonClass): Promise<PythonClass[]> {
    const { navigator } = this;
    if (base.isProtocol) return this.near(base.name.text);
    const paths = new Set<string>();
    for (const name of (await navigator.everywhere(base.name.text)).values())
      if (!paths.has(name.path) && mayBeBase(await navigator.nodeAt(name))) paths.add(name.path);
    return this.classesIn(paths);
  }

  /** The project's protocols that have the member `word`, and that `start` satisfies. */
  async protocolsOf(start: PythonClass, word: string): Promise<PythonClass[]> {
    return (await this.near(word)).filter(
      (other) =>
        other !== start && other.isProtocol && membersNamed([other], word).length && satisfies(start, other),
    );
  }

  /** The project's classes that inherit from `start`, or that satisfy it if it is a protocol. */
  async heirsOf(start: PythonClass): Promise<PythonClass[]> {
    const heirs = new Set([start]);
    for (const { text } of start.isProtocol ? start.members.slice(0, 1) : [])
      for (const other of await this.near(text))
        if (!other.isProtocol && satisfies(other, start)) heirs.add(other);
    for (const base of heirs)
      for (const other of await this.possibleHeirsOf(base)) if (other.bases.includes(base)) heirs.add(other);
    return [...heirs].slice(1);
  }

  /**
   * The classes that share the member `word` with `start`: by inheritance, as bases of one class, or by
   * satisfying a protocol. All that they inherit from is included.
   */
  async familyOf(start: PythonClass, word: string): Promise<PythonClass[]> {
    const candidates = await this.near(word);
    const hasMember = (item: PythonClass): boolean => membersNamed(lineageOf(item), word).length > 0;
    const sharing = new Set([start]);
    for (const current of sharing) {
      // Two classes that only share a library's base have nothing to do with each other.
      if (!this.navigator.isOwn(current.name)) continue;
      const neighbours = [...candidates, ...(await this.possibleHeirsOf(current))];
      const isLinked = (other: PythonClass): boolean =>
        other.bases.includes(current) ||
        (current.isProtocol && !other.isProtocol && satisfies(other, current)) ||
        (other.isProtocol && !current.isProtocol && hasMember(other) && satisfies(current, other));
      for (const other of [...current.bases.filter(hasMember), ...neighbours.filter(isLinked)])
        sharing.add(other);
    }
    return [...new Set([...sharing].flatMap(lineageOf))];
  }
}
