// The call graph's questions, answered by clangd. The build is not run, since that could run the project's code.
import type { Place } from "../../base/places";
import { keyOf } from "../../base/places";
import { defaultResolver } from "../../lsp/defaults";
import type { Resolver, Usage } from "../../semantics/resolver";
import { clangdFor } from "./clangd";
import { declarationsAmong, spellingsOf } from "./symbols";
import { unreadUses } from "./unread-uses";

const serverFor = clangdFor(false);

export const resolver: Resolver = {
  ...defaultResolver(serverFor),
  async usesOf(context, place, name) {
    const { places } = await spellingsOf(serverFor, context, "references", place, name);
    const declared = await declarationsAmong(context.workspace, places);
    const unread = await unreadUses(serverFor, context, name, places, []);
    return [
      ...places.map((each): Usage => ({ ...each, name, role: declared.has(each) ? "declaration" : "use" })),
      ...unread.map(({ path, offset }): Usage => ({ path, offset, name, role: "use", isUnknown: true })),
    ];
  },
  /** clangd gives only the next level. */
  async implementationsOf(context, place, name) {
    const found = new Map<string, Place>([[keyOf(place), place]]);
    for (const above of found.values())
      for (const each of (await spellingsOf(serverFor, context, "implementation", above, name)).places)
        if (!found.has(keyOf(each))) found.set(keyOf(each), each);
    return [...found.values()].slice(1);
  },
};
