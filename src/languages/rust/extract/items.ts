// An item in a Rust block hides any of its name outside, so it must be on the side of its uses.
import { Refusal } from "../../../base/errors";
import type { Run } from "../../../refactor/statement-run";
import { ancestorsOf, codeIn } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";

const wordsIn = (node: Node): Node[] => node.descendantsOfType(["identifier", "type_identifier"]);
const nameOf = (item: Node): string | undefined =>
  /_item$|^macro_definition$/.test(item.type) ? item.childForFieldName("name")?.text : undefined;

function isImportNeeded(item: Node, all: Node[], taken: Node[]): boolean {
  const names: string[] = item.text.match(/\w+(?=\s*[,;}])/g) ?? [];
  // A trait is imported for its methods, and never named.
  const isTrait = names.some((name) => all.filter(({ text }) => text === name).length < 2);
  return item.text.includes("*") || isTrait || taken.some(({ text }) => names.includes(text));
}

/** The function's own imports and constants that the run needs a copy of. */
export function itemsFor(run: Run, owner: Node): string[] {
  const items = ancestorsOf(run.first)
    .filter(({ type, startIndex }) => type === "block" && startIndex > owner.startIndex)
    .flatMap(codeIn);
  const all = wordsIn(owner);
  const [taken, left] = [all.filter((word) => run.holds(word)), all.filter((word) => !run.holds(word))];
  const constants = new Set<Node>();
  // The words of a constant that is copied are taken too.
  for (const word of taken)
    for (const item of items)
      if (
        item.type === "const_item" &&
        nameOf(item) === word.text &&
        !run.holds(item) &&
        !constants.has(item)
      ) {
        constants.add(item);
        taken.push(...wordsIn(item));
      }
  return items.flatMap((item) => {
    if (constants.has(item)) return item.text;
    if (item.type === "use_declaration")
      return !run.holds(item) && isImportNeeded(item, all, taken) ? item.text : [];
    const name = nameOf(item);
    const crossing = name && (run.holds(item) ? left : taken).find(({ text }) => text === name);
    if (!crossing) return [];
    throw new Refusal(
      `${name} is declared at ${run.lineOf(item)} and used at ${run.lineOf(crossing)}; take both or neither`,
    );
  });
}
