// Most of the compiler's time goes into machine code for tests. It checks a function named `_` as it does any
// other, but makes no code for it.
import type { Workspace } from "../../../base/workspace";
import type { Go } from "../project/command";
import type { GoFile } from "../project/layout";

const TEST_HEADER = /^func (?:Test|Benchmark|Fuzz)\w*(\(\w+ \*testing\.[TBF]\)) \{$/gm;

/** An overlay in which each untouched test is empty, and `_` has its body, at the same lines and columns. */
export function hollowTests(go: Go, workspace: Workspace, files: GoFile[]): Record<string, string> {
  const changed = new Set(workspace.changed);
  const untouched = files.filter(({ path, isTest }) => isTest && !changed.has(path));
  return Object.fromEntries(
    untouched.map(({ path }) => {
      const text = workspace.state(path)?.bytes.toString("latin1") ?? "";
      const hollow = Buffer.from(text.replace(TEST_HEADER, "$&}; func _$1 {"), "latin1");
      return [workspace.absolute(path), go.copy(path, hollow)];
    }),
  );
}
