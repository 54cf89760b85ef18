import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { changed } from "../ops/planning";
import { outlineJson, signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const file = "Cart.svelte";
const source = `<script module>
  export const limit = 3;
</script>

<script lang="ts" generics="T extends Item<string>">
  import Row from "./Row.svelte";
  let { items }: Props = $props();
  const key = "s3cr3t";
  $: total = items.length;

  function clear() {}
</script>

<svelte:head><script src="a.js"></script></svelte:head>
<h1>Größe 📦</h1>
{#snippet row(item)}
  <Row {item} />
{/snippet}

<style lang="scss">
  h1 { color: red }
</style>
`;

test("declarations", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+constant limit 2-2",
      "+variable items 7-7",
      "-constant key 8-8",
      "-variable total 9-9",
      "-function clear 11-11",
      "+element markup 14-18",
      "  +element row 16-18",
      "+element style 20-22",
    ]
  `);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "const limit",
      "let items",
      "const key",
      "$: total",
      "function clear()",
      "markup",
      "snippet row",
      "style lang="scss"",
    ]
  `);
});

test("imports", async () => {
  expect((await outlineJson(file, source)).imports).toEqual(["./Row.svelte"]);
});

test("deleting a constant leaves the markup alone", async () => {
  expect(await changed(deleteSymbol, file, source, { symbol: "key" })).toBe(
    source.replace(/ {2}const key.*\n/, ""),
  );
});

testSavedForms(file, source);
