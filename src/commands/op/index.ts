// `op` is a group: each op is a command in two forms, and only the one that ends in `!` writes.
import { projectRoot } from "../../base/project";
import { allOps, findOp } from "../../ops/invoke";
import type { Command, Group } from "../command";
import { applyCommand } from "./apply";
import { opCommand } from "./change";
import { checkpoint, history, restoreCommand, undoCommand } from "./history";
import { listCommand } from "./list";
import { testPatterns } from "./test-patterns";

const IN_TWO_FORMS: Record<string, (writes: boolean) => Command<never>> = {
  apply: applyCommand,
  undo: undoCommand,
  restore: restoreCommand,
};
const others = (): Command<never>[] => [
  history,
  checkpoint,
  testPatterns,
  ...Object.values(IN_TWO_FORMS).map((form) => form(false)),
];

const otherNames = (): string[] => others().map(({ name }) => name.replace(/^op /, ""));

/** Every word that may follow `op`. */
export async function opNames(root: string): Promise<string[]> {
  return [...(await allOps(root)).map(({ name }) => name), ...otherNames()];
}

export const op: Group = {
  name: "op",
  summary: "Plan a change, check it with the compiler, and only then write it",
  async find(word, cwd) {
    const list = listCommand(others());
    if (word === undefined) return list;
    const writes = word.endsWith("!");
    const name = writes ? word.slice(0, -1) : word;
    if (Object.hasOwn(IN_TWO_FORMS, name)) return (IN_TWO_FORMS[name] as typeof applyCommand)(writes);
    const single = [list, history, checkpoint, testPatterns].find((command) => command.name === `op ${name}`);
    return (
      (single as Command<never> | undefined) ??
      opCommand(await findOp(name, projectRoot(cwd), otherNames()), writes)
    );
  },
};
