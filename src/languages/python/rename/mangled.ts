// Outside its class, the member `__x` of `Till` is spelt `_Till__x`. No checker links the two.

import { append } from "../../../base/maps";
import { keyOf, wordOffsets } from "../../../base/places";
import type { Edits, UnsureRename } from "../../../refactor/renaming";
import { isPrivate, mangled } from "../mangling";
import type { Subject } from "./uses";

interface Respelling {
  owner: string;
  from: string;
  to: string;
}

async function respellings({ navigator, names, word }: Subject, to: string): Promise<Respelling[]> {
  const found = new Map<string, Respelling>();
  const add = (owner: string, from: string, text: string): unknown =>
    found.set(from, { owner, from, to: text });
  for (const name of names) {
    const { path, memberOf, bases } = name;
    const owner =
      memberOf === undefined ? undefined : await navigator.definitionAt({ path, offset: memberOf });
    if (owner && isPrivate(word)) add(owner.text, mangled(owner.text, word), mangled(owner.text, to));
    const body = bases ? ((await navigator.nodeAt(name)).parent?.find("identifier") ?? []) : [];
    for (const { text } of body) if (isPrivate(text)) add(word, mangled(word, text), mangled(to, text));
  }
  return [...found.values()].filter(({ from, to }) => from !== to);
}

/** The mangled names that change with a private member, or with its class. */
export async function mangledUses(
  subject: Subject,
  to: string,
): Promise<{ edits: Edits; unsure: UnsureRename[] }> {
  const { navigator, places, family } = subject;
  const edits: Edits = new Map();
  const unsure: UnsureRename[] = [];
  const ours = new Set([...places.keys(), ...family.map(({ name }) => keyOf(name))]);
  for (const { owner, from, to: text } of await respellings(subject, to)) {
    const paths = (await navigator.filesWith(from)).filter((path) => navigator.textOf(path).includes(from));
    const namesakes = paths.length ? [...(await navigator.everywhere(owner)).values()] : [];
    const isShared = namesakes.some((name) => name.bases && !ours.has(keyOf(name)));
    for (const path of paths)
      for (const offset of wordOffsets(navigator.textOf(path), from)) {
        const edit = { start: offset, end: offset + from.length, text };
        const reason = `a mangled name, and another class is called ${owner} too`;
        if (isShared) unsure.push({ path, offset, reason, edits: new Map([[path, [edit]]]) });
        else append(edits, path, edit);
      }
  }
  return { edits, unsure };
}
