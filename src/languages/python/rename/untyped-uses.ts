// `x.name`, where nothing says what `x` is. Neither a rename nor the gate can follow it by type.

import { posix } from "node:path";
import type { Place } from "../../../base/places";
import { keyOf } from "../../../base/places";
import { ripgrep } from "../../../base/ripgrep";
import { escapeRegExp } from "../../../base/text";
import type { Namesakes } from "../../../refactor/likelihood";
import { isUnlikely } from "../../../refactor/likelihood";
import type { Finding } from "../../../refactor/renaming";
import { declarationOf, isImported, isParameter } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { isTestFile, modulePath } from "../file-names";
import { model } from "../model";
import { typeshedFolder } from "../project/layout";
import type { Navigator, Occurrence } from "../server/navigator";
import { fixtureValue } from "./fixtures";
import type { PythonClass } from "./hierarchy";
import { membersNamed } from "./hierarchy";
import { lastName } from "./names";
import type { Question } from "./probe";
import { probe } from "./probe";
import type { Subject } from "./uses";
import { homesOf, placeOf } from "./uses";

async function typeshedHas(pattern: string, ...flags: string[]): Promise<boolean> {
  return (
    (await ripgrep(typeshedFolder, [
      "--no-ignore",
      "--files-with-matches",
      ...flags,
      "--regexp",
      pattern,
      "./",
    ])) !== ""
  );
}

export function isLibraryMember(word: string): Promise<boolean> {
  return typeshedHas(`^\\s*((async )?def ${word}\\b|${word}\\s*(:[^,]*$|:.*\\]$|=))`);
}

