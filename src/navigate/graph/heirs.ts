// Subtypes and overrides without a compiler: a type is below whatever its header names as a base.

import { holds, type Range } from "../../base/lines";
import { groupBy } from "../../base/maps";
import type { Place } from "../../base/places";
import { preferring } from "../../syntax/selector";
import type { Syntax } from "../../syntax/tree";
import type { Definition, Source } from "./source";

/** The files of the subject's language that hold a word. */
export type Holders = (word: string) => Promise<Source[]>;

/** Where a type names its bases. The grammars agree on little here. */
const BASES = `superclass super_interfaces extends_interfaces base_list base_clause
  class_interface_clause delegation_specifier inheritance_specifier extends_clause implements_clause
  extends_type_clause class_heritage class_definition.superclasses impl_item.trait trait_item.bounds`;
/** What may stand between a base's name and that place. Arguments and type arguments may not. */
const AROUND_BASE = `type_list user_type user_defined_type generic_type.type generic_type. generic_name
  qualified_name scoped_type_identifier scope_resolution.name
  member_expression.property attribute.attribute subscript.value constructor_invocation explicit_delegation
  primary_constructor_base_type.type stable_type_identifier trait_bounds class_definition.superclasses`;
const METHODS = "method_declaration.name function_declaration.name function_definition.name";
const MIXIN = /^(include|prepend)\b/;
const NOT_INHERITED = /\b(static|final)\b[^(]*\(/;

export const isType = ({ kind }: Definition): boolean =>
  /^(class|interface|struct|enum|type|impl)$/.test(kind);

const lastWord = (name: string): string => name.split(/\.|::/).at(-1) as string;
const typeOf = ({ symbol, parent }: Definition): string =>
  lastWord(symbol?.owner ?? parent?.symbol?.name ?? "");
const arityOf = ({ symbol }: Definition): number | undefined => symbol?.parameters?.length;
const placeOf = ({ path, identifier, start }: Definition): Place => ({
  path,
  offset: identifier?.offset ?? start,
});

function namesBase(name: Syntax, source: Source): boolean {
  // The `a` of `a.B` only qualifies.
  if (/^(\.|::|\\)$/.test(name.sibling(1)?.type ?? "")) return false;
  if (name.standsIn("argument_list") && name.parent?.standsIn("class_definition.superclasses")) return true;
  const call = name.standsIn("argument_list") ? name.parent?.parent : undefined;
  if (call) return call.is("call") && MIXIN.test(source.textOf(call));
  const base = name.through(AROUND_BASE);
  return base.standsIn(BASES) || !!base.parent?.standsIn("class_definition.superclasses");
}

/** The body of `new Base() { … }`. */
function anonymousBody(name: Syntax): Syntax | undefined {
  const type = name.through(AROUND_BASE);
  return type.standsIn("object_creation_expression.type")
    ? type.parent?.children.find((child) => child.is("class_body"))
    : undefined;
}

interface Heirs {
  named: Definition[];
  anonymous: { source: Source; name: Syntax; body: Range }[];
}

async function declaredHeirs(type: string, holders: Holders): Promise<Heirs> {
  const named = new Set<Definition>();
  const anonymous: Heirs["anonymous"] = [];
  const words = new Set([type]);
  const add = (heir: Definition | undefined): void => {
    if (!heir?.symbol) return;
    named.add(heir);
    words.add(lastWord(heir.symbol.name));
  };
  for (const word of words)
    for (const source of await holders(word)) {
      for (const each of source.definitions.filter(isType))
        if (source.language.basesIn?.(each.symbol?.signature ?? "").includes(word)) add(each);
      for (const name of source.named(word)) {
        const isBase = namesBase(name, source);
        const body = isBase ? name.closest("object_literal") : anonymousBody(name);
        if (body) anonymous.push({ source, name, body });
        else if (isBase) add(source.definitions.findLast((each) => holds(each, name.start)));
      }
    }
  return { named: [...named], anonymous };
}

async function membersNamed(word: string, holders: Holders): Promise<Definition[]> {
  return (await holders(word)).flatMap(({ definitions }) =>
    definitions.filter((each) => each.identifier?.text === word && typeOf(each) && !each.symbol?.landmark),
  );
}

/** Where interfaces are not declared: the types that have all of its methods. */
async function matchingHeirs(type: Definition, home: Source, holders: Holders): Promise<Heirs> {
  let words: string[] | undefined;
  for (const required of home.definitions.filter(
    ({ parent, kind }) => parent === type && kind === "method",
  )) {
    const methods = await membersNamed(required.identifier?.text ?? "", holders);
    const owners = methods
      .filter((each) => each.symbol?.owner && arityOf(each) === arityOf(required))
      .map(typeOf);
    words = owners.filter((owner) => words?.includes(owner) ?? true);
  }
  const named: Definition[] = [];
  for (const word of new Set(words))
    for (const { definitions } of await holders(word))
      named.push(...definitions.filter((each) => isType(each) && each.name === word));
  return { named, anonymous: [] };
}

function heirsOf(type: Definition | undefined, word: string, home: Source, holders: Holders): Promise<Heirs> {
  return home.language.implicitInterfaces && type?.kind === "interface"
    ? matchingHeirs(type, home, holders)
    : declaredHeirs(word, holders);
}

export async function implementationsByName(
  subject: Definition,
  home: Source,
  holders: Holders,
): Promise<Place[]> {
  const word = subject.identifier?.text as string;
  if (isType(subject) || subject.kind === "namespace") {
    const { named, anonymous } = await heirsOf(subject, word, home, holders);
    return [
      ...named.map(placeOf),
      ...anonymous.map(({ source, name }) => ({ path: source.path, offset: name.start })),
    ];
  }
  const owner = typeOf(subject);
  if (!owner || NOT_INHERITED.test(subject.symbol?.signature ?? "")) return [];
  const { named, anonymous } = await heirsOf(subject.parent, owner, home, holders);
  const heirs = new Set(named);
  const words = new Set(named.map(({ name }) => lastWord(name)));
  const members = (await membersNamed(word, holders)).filter(
    (each) =>
      (each.symbol?.owner ? words.has(typeOf(each)) : heirs.has(each.parent as Definition)) &&
      (!home.language.hasOverloads || arityOf(each) === arityOf(subject)),
  );
  const parameters = ({ symbol }: Definition): string => /\(.*\)/s.exec(symbol?.signature ?? "")?.[0] ?? "";
  // Of one type's namesakes: a definition before its prototype, and the overload that is spelt alike.
  const overrides = [
    ...groupBy(members, (each) => (each.symbol?.owner ? typeOf(each) : each.parent)).values(),
  ].flatMap((same) => preferring(same, (each) => parameters(each) === parameters(subject)));
  const defined = new Set(overrides.filter(({ symbol }) => symbol?.owner).map(typeOf));
  return [
    ...overrides.filter((each) => each.symbol?.owner || !defined.has(typeOf(each))).map(placeOf),
    ...anonymous.flatMap(({ source, body }) =>
      source
        .named(word)
        .filter((name) => name.standsIn(METHODS) && holds(body, name.start))
        .map(({ start }) => ({ path: source.path, offset: start })),
    ),
  ];
}
