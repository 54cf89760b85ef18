import type { Context } from "../../../base/context";
import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { append } from "../../../base/maps";
import { pathText, say, someOf, type Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf } from "../../../base/places";
import { refuseCapture } from "../../../refactor/capture";
import type { Renamed, Renamer } from "../../../refactor/renaming";
import { isTestFile } from "../file-names";
import { KEYWORDS } from "../keywords";
import { Navigator, type Occurrence } from "../server/navigator";
import { lineageOf, membersNamed, type PythonClass } from "./hierarchy";
import { protocolsWith } from "./protocols";
import { untypedUses } from "./untyped-uses";
import { references, type SymbolUses, UseFinder } from "./uses";

const SPECIAL = /^__\w+__$/;
const RECORD_DECORATOR = /dataclass|\battrs?\b|define|frozen/;
const RECORD_BASE = /^(NamedTuple|TypedDict|\w*Enum|\w*(Model|Schema|Serializer|Settings|Struct|Form))/;
const MAX_LISTED = 20;

function refuseBadName(to: string): void {
  if (KEYWORDS.has(to)) throw new Refusal(`"${to}" is a Python keyword; choose another name`);
  if (!/^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(to) || to !== to.normalize("NFKC"))
    throw new Refusal(`"${to}" is not a valid Python name; choose another name`);
}

async function refuseForeign(
  navigator: Navigator,
  { names, family }: SymbolUses,
  from: string,
): Promise<void> {
  const outside = (place: Place, verb: string): Refusal =>
    new Refusal(say`"${from}" ${verb} outside the project, in ${navigator.where(place)}`);
  const inherited = membersNamed(family, from).find((member) => !navigator.isOwn(member));
  if (inherited) throw outside(inherited, "overrides a member that is declared");
  const isModule = new Refusal(`"${from}" is a module; move its file instead`);
  if (names.some(({ role }) => role === "module")) throw isModule;
  const isDeclared = names.some(({ role, binds, memberOf }) => (binds && role !== "imported") || memberOf);
  for (const name of isDeclared ? names.filter(({ role }) => role === "imported") : names) {
    const definitions = await navigator.ask("definition", name);
    const foreign = definitions.find((definition) => !navigator.isOwn(definition));
    if (foreign) throw outside(foreign, "is declared");
    if (definitions.some((place) => place.offset === 0 && !navigator.spells(place, from))) throw isModule;
    if (!definitions.length && (!isDeclared || !name.otherHalf))
      throw new Refusal(say`the declaration of "${from}" at ${navigator.where(name)} is not in the project`);
  }
}

/** Python and pytest look some things up by their names. */
async function refuseNamedByConvention(
  navigator: Navigator,
  uses: SymbolUses,
  from: string,
  to: string,
): Promise<void> {
  const special = [from, to].find((name) => SPECIAL.test(name));
  if (special && (uses.family.length || /^__(init|new|init_subclass|all|getattr|dir)__$/.test(special)))
    throw new Refusal(`Python gives "${special}" a meaning of its own; use edit`);
  for (const name of uses.names) {
    const isInjected = name.role === "parameter" && !/^(self|cls)$/.test(from);
    const owner = isInjected ? await navigator.definitionAt({ path: name.path, offset: name.scope }) : name;
    const decorators = owner?.decorators ?? "";
    const isTest = /^test/.test(owner?.text ?? "") && isTestFile(name.path);
    const isFixture = /\bfixture\b/.test(decorators) && (isInjected || !/\bname\s*=/.test(decorators));
    if (isFixture || (isInjected && isTest && !/\bpatch\b/.test(decorators)))
      throw new Refusal(say`pytest matches "${from}" (${navigator.where(name)}) by its name; use edit`);
  }
}

async function refuseCollision(
  navigator: Navigator,
  { names, family }: SymbolUses,
  to: string,
): Promise<void> {
  const scopeOf = ({ path, scope }: { path: string; scope: number }): string =>
    keyOf({ path, offset: scope });
  const scopes = new Set(names.filter(({ binds }) => binds).map(scopeOf));
  const existing = [...(await navigator.everywhere(to)).values()];
  const [taken] = [
    ...existing.filter((name) => name.binds && scopes.has(scopeOf(name))),
    ...membersNamed(family, to),
  ];
  if (taken) throw new Refusal(say`"${to}" already exists at ${navigator.where(taken)}; choose another name`);
}

function isRecord(navigator: Navigator, owner: PythonClass): boolean {
  return lineageOf(owner).some(
    ({ name: { path, decorators = "", bases = [] } }) =>
      RECORD_DECORATOR.test(decorators) ||
      bases.some((offset) => RECORD_BASE.test(navigator.textOf(path).substr(offset, 80))),
  );
}

