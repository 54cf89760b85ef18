// What the rest of a Python project does that a range's own text does not show. It goes by names.

import type { Workspace } from "../../../base/workspace";
import { enclosing } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";
import { field } from "../../../syntax/rules";
import type { Syntax } from "../../../syntax/tree";
import { importStatementOf } from "../imports/statements";
import { readPython } from "../model";
import { sourcesContaining } from "../project/layout";
import type { Access } from "./accesses";

export interface Lifetimes {
  /** What makes an object whose end the program can notice, or takes a weak reference. */
  watchers: Set<string>;
  /** The context managers that may end an exception. */
  swallowers: Set<string>;
}

const wordsOf = (node: { text: string } | null | undefined): string[] =>
  node?.text.match(/\p{ID_Continue}+/gu) ?? [];
const nameOf = (node: Node | undefined): string => field(node, "name")?.text ?? "";
const classOf = (node: Node): string => nameOf(enclosing(node, ["class_definition"]));

/** Gives the classes that it finds to have `__del__`. */
function learn(root: Node, { watchers, swallowers }: Lifetimes, mortal: ReadonlySet<string>): string[] {
  const found: string[] = [];
  const namesMortal = (node: Node | null): boolean => wordsOf(node).some((word) => mortal.has(word));
  for (const node of root.descendantsOfType("class_definition"))
    if (namesMortal(field(node, "superclasses"))) found.push(nameOf(node));
  for (const node of root.descendantsOfType("function_definition")) {
    const name = nameOf(node);
    const own = (...types: string[]): Node[] =>
      node
        .descendantsOfType(types)
        .filter((each) => enclosing(each, ["function_definition", "lambda"])?.id === node.id);
    if (name === "__del__") found.push(classOf(node));
    if (name === "__init__" && (namesMortal(node) || /\bweakref\./.test(node.text)))
      watchers.add(classOf(node));
    else if (
      /\bweakref\./.test(node.text) ||
      (namesMortal(node) && own("return_statement").some(namesMortal))
    )
      watchers.add(name);
    if (
      /^__a?exit__$/.test(name) &&
      own("return_statement").some(({ text }) => !/^return( None| False)?$/.test(text))
    )
      swallowers.add(classOf(node));
    if (!node.text.includes("yield") || !own("yield").length) continue;
    if (!/^@.*contextmanager/.test(node.parent?.text ?? "")) {
      if (own("finally_clause", "with_statement").length) watchers.add(name);
    } else if (own("except_clause").some(({ lastChild }) => lastChild?.lastChild?.type !== "raise_statement"))
      swallowers.add(name);
  }
  for (const node of root.descendantsOfType("assignment"))
    if (/^[\w.]*\bWeak(Set|\w+Dictionary)\b/.test(field(node, "right")?.text ?? ""))
      watchers.add(wordsOf(field(node, "left")).at(-1) as string);
  return found;
}

export async function lifetimesIn(workspace: Workspace, path: string): Promise<Lifetimes> {
  const lifetimes: Lifetimes = { watchers: new Set(["weakref"]), swallowers: new Set() };
  const holding = async (words: string[]): Promise<string[]> =>
    (await Promise.all(words.map((word) => sourcesContaining(workspace, word)))).flat();
  const mortal = new Set<string>();
  let paths = [path, ...(await holding(["__del__", "weakref", "exit__", "contextmanager"]))];
  while (paths.length) {
    const found: string[] = [];
    for (const each of new Set(paths))
      found.push(
        ...(await withParser("python", (parse) =>
          learn(parse(workspace.read(each) ?? ""), lifetimes, mortal),
        )),
      );
    const fresh = found.filter((name) => name && !mortal.has(name) && mortal.add(name));
    for (const name of fresh) lifetimes.watchers.add(name);
    paths = await holding(fresh);
  }
  const { root } = await readPython(path, workspace.text(path));
  for (const { from, items } of root.find("import_from_statement").map(importStatementOf))
    for (const { name, local } of items)
      if (from?.text === "weakref" || lifetimes.watchers.has(name)) lifetimes.watchers.add(local);
  return lifetimes;
}

/** Whether the statement of this use makes such an object, or hands the variable to a watcher. */
export function isWatched({ node }: Access, { watchers }: Lifetimes): boolean {
  const around = node.closest("assignment with_item named_expression call");
  // `tempfile`'s objects remove their file once no variable holds them.
  return wordsOf(around).some(
    (word) => word !== node.text && (watchers.has(word) || /^(Named)?Temporary/.test(word)),
  );
}

export const swallows = (head: Syntax | undefined, { swallowers }: Lifetimes): boolean =>
  wordsOf(head).some((word) => swallowers.has(word) || /suppress|raises|ExitStack/i.test(word));
