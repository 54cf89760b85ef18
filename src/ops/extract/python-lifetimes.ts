// Which Python variables hold an object whose end the program can notice.
import type { Workspace } from "../../base/workspace";
import { field } from "../../languages/rules";
import { ancestorsOf } from "../../syntax/nodes";
import { withParser } from "../../syntax/parser";
import { sourcesContaining } from "../../toolchains/python/layout";
import type { Use } from "./python-names";

const WEAK = /\bWeak(Set|Method|(Key|Value)Dictionary)\b/;
const wordsOf = (text: string): string[] => text.match(/\p{ID_Continue}+/gu) ?? [];

/** The classes with `__del__`, their subclasses, the functions that return one, and what makes or holds weak references. */
export async function watchersIn(workspace: Workspace): Promise<Set<string>> {
  const names = new Set(["__del__", "weakref"]);
  for (const word of names)
    for (const path of await sourcesContaining(workspace, word))
      await withParser("python", (parse) => {
        const root = parse(workspace.read(path) ?? "");
        for (const use of root.descendantsOfType("identifier").filter(({ text }) => text === word)) {
          const ancestors = ancestorsOf(use);
          const owner = (kind: string) =>
            field(
              ancestors.find(({ type }) => type === `${kind}_definition`),
              "name",
            )?.text;
          const statement = ancestors.find(({ type }) => /_statement$|^assignment$|_definition$/.test(type));
          const isCall = ancestors.slice(0, 2).some(({ type }) => type === "call");
          const found: (string | undefined)[] = [];
          if (word === "__del__" || statement?.type === "class_definition") found.push(owner("class"));
          else if (statement?.type.startsWith("import"))
            for (const item of statement.childrenForFieldName("name")) {
              if (
                (word === "weakref" && statement.type === "import_from_statement") ||
                field(item, "name")?.text === word
              )
                found.push((field(item, "alias") ?? item).text);
            }
          else if (word === "weakref" || (isCall && statement?.type === "return_statement")) {
            found.push(owner("function") === "__init__" ? owner("class") : owner("function"));
            if (WEAK.test(use.parent?.text.replace("weakref", "") ?? ""))
              found.push(wordsOf(field(statement, "left")?.text ?? "").at(-1));
          }
          for (const name of found) if (name) names.add(name);
        }
      });
  return names;
}

/** Whether the statement of this use makes such an object, or hands the variable to a watcher. */
export function isWatched({ node }: Use, watchers: ReadonlySet<string>): boolean {
  const around = ancestorsOf(node).find(({ type }) =>
    /^(assignment|with_item|named_expression|call)$/.test(type),
  );
  const isCallee = around?.type === "call" && around.startIndex === node.startIndex;
  // `tempfile`'s objects remove their file once no variable holds them.
  return (
    !isCallee &&
    wordsOf(around?.text ?? "").some((word) => watchers.has(word) || /^(Named)?Temporary/.test(word))
  );
}
