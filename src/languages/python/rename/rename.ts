import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { pathText, say, someOf, type Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf } from "../../../base/places";
import { refuseCapture } from "../../../refactor/capture";
import type { Finding, Renamed, Renamer, UnsureRename } from "../../../refactor/renaming";
import { editsAt, isUnsure, mergedEdits } from "../../../refactor/renaming";
import { templateUses } from "../../../refactor/template-uses";
import { computedLookups } from "../computed-names";
import { modulePath } from "../file-names";
import { KEYWORDS } from "../keywords";
import { refuseIfPickled } from "../pickles";
import { Navigator, type Occurrence } from "../server/navigator";
import { matchedByPytest } from "./fixtures";
import { isRecord, membersNamed } from "./hierarchy";
import { mangledUses } from "./mangled";
import { protocolsWith } from "./protocols";
import { refuseStoredField } from "./stored-fields";
import { stringUses } from "./string-uses";
import { Guesser, standIns, untypedUses } from "./untyped-uses";
import type { Subject } from "./uses";
import { homesOf, references, type SymbolUses, UseFinder } from "./uses";

const SPECIAL = /^__\w+__$/;
const DISPATCHER = /^(Cmd|BaseHTTPRequestHandler|NodeVisitor)$/;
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

/** Python, its library and the project's own code look some things up by their names. */
function refuseNamedByConvention({ navigator, family, word }: Subject, to: string): void {
  const special = [word, to].find((name) => SPECIAL.test(name));
  if (special && (family.length || /^__(init|new|init_subclass|all|getattr|dir)__$/.test(special)))
    throw new Refusal(`Python gives "${special}" a meaning of its own; use edit`);
  const dispatcher = family.find(({ name }) => !navigator.isOwn(name) && DISPATCHER.test(name.text));
  if (dispatcher && /^(do|help|complete|visit)_/.test(word))
    throw new Refusal(`${dispatcher.name.text} calls "${word}" by its name; use edit`);
  for (const path of new Set(family.filter(({ name }) => navigator.isOwn(name)).map(({ name }) => name.path)))
    for (const { prefix, offset } of computedLookups(navigator.textOf(path), word))
      throw new Refusal(
        say`${navigator.where({ path, offset })} finds the members "${prefix}…" by a computed name; use edit`,
      );
}

/** Imports of the name from a module that could not be found, but is called as the symbol's is. */
async function unresolvedImports(subject: Subject): Promise<Occurrence[]> {
  const { navigator, places, word } = subject;
  const modules = new Set([...homesOf(subject)].map((path) => posix.basename(modulePath(path))));
  const found: Occurrence[] = [];
  for (const name of (await navigator.everywhere(word)).values()) {
    if (name.role !== "imported" || places.has(keyOf(name))) continue;
    const module = (await navigator.nodeAt(name)).closest("import_from_statement")?.get("module_name")?.text;
    if (modules.has(module?.split(".").at(-1) ?? "") && !(await navigator.ask("definition", name)).length)
      found.push(name);
  }
  return found;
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
      membersNamed(uses.family, from).some(({ role }) => role !== "definition")
        ? membersNamed(uses.family, "__setstate__")
        : [],
      `pickles that were stored with the attribute "${from}" may no longer load`,
    ],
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

/** One method such as `close` may be a coincidence, unless nothing here calls it. Two of a protocol are not. */
function refuseProtocolMethod({ family, names, word }: Subject, findings: Finding[]): void {
  const isUncalled = !findings.length && names.every(({ binds }) => binds);
  const isImplemented = (others: string[]): boolean =>
    isUncalled || others.some((other) => membersNamed(family, other).length);
  if (family.length && protocolsWith(word).some(isImplemented))
    throw new Refusal(
      `the standard library calls a method named "${word}" on any object that has it; use edit`,
    );
}

async function rename(
  context: Context,
  place: Place,
  from: string,
  to: string,
  also: Place[] = [],
): Promise<Renamed> {
  refuseBadName(to);
  const navigator = await Navigator.open(context, place.path);
  if (!navigator.isOwn(place))
    throw new Refusal(say`${pathText(place.path)} belongs to an installed library`);
  const finder = new UseFinder(navigator);
  const starts = [place, ...also];
  let uses = await finder.find(starts, from);
  if (!uses.names.length) throw new Refusal(say`"${from}" at ${navigator.where(place)} is not a symbol`);
  const matched = await matchedByPytest(navigator, uses.names, from);
  if (matched.length) {
    starts.push(...matched);
    uses = await finder.find(starts, from);
  }
  const subject = { ...uses, navigator, hierarchy: finder.hierarchy, word: from };
  refuseNamedByConvention(subject, to);
  await refuseForeign(navigator, uses, from);
  await refuseCollision(navigator, uses, to);
  const isStored = ({ binds, scope, memberOf, role }: Occurrence): boolean =>
    memberOf === undefined ? binds && scope < 0 && role === "definition" : role !== "definition";
  await refuseIfPickled(
    context.workspace,
    uses.names.filter(isStored).map(({ path }) => path),
    [from],
  );

  const guesser = await Guesser.of(subject);
  const untyped = await untypedUses(subject, guesser);
  const templates = uses.family.length ? await templateUses(context.workspace, from) : [];
  const findings = [
    ...untyped,
    ...(await stringUses(subject, guesser)),
    ...templates.flatMap((each) => guesser.judge(each, undefined, "a member in a template")),
  ];
  refuseProtocolMethod(subject, findings);
  const certain = findings.filter((finding) => !isUnsure(finding));
  await refuseStoredField(subject, [...uses.names, ...certain]);
  const settled = new Set(certain.map(keyOf));
  const unsure: UnsureRename[] = findings.filter(isUnsure).filter((finding) => !settled.has(keyOf(finding)));
  const symbols: [Occurrence[], string][] = [
    [await standIns(subject, guesser), "a member of a class that may stand in for this one"],
    [await unresolvedImports(subject), "an import from a module that was not found"],
  ];
  for (const [names, reason] of symbols)
    for (const { path, offset } of names) {
      const { places } = await finder.find([{ path, offset }], from);
      unsure.push({ path, offset, reason, edits: editsAt([...places.values()], from, to) });
    }

  const inferred = untyped.filter((finding) => guesser.isUnique && !isUnsure(finding));
  const warnings = await warningsFor(navigator, uses, inferred, from, to);
  const before = [...uses.places.values()];
  const mangled = await mangledUses(subject, to);
  unsure.push(...mangled.unsure);
  const edits = mergedEdits(editsAt([...before, ...certain], from, to), mangled.edits);
  // Only what was resolved before can be compared with what is resolved afterwards.
  // Types in strings are left out, as basedpyright finds them only once it has evaluated their calls.
  const own = editsAt(before, from, to);
  await refuseCapture(
    context.workspace,
    { places: starts, to, edits: own, before: uses.names },
    async (workspace, moved) => {
      const after = new UseFinder(await Navigator.open({ ...context, workspace }, place.path));
      return (await after.find(moved, to)).names;
    },
  );
  return { edits, unsure, warnings };
}

export const renamer: Renamer = { rename, references };