/** After `hasattr(x, "name")`, basedpyright makes up a type for `x` that has the member. */
function isProbed(navigator: Navigator, { path, offset }: Occurrence, word: string): boolean {
  const text = navigator.textOf(path);
  const probes = text.matchAll(/\bhasattr\(\s*([^,]+),\s*["']([^"']+)["']/g);
  return [...probes].some(([, receiver, probed]) => probed === word && text.endsWith(`${receiver}.`, offset));
}

const UNTYPED = "a member of an untyped value";
/** A value of one of these types may be anything. */
const OPAQUE = /^(object|type|Any|Unknown|\w*Mock|\w*Proxy|ModuleType|SimpleNamespace)$/;

/** Decides by name alone: where nothing else has a member of this name, a use can mean only this one. */
export class Guesser {
  private constructor(
    private readonly subject: Subject,
    private readonly namesakes: Namesakes,
    /** The attributes that basedpyright cannot resolve. */
    readonly untyped: Occurrence[],
    readonly isUnique: boolean,
  ) {}

  static async of(subject: Subject): Promise<Guesser> {
    const { navigator, places, family, word } = subject;
    const isReachable = family.length > 0 || homesOf(subject).size > 0;
    const all = isReachable ? [...(await navigator.everywhere(word)).values()] : [];
    const others = all.filter((name) => !places.has(keyOf(name)));
    const rivals = new Set<string>();
    for (const { path, memberOf, role, scope } of others)
      if (memberOf !== undefined)
        rivals.add((await navigator.definitionAt({ path, offset: memberOf }))?.text ?? "");
      else if (role === "definition" && scope < 0) rivals.add(posix.basename(modulePath(path)));
    const untyped: Occurrence[] = [];
    let isInLibrary = false;
    for (const name of others.filter(
      ({ role, memberOf }) => role === "attribute" && memberOf === undefined,
    )) {
      const found = isProbed(navigator, name, word) ? [] : await navigator.ask("definition", name);
      const definitions = found.filter((place) => !place.offset || navigator.spells(place, word));
      if (!definitions.length) untyped.push(name);
      isInLibrary ||= definitions.some((place) => !navigator.isOwn(place));
    }
    // A method that calls `self.inner.name()` under its own name wraps something else.
    const wraps = untyped.some(({ path, scope }) => places.has(keyOf({ path, offset: scope })));
    isInLibrary ||= isReachable && (await isLibraryMember(word));
    const owners = family.filter(({ name }) => navigator.isOwn(name)).map(({ name }) => name.text);
    if (!family.length) owners.push(...[...homesOf(subject)].map((path) => posix.basename(modulePath(path))));
    const namesakes = { owners, rivals: [...rivals], isInLibrary };
    return new Guesser(subject, namesakes, untyped, !rivals.size && !isInLibrary && !wraps);
  }

  hasMember(name: string): boolean {
    return membersNamed(this.subject.family, name).length > 0;
  }

  /** Whether the other members that the code reads from the same variable are those of the renamed one's class. */
  private fits(receiver: Syntax): boolean | undefined {
    const { word, family, names } = this.subject;
    if (!family.length) return undefined;
    const isCalled = receiver.parent?.standsIn("call.function");
    const isProperty = names.some(({ decorators = "" }) => decorators.includes("property"));
    if (isCalled && isProperty) return false;
    const read = (receiver.closest("function_definition") ?? receiver)
      .find("attribute")
      .filter((access) => access.get("object")?.text === receiver.text)
      .map((access) => access.get("attribute")?.text ?? "")
      .filter((name) => name !== word && !/^(__|assert_|call|return_value)/.test(name));
    return read.length ? read.every((name) => this.hasMember(name)) : undefined;
  }

  /** `receiver` is unset where the code does not show it, as in a template. */
  judge(place: Place, receiver: Syntax | undefined, reason: string): Finding[] {
    const { navigator, family } = this.subject;
    const { path, offset } = place;
    const text = navigator.textOf(path);
    // Only a module can have a global as its member, and one without a type was loaded by its name.
    const loads = (module: string): boolean =>
      new RegExp(`["'./]${escapeRegExp(module)}(\\.py)?["']`).test(text);
    if (!family.length && !this.namesakes.owners.some(loads)) return [];
    if (this.isUnique) return [{ path, offset }];
    const before = receiver?.text ?? text.slice(Math.max(0, offset - 40), offset);
    const evidence = { receiver: before, text, fits: receiver && this.fits(receiver) };
    return [{ path, offset, reason, isUnlikely: isUnlikely(this.namesakes, evidence) }];
  }
}

/** Whether a value is itself imported from a module that is neither installed nor one of the symbol's. */
async function isFromMissingLibrary({ navigator, names }: Subject, receiver: Syntax): Promise<boolean> {
  const first = receiver.at(receiver.start);
  const declaration = /^[\p{ID_Continue}.]+$/u.test(receiver.text) ? declarationOf(first) : undefined;
  if (!declaration || !isImported(declaration)) return false;
  const [top = ""] = model.importOf(declaration).module.split(".");
  const mayBeOwn = !top || names.some(({ path }) => modulePath(path).split("/").includes(top));
  if (mayBeOwn) return false;
  const definitions = await navigator.ask("definition", placeOf(first));
  return definitions.every((place) => place.path === first.source.path || !navigator.isOwn(place));
}

/** Such as argparse's `Namespace`, which has whatever members it is asked for. */
export async function isOfLibraryClass(subject: Subject, receiver: Syntax): Promise<boolean> {
  const { navigator, family } = subject;
  if (!receiver.is("identifier attribute"))
    return /\b(parse_args|Namespace)$/.test(receiver.get("function")?.text ?? "");
  if (await isFromMissingLibrary(subject, receiver)) return true;
  const bases = new Set(family.map(({ name }) => keyOf(name)));
  const types = await navigator.ask("typeDefinition", {
    ...placeOf(receiver),
    offset: lastName(receiver) as number,
  });
  const nameOf = ({ path, offset }: Place): string =>
    /^\w*/.exec(navigator.textOf(path).substr(offset, 80))?.[0] ?? "";
  const isForeign = (type: Place): boolean =>
    !navigator.isOwn(type) &&
    !bases.has(keyOf(type)) &&
    !OPAQUE.test(nameOf(type)) &&
    !/^(None\w*|[A-Z]\w*(Error|Exception))?$/.test(nameOf(type));
  return types.length > 0 && types.every((type) => isForeign(type) && !/(typing|abc)\.pyi$/.test(type.path));
}

/** If the receiver starts with a test's parameter, the same access on what its fixture gives. */
async function throughFixture(navigator: Navigator, receiver: Syntax): Promise<Question | undefined> {
  const first = receiver.at(receiver.start);
  const parameter = first.is("identifier") ? declarationOf(first) : undefined;
  const at = parameter && isParameter(parameter) ? await fixtureValue(navigator, parameter) : undefined;
  // Arguments may name what the fixture cannot see, and seldom decide a type.
  return at && { at, receiver: `(${at.text})${receiver.text.slice(first.text.length)}` };
}

export async function untypedUses(subject: Subject, guesser: Guesser): Promise<Finding[]> {
  const { navigator } = subject;
  const open: { name: Occurrence; receiver?: Syntax; question?: Question }[] = [];
  for (const name of guesser.untyped) {
    const receiver = (await navigator.nodeAt(name)).parent?.get("object");
    if (receiver && (await isOfLibraryClass(subject, receiver))) continue;
    open.push({ name, receiver, question: receiver && (await throughFixture(navigator, receiver)) });
  }
  const answers = await probe(
    subject,
    open.flatMap(({ question }) => question ?? []),
  );
  return open.flatMap(({ name, receiver, question }) => {
    const answer = question && answers.shift();
    if (answer === "other") return [];
    return answer === "this" ? [name] : guesser.judge(name, receiver, UNTYPED);
  });
}

/** The members of a test's own class that has nothing but what the renamed member's class has. */
export async function standIns(subject: Subject, guesser: Guesser): Promise<Occurrence[]> {
  const { navigator, hierarchy, places, family, word } = subject;
  const found = new Map<PythonClass, Occurrence>();
  for (const name of family.length ? (await navigator.everywhere(word)).values() : []) {
    const { path, memberOf } = name;
    if (
      memberOf === undefined ||
      places.has(keyOf(name)) ||
      !(isTestFile(path) || path.endsWith("conftest.py"))
    )
      continue;
    const owner = await hierarchy.classAt({ path, offset: memberOf });
    if (!owner || owner.name.bases?.length || found.has(owner)) continue;
    const methods = owner.members.filter(({ role, text }) => role === "definition" && !text.startsWith("_"));
    const isNamedAfter = family.some(
      (each) => navigator.isOwn(each.name) && owner.name.text.includes(each.name.text),
    );
    const isUsedWith =
      subject.names.some((use) => use.path === path) || /Fake|Mock|Stub|Dummy/.test(owner.name.text);
    if (
      isNamedAfter ||
      (isUsedWith && name.role === "definition" && methods.every(({ text }) => guesser.hasMember(text)))
    )
      found.set(owner, name);
  }
  return [...found.values()];
}
