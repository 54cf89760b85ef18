// Fields of a class that is loaded from keys and dumped by its fields' names. Both must go on using the same key.

import { Refusal } from "../../../base/errors";
import { say } from "../../../base/message";
import type { Place } from "../../../base/places";
import { escapeRegExp } from "../../../base/text";
import type { Subject } from "./uses";

const DUMPS_FIELDS = /\b(asdict|_asdict|model_dump\w*)\(/;

/** The loader shows as `cls(version=data["version"])`. */
export async function refuseStoredField({ navigator, family, word }: Subject, uses: Place[]): Promise<void> {
  const homes = family.filter(({ name }) => navigator.isOwn(name)).map(({ name }) => name.path);
  if (!homes.some((path) => DUMPS_FIELDS.test(navigator.textOf(path)))) return;
  const key = new RegExp(`["']${escapeRegExp(word).replaceAll("_", "[-_]")}["']`);
  for (const name of uses.filter(({ path }) => homes.includes(path))) {
    const node = await navigator.nodeAt(name);
    if (node.standsIn("keyword_argument.name") && key.test(node.parent?.get("value")?.text ?? ""))
      throw new Refusal(
        say`${navigator.where(name)} loads "${word}" from a key that would keep its name, while the class is dumped by its fields' names; use edit`,
      );
  }
}
