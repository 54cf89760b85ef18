// `x.name`, where nothing says what `x` is. Neither a rename nor the gate can follow it by type.

import { keyOf } from "../../../base/places";
import { ripgrep } from "../../../base/ripgrep";
import { typeshedFolder } from "../project/layout";
import type { Navigator, Occurrence } from "../server/navigator";
import type { SymbolUses } from "./uses";

interface UntypedUses {
  /** Nothing else that is known has a member of this name. */
  inferred: Occurrence[];
  doubtful: Occurrence[];
}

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

export async function untypedUses(
  navigator: Navigator,
  uses: SymbolUses,
  word: string,
): Promise<UntypedUses> {
  if (!uses.family.length) return { inferred: [], doubtful: [] };
  const others = [...(await navigator.everywhere(word)).values()].filter(
    (name) => !uses.places.has(keyOf(name)),
  );
  const untyped: Occurrence[] = [];
  let hasRival = others.some(({ memberOf, binds, scope }) => memberOf !== undefined || (binds && scope < 0));
  for (const name of others.filter(({ role }) => role === "attribute")) {
    if (!isProbed(navigator, name, word) && (await navigator.ask("definition", name)).length) hasRival = true;
    else untyped.push(name);
  }
  // A method that calls `self.inner.name()` under its own name wraps something else.
  hasRival ||= untyped.some(({ path, scope }) => uses.places.has(keyOf({ path, offset: scope })));
  const isUnique = untyped.length > 0 && !hasRival && !(await isLibraryMember(word));
  return isUnique ? { inferred: untyped, doubtful: [] } : { inferred: [], doubtful: untyped };
}
