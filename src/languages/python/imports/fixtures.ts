// pytest finds a fixture among a test file's imports, where no code need use it.
import type { Workspace } from "../../../base/workspace";
import { codeIn } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";
import { field } from "../../../syntax/rules";
import { KEYWORDS } from "../keywords";
import { mask } from "../outline-mask";
import { sourcesContaining } from "../project/layout";

const DEFINITION = /^@[\w.]*fixture\b[\s\S]*?^(?:async )?def (\p{ID_Continue}+)/gmu;

const asksByName = (call: Node): boolean =>
  /\b(usefixtures|getfixturevalue)$/.test(field(call, "function")?.text ?? "");

/** The names that `text` asks for, and the project's fixtures, which may be `autouse` or needed by another. */
export async function possibleFixtures(workspace: Workspace, text: string): Promise<string[]> {
  const requests = await withParser("python", (parse) => {
    const root = parse(mask(text));
    const parameters = root.descendantsOfType("parameters").flatMap(codeIn);
    const calls = root.descendantsOfType("call").filter(asksByName);
    const strings = calls.flatMap((call) => call.descendantsOfType("string_content"));
    return [...parameters, ...strings].flatMap(
      (node) => /^[\p{ID_Start}_]\p{ID_Continue}*/u.exec(node.text) ?? [],
    );
  });
  const defined = (await sourcesContaining(workspace, "fixture")).flatMap((path) =>
    Array.from((workspace.read(path) as string).matchAll(DEFINITION), ([, name]) => name as string),
  );
  return [...new Set([...requests, ...defined])].filter((name) => !KEYWORDS.has(name));
}
