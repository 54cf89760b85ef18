import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyPatch } from "../../src/ops/apply-patch";
import { commit, git } from "../support/git";
import { execute, repository } from "../support/ops";
import { writeFiles } from "../support/project";
import { failure, planned, workspaceOf } from "./planning";

const files = {
  x: "a\nb\nc\n",
  open: "a\nb",
  crlf: "\ufeffa\r\nb\nc\r\nd\r\n",
  "größe 1": "a\n",
  "one.py": "def f():\n    b()\n    a()\n    b()\n\ndef g():\n    b()\n",
  "t.py": "def f():\n    a()\n    b()\n\ndef g():\n    a()\n    b()\n",
};
const twice = (first, second) => `def f():\n    a()\n    ${first}()\n\ndef g():\n    a()\n    ${second}()\n`;
const diff = (path, hunks) => `--- a/${path}\n+++ b/${path}\n${hunks}`;
const envelope = (text) => `*** Begin Patch\n${text}*** End Patch\n`;
const B_TO_Z = "@@ -1,3 +1,3 @@\n a\n-b\n+z\n c\n";
const changedX = { x: "a\nz\nc\n" };

describe("apply-patch", () => {
  // biome-ignore format: a table
  test.each([
    ["a git diff", `diff --git a/x b/x\nindex 1..2 100644\n${diff("x", B_TO_Z)}`, changedX],
    ["a plain diff", `--- x.orig\t2020-01-01\n+++ x\t2020-01-02\n${B_TO_Z}`, changedX],
    ["a diff of folders", `diff -ru old/x new/x\n--- old/x\n+++ new/x\n${B_TO_Z}Only in old: y\n`, changedX],
    ["a mail", `Subject: z\n\n- why\n---\n x | 2 +-\n\ndiff --git a/x b/x\n${diff("x", B_TO_Z)}-- \n2.40.0\n\n`, changedX],
    ["a fenced diff", `Here:\n\`\`\`diff\n${diff("x", B_TO_Z)}\`\`\`\n- done\n`, changedX],
    ["wrong numbers", diff("x", "@@ -40,1 +40,1 @@\n a\n-b\n+z\n c\n\n"), changedX],
    ["counts that are too high", diff("x", "@@ -1,4 +1,4 @@\n a\n-b\n+z\n c\n") + diff("open", "@@ -1 +1 @@\n-a\n+y\n"), { ...changedX, open: "y\nb" }],
    ["no numbers, and context without its space", diff("x", "@@\na\n-b\n+z\n"), changedX],
    ["hunks out of order", diff("x", "@@ @@\n-c\n+y\n@@ @@\n-a\n+z\n"), { x: "z\nb\ny\n" }],
    ["a line of spaces after it", `${diff("x", B_TO_Z)}   \n`, changedX],
    ["a CRLF patch", diff("x", B_TO_Z).replaceAll("\n", "\r\n"), changedX],
    ["a CRLF file", diff("crlf", "@@ -1,3 +1,3 @@\n-\ufeffa\r\n+\ufeffy\r\n b\n-c\r\n+z\n"), { crlf: "\ufeffy\r\nb\nz\r\nd\r\n" }],
    ["a final newline added", diff("open", "@@ -2 +2 @@\n-b\n\\ No newline at end of file\n+b\n"), { open: "a\nb\n" }],
    ["a final newline left out of the patch", diff("open", "@@ -2 +2,2 @@\n b\n+c\n"), { open: "a\nb\nc" }],
    ["a last line removed", diff("open", "@@ -1,2 +1 @@\n a\n-b\n"), { open: "a" }],
    ["a quoted path", '--- "a/gr\\303\\266\\303\\237e 1"\n+++ "b/gr\\303\\266\\303\\237e 1"\n@@ -1 +1 @@\n-a\n+b\n', { "größe 1": "b\n" }],
    ["a new file", "--- /dev/null\n+++ b/d/n\n@@ -0,0 +1,2 @@\n+a\r\n+b\n\\ No newline at end of file\n", { "d/n": "a\r\nb" }],
    ["a new empty file", "diff --git a/n b/n\nnew file mode 100755\nindex 0..e\n", { n: "" }],
    ["diff -N", `${diff("n", "@@ -0,0 +1 @@\n+a\n")}--- a/x\n+++ b/x\t1970-01-01 00:00:00\n@@ -1,3 +0,0 @@\n-a\n-b\n-c\n`, { n: "a\n", x: undefined }],
    ["a deleted file", "--- a/x\n+++ /dev/null\n@@ -1,3 +0,0 @@\n-a\n-b\n-c\n", { x: undefined }],
    ["a rename", "diff --git a/crlf b/y\nrename from crlf\nrename to y\n--- a/crlf\n+++ b/y\n@@ -4 +4 @@\n-d\n+e\n", { crlf: undefined, y: "\ufeffa\r\nb\nc\r\ne\r\n" }],
    ["a copy", `diff --git a/x b/x\n${diff("x", B_TO_Z)}diff --git a/x b/y\ncopy from x\ncopy to y\n`, { ...changedX, y: files.x }],
    ["one file twice", diff("x", B_TO_Z) + diff("x", "@@\n-z\n+y\n"), { x: "a\ny\nc\n" }],
    ["the stated line", diff("t.py", "@@ -7 +7 @@\n-    b()\n+    z()\n"), { "t.py": twice("b", "z") }],
    ["the heading", diff("t.py", "@@ -1 +1 @@ def g():\n-    b()\n+    z()\n"), { "t.py": twice("b", "z") }],
    ["other indentation", diff("t.py", "@@\n def g():\n   a()\n-  b()\n+  z()\n"), { "t.py": twice("b", "z") }],
    ["an envelope", envelope("*** Add File: n\n+a\n\n+b\n*** Delete File: open\n*** Update File: x\n*** Move to: y\n a\n-b\n+z\n\n"), { n: "a\n\nb\n", open: undefined, x: undefined, y: changedX.x }],
    ["an anchor", envelope("*** Update File: t.py\n@@ def f\n-    b()\n+    z()\n"), { "t.py": twice("z", "b") }],
    ["stacked anchors", envelope("*** Update File: t.py\n@@ def g():\n@@ a()\n-    b()\n+    z()\n"), { "t.py": twice("b", "z") }],
    ["the hunk before", envelope("*** Update File: t.py\n@@\n-def g():\n+def g():\n@@\n-    b()\n+    z()\n"), { "t.py": twice("b", "z") }],
    ["End of File", envelope("*** Update File: t.py\n@@\n-    b()\n+    z()\n*** End of File\n"), { "t.py": twice("b", "z") }],
    ["lines without context", envelope("*** Update File: x\n@@ a\n+y\n@@\n+z\n"), { x: "a\ny\nb\nc\nz\n" }],
    ["a file added, changed and replaced", envelope("*** Add File: n\n+a\n*** Update File: n\n+b\n*** Add File: m\n*** Delete File: m\n*** Delete File: x\n*** Add File: x\n+z\n"), { n: "a\nb\n", x: "z\n" }],
  ])("applies %s", async (_, patch, expected) => {
    expect((await planned(applyPatch, files, { patch })).texts).toStrictEqual(expected);
  });

  // biome-ignore format: a table
  test.each([
    ["hello", "not a patch"],
    [B_TO_Z, "before any file name"],
    [diff("x", `${B_TO_Z}@@ -9 +9 @@\n-cc\n+d\n`), "x: hunk 2 fits nowhere; the nearest is L3: c"],
    [diff("t.py", "@@\n-    b()\n+    z()\n"), "t.py: hunk 1 fits in 2 places (L3, L7)"],
    [diff("t.py", "@@ -5 +5 @@\n-    b()\n+    z()\n"), "fits in 2 places"],
    [diff("t.py", "@@ -9 +9 @@\n-    b()\n+    z()\n"), "fits in 2 places"],
    [diff("one.py", "@@ -9 +9 @@ def f():\n-    b()\n+    z()\n"), "fits in 2 places (L2, L4)"],
    [envelope("*** Update File: one.py\n@@ def f():\n-    b()\n+    z()\n"), "fits in 2 places (L2, L4)"],
    [diff("t.py", "@@\n def g():\n a()\n-b()\n"), "fits nowhere"],
    [diff("x", B_TO_Z + B_TO_Z), "hunks 1 and 2 change the same lines"],
    [diff("x", "@@\n+z\n"), "does not say where"],
    [diff("x", "@@ -9,0 +10 @@\n+z\n"), "outside the file"],
    [diff("x", "-a\n+z\n"), "no @@ line"],
    [diff("x", "@@\n a\n"), "no line that starts with + or -"],
    [diff("x", "@@@ -1 -1 +1 @@@\n"), "combined diff"],
    [diff("missing", B_TO_Z), "no such file"],
    [`--- src/x\n+++ src/x\n${B_TO_Z}`, "src/x: no such file"],
    [diff("../x", B_TO_Z), "outside the project"],
    [envelope("*** Add File: .git/hooks/x\n+a\n"), "lies in .git"],
    ["--- a/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", "does not delete"],
    ["--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+a\n", "already exists"],
    ["--- /dev/null\n+++ b/n\n@@ -0,0 +1,2 @@\n a\n+b\n", "must start with +"],
    ["--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+a\nb\n+c\n", "must start with +"],
    ["diff --git a/x b/x\nBinary files a/x and b/x differ\n", "binary"],
    ["diff --git a/x b/x\nGIT binary patch\nliteral 1\n", "binary"],
    ["diff --git a/n b/n\nnew file mode 120000\n", "a symlink or a submodule"],
    ["diff --git x\n", "names no file"],
    ["*** Begin Patch\n*** Delete File: x\n", "cut short"],
    [envelope("hello\n"), "where it needs *** Add File:"],
    [envelope("*** Add File: n\na\n"), "starts with +"],
    [envelope("*** Update File: x\n*** Rename to: y\n"), "a hunk or a file header"],
    [envelope("*** Update File: x\n@@ nothing\n-a\n"), 'nowhere below "@@ nothing"'],
    [envelope("*** Update File: t.py\n@@ a()\n-    b()\n"), "fits in 2 places"],
  ])("refuses %j", async (patch, message) => {
    await expect(planned(applyPatch, files, { patch })).rejects.toMatchObject(failure(message));
  });

  test("deleting a symlink does not delete its target", async () => {
    const workspace = workspaceOf(files);
    symlinkSync("x", workspace.absolute("link"));
    const plan = applyPatch.plan({ patch: envelope("*** Delete File: link\n") }, { workspace });
    await expect(plan).rejects.toMatchObject(failure("is a symlink"));
  });
});

