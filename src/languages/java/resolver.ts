// The call graph's questions, answered by javac. The build is not asked, since that could run the project's code.
import { groupBy } from "../../base/maps";
import { keyOf } from "../../base/places";
import type { Resolver, Usage } from "../../semantics/resolver";
import { familyOf, namesOf, occurrenceAt, placeOf } from "./names";

export const resolver: Resolver = {
  async usesOf(context, place, name) {
    const meanings = await namesOf(context, false).of(name, place.path);
    const own = occurrenceAt(meanings.occurrences, place);
    if (!own) return [];
    // A call through an interface or a base class may run this method.
    const above = own.kind === "METHOD" ? meanings.below.filter(([lower]) => lower === own.symbol) : [];
    const symbols = new Set([own.symbol, ...above.map(([, upper]) => upper).filter(placeOf)]);
    const isMember = /METHOD|FIELD/.test(own.kind);
    // A constructor spells its class's name, which a rename must follow, but does not use the class.
    const declared = new Set(meanings.occurrences.filter(({ role }) => role === "declaration").map(keyOf));
    return meanings.occurrences.flatMap(({ path, offset, role, symbol }): Usage | [] => {
      if (role === "unknown") return isMember ? { path, offset, name, role: "use", isUnknown: true } : [];
      if (role === "doc" || !symbols.has(symbol)) return [];
      return { path, offset, name, role: declared.has(keyOf({ path, offset })) ? "declaration" : role };
    });
  },
  async declarationsOf(context, path, offsets) {
    const byOffset = groupBy(await namesOf(context, false).in([path]), ({ offset }) => offset);
    // A constructor that is not written leaves its class.
    return offsets.map((offset) =>
      byOffset
        .get(offset)
        ?.map(({ symbol }) => placeOf(symbol))
        .find(Boolean),
    );
  },
  async implementationsOf(context, place, name) {
    const meanings = await namesOf(context, false).of(name, place.path);
    const [, ...lower] = familyOf(meanings, [keyOf(place)], false);
    return lower.flatMap((symbol) => placeOf(symbol) ?? []);
  },
};
