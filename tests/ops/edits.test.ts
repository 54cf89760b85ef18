import { expect, test } from "vitest";
import { edits } from "../../src/ops/edits";
import { execute, read, repository } from "../support/ops";
import { program } from "../support/program";
import { planned } from "./planning";

const FILES = {
  "a.py": program`
    def first():
        size = 1
        size += 2
        return size

    def second():
        size = 1
        return "size"
  `,
  "my notes.md": "Title\n==\n",
};
const after = async (body, files = FILES) => (await planned(edits, files, { body })).texts;

test("edits follow each other, in one file or several, and quotes are plain text", async () => {
  const body = `@@ a.py\n"size"\n==\nf'{size}\\n'\n@@ in second\nsize = 1\n==\nsize = 5\n@@ my notes.md\nTitle\n==\nHeading\n`;
  expect(await after(body)).toEqual({
    "a.py": FILES["a.py"].replace('size = 1\n    return "size"', "size = 5\n    return f'{size}\\n'"),
    "my notes.md": "Heading\n==\n",
  });
});

test.each([
  ["every match", "@@ a.py all\n= 1\n==\n= 3", FILES["a.py"].replaceAll("= 1", "= 3")],
  [
    "a passage by its ends",
    "@@ a.py\nfirst():\n...\nreturn size\n==\nfirst(): pass",
    FILES["a.py"].replace(/first.*?return size/s, "first(): pass"),
  ],
  [
    "a whole line, which leaves no empty one",
    "@@ a.py\n    size += 2\n==\n",
    FILES["a.py"].replace("    size += 2\n", ""),
  ],
  ["a part of a line", "@@ a.py\n += 2\n==", FILES["a.py"].replace(" += 2", "")],
  ["the end of a file, set apart", "@@ a.py\n==\nthird = 3", `${FILES["a.py"]}\nthird = 3\n`],
  ["the end of the last block", "@@ a.py\n==\n    pass", `${FILES["a.py"]}    pass\n`],
  [
    "with CRLF and a BOM in the list",
    "\ufeff@@ a.py\r\n+= 2\r\n==\r\n+= 4\r\n",
    FILES["a.py"].replace("+= 2", "+= 4"),
  ],
])("replaces %s", async (_, body, text) => {
  expect(await after(body)).toEqual({ "a.py": text });
});

test("creates a file, and takes longer marks for a text that has the short ones", async () => {
  expect(await after("@@@ new.md\n===\n@@ x\n==\n")).toEqual({ "new.md": "@@ x\n==\n" });
});

test("a file keeps its CRLF and its BOM", async () => {
  const dir = repository({ "a.md": "\ufeffone\r\ntwo\r\nthree" });
  expect(await execute(dir, ["edits"], "@@ a.md\ntwo\n== \n@@\n==\nfour\n")).toMatchObject({ code: 0 });
  expect(read(dir, "a.md")).toBe("\ufeffone\r\nthree\r\nfour\r\n");
});

test.each([
  ["size\n==\nlength", "must start with a file"],
  ["@@ a.py\nsize", 'line 1 needs one line "=="'],
  ["@@ my notes.md\nTitle\n==\n==\nHeading", "use @@@ and ==="],
  [
    "@@ a.py\n+= 2\n==\n+= 3\n@@\nsize = 1\n==\nx",
    /edit at line 5: the old text matches 2 places.*"in SYMBOL" or "all"/,
  ],
  ["@@ a.py\nabsent\n==\nx", "the old text matches nothing in a.py"],
  ["@@ ../a.py\n==\nx", "outside the project"],
])("refuses %j", async (body, reason) => {
  await expect(after(body)).rejects.toThrow(reason);
});