test("a commit's binary files, modes and files that became folders are written as git has them", async () => {
  const bytes = (seed) =>
    Buffer.from(Array.from({ length: 4000 }, (_, i) => (i * i + (i === 9 ? seed : 0)) % 251));
  const dir = commit(repository(), {
    "changed.png": bytes(1),
    "gone.png": Buffer.from([0, 1]),
    "moved.png": Buffer.from([0, 2, 255]),
    "run.md": "run\n",
    "notes.md": "file\n",
  });
  for (const path of ["gone.png", "moved.png", "notes.md"]) rmSync(join(dir, path));
  chmodSync(join(dir, "run.md"), 0o755);
  writeFiles(dir, {
    "changed.png": bytes(2),
    "new.png": Buffer.from([0, 3]),
    "img/moved.png": Buffer.from([0, 2, 255]),
    "notes.md/a.md": "in a folder\n",
  });
  commit(dir);
  const [patch, tree] = [git(dir, "show", "--binary", "--format="), git(dir, "write-tree")];
  git(dir, "checkout", "--quiet", "HEAD~");
  expect(await execute(dir, ["apply-patch"], patch)).toMatchObject({ code: 0, written: true });
  git(dir, "add", "--all");
  expect(git(dir, "write-tree")).toBe(tree);
});