function listed(navigator: Navigator, places: Place[]): Wording {
  return someOf(
    places.map((place) => navigator.where(place)),
    MAX_LISTED,
  );
}

/** In `name = wrap(module.name)`, the side that is not renamed. Also a function `name` that uses the renamed one. */
async function namesakesOf(
  navigator: Navigator,
  { places, names }: SymbolUses,
  from: string,
): Promise<Place[]> {
  const isGlobal = ({ binds, scope }: Occurrence): boolean => binds && scope < 0;
  const isMember = ({ role }: Occurrence): boolean => role === "attribute";
  if (!names.some(isGlobal)) return [];
  const others = [...(await navigator.everywhere(from)).values()].filter((name) => !places.has(keyOf(name)));
  const keysOf = (name: Occurrence): string[] => [
    String(navigator.where(name)),
    keyOf({ path: name.path, offset: isGlobal(name) ? name.offset : name.scope }),
  ];
  const touching = (candidates: Occurrence[], renamed: Occurrence[]): Place[] => {
    const keys = new Set(renamed.flatMap(keysOf));
    return candidates.filter((name) => keysOf(name).some((key) => keys.has(key)));
  };
  const declarations = names.filter((name) => isGlobal(name) && name.role === "variable");
  return [
    ...touching(others.filter(isGlobal), names.filter(isMember)),
    ...touching(others.filter(isMember), declarations),
  ];
}

async function warningsFor(
  navigator: Navigator,
  uses: SymbolUses,
  inferred: Place[],
  from: string,
  to: string,
): Promise<Wording[]> {
  const fields = membersNamed(
    uses.family.filter((owner) => isRecord(navigator, owner)),
    from,
  ).filter(({ role }) => role === "variable");
  const notes: [Place[], string][] = [
    [fields, `"${from}" is a field, so its key changes wherever it is serialised or stored`],
    [
      await namesakesOf(navigator, uses, from),
      `another "${from}" wraps this one or is wrapped by it, and keeps its name; if the two must match, rename both`,
    ],
    [inferred, `renamed on objects of unknown type, as nothing else has a member "${from}"`],
    [
      fields.length ? [] : uses.family.flatMap(({ unknownBase }) => unknownBase ?? []),
      `a base class could not be resolved; check that it does not use "${from}" or "${to}"`,
    ],
  ];
  return notes.flatMap(([places, note]) => (places.length ? say`${note}: ${listed(navigator, places)}` : []));
}

async function rename(context: Context, place: Place, from: string, to: string): Promise<Renamed> {
  refuseBadName(to);
  const navigator = await Navigator.open(context, place.path);
  if (!navigator.isOwn(place))
    throw new Refusal(say`${pathText(place.path)} belongs to an installed library`);
  const uses = await new UseFinder(navigator).find(place, from);
  if (!uses.names.length) throw new Refusal(say`"${from}" at ${navigator.where(place)} is not a symbol`);
  await refuseNamedByConvention(navigator, uses, from, to);
  await refuseForeign(navigator, uses, from);
  await refuseCollision(navigator, uses, to);
  const { inferred, doubtful } = await untypedUses(navigator, uses, from);
  // Renamed or left, such a use may break, and the gate would see neither.
  if (doubtful.length)
    throw new Refusal(
      say`".${from}" is read from a value of unknown type, and may or may not be this member: ${listed(navigator, doubtful)}; annotate each such value, or use edit`,
    );
  const isUncalled = !inferred.length && uses.names.every(({ binds }) => binds);
  // One method such as `close` may be a coincidence, unless nothing here calls it. Two of a protocol are not.
  const isImplemented = (others: string[]): boolean =>
    isUncalled || others.some((other) => membersNamed(uses.family, other).length);
  if (uses.family.length && protocolsWith(from).some(isImplemented))
    throw new Refusal(
      `the standard library calls a method named "${from}" on any object that has it; use edit`,
    );

  const before = [...uses.places.values()];
  const edits = new Map<string, TextEdit[]>();
  for (const { path, offset } of [...before, ...inferred])
    append(edits, path, { start: offset, end: offset + from.length, text: to });
  await refuseCapture(context.workspace, { place, to, edits, before }, (workspace, moved) =>
    references({ ...context, workspace }, moved, to),
  );

  return { edits, warnings: await warningsFor(navigator, uses, inferred, from, to) };
}

export const renamer: Renamer = { rename, references };
