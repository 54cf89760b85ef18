import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const file = "page.astro";
const source = `---
import Layout from "./Layout.astro";
interface Props { title: string }
const key = "s3cr3t";
export async function getStaticPaths() {}
---

<Layout>
  <h1>Größe 📦</h1>
  <script>console.log("in the browser");</script>
</Layout>
<style>h1 { color: red }</style>
`;

test("declarations", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "-interface Props 3-3",
      "-constant key 4-4",
      "+function getStaticPaths 5-5",
      "+element markup 8-12",
      "  +element script 10-10",
      "  +element style 12-12",
    ]
  `);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "interface Props",
      "const key",
      "async function getStaticPaths()",
      "markup",
      "script",
      "style",
    ]
  `);
});

test("imports", async () => {
  expect((await outlineJson(file, source)).imports).toEqual(["./Layout.astro"]);
});

test("deleting a constant leaves the markup alone", async () => {
  expect(await changed(deleteSymbol, file, source, { symbol: "key" })).toBe(
    source.replace(/const key.*\n/, ""),
  );
});

testSavedForms(file, source);
