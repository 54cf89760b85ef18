// A binary patch is in git's own encoding, so git applies it, to a copy of the one file.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../base/errors";
import { gitIn } from "../../base/git";
import { oneLine, pathText, say } from "../../base/message";
import { withScratchFolder } from "../../base/scratch";

/** `lines` are the patch's `index` line and its data. Undefined `before` is a new file. */
export function applyBinary(path: string, before: Buffer | undefined, lines: string[]): Promise<Buffer> {
  return withScratchFolder("patch", async (folder) => {
    const file = join(folder, "file");
    if (before) writeFileSync(file, before);
    const header = ["diff --git a/file b/file", ...(before ? [] : ["new file mode 100644"])];
    const git = gitIn(folder);
    // Without a repository of its own, git would look for one above, and take the path from its top.
    await git.run(["init", "--quiet", "--template="]);
    const { code, stderr } = await git.run(["apply"], [...header, ...lines, "", ""].join("\n"));
    if (code === 0) return readFileSync(file);
    const reason = stderr
      .trim()
      .split("\n")[0]
      ?.replace(/^error: /, "");
    throw new Failure(
      oneLine(say`${pathText(path)}: the binary patch does not fit (${reason}); make it again`),
    );
  });
}
