import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed } from "../ops/planning";
import { outlineJson, outlineText, signaturesOf, sketch } from "../support/outlines";

const OPTIONS = `<template>
  <template v-if="a > b"><!-- </template> --></template><template #x />
</template>

<script>
export default {
  props: ["a"],
  methods: {
    // Größe 📦
    open() {},
    close() {},
  },
};
</script>

<style scoped lang="scss">
a { b: c }
</style>
`;

// biome-ignore format: one row for each case
test.each([
  [OPTIONS, "+element template 1-3|+constant default 6-13|  +constant props 7-7|  +field methods 8-12|    +method open 10-10|    +method close 11-11|+element style 16-18"],
  ['\ufeff<script lang="ts">\r\nexport default defineComponent({\r\n  setup() { return <A>b },\r\n})\r\n</script>', "+constant default 2-4|  +method setup 3-3"],
  ['<script>\nexport default { computed: { a() {} } }\n</script>', "+constant default 2-2|  +field computed 2-2|    +getter a 2-2"],
  ['<script lang="tsx">\nconst a = (b: B) => <p/>\n</script>\n<i18n src="a" />', "-function a 2-2|+element i18n 4-4"],
  ['<script setup lang="ts" generic="T extends A<B>">\nconst p = withDefaults(defineProps<P>(), {})\nfunction a() {}\nfunction b() {}\ndefineExpose({ a })\nrun()\n</script>', "+constant p 2-2|+function a 3-3|-function b 4-4|+constant defineExpose 5-5"],
  ['<!-- <script>x</script> -->\n<script>\nexport const a = 1\n</script>\n<script setup>\nlet b\n</script>', "+constant a 3-3|-variable b 6-6"],
  ['<template lang="pug">\np <template>\n</template>\n<script>\nfunction a() {}\n</script>', "+element template 1-3|-function a 5-5"],
  ["<template>\n<p>\n<script>\nfunction a() {}\n", "+element template 1-2|-function a 4-4"],
])("outline %#", async (source, expected) => {
  const { symbols, unparsed } = await outlineJson("a.vue", source);
  expect([sketch(symbols).join("|"), unparsed]).toEqual([expected, []]);
});

test("signatures hold no value", async () => {
  const source =
    '<script setup lang="ts">\nconst p = withDefaults(defineProps<P>(), { k: "s3cr3t" })\n</script>';
  expect(await signaturesOf("a.vue", source)).toEqual(["const p = defineProps<P>"]);
  expect(await outlineText("a.vue", OPTIONS)).toContain('- template L1–3, `style scoped lang="scss"` L16–18');
});

// biome-ignore format: one row for each case
test.each([
  [replaceSymbol, { symbol: "open", body: "// New\nopen(a) {\n  b(`\nx`);\n}" }, "// Größe 📦\n    open() {}", "// New\n    open(a) {\n      b(`\nx`);\n    }"],
  [insertSymbol, { after: "open", body: "mid() {}" }, "open() {},", "open() {},\n    mid() {},"],
  [insertSymbol, { into: "methods", body: "last() {}" }, "close() {},", "close() {},\n    last() {},"],
  [deleteSymbol, { symbol: "open" }, "    // Größe 📦\n    open() {},\n", ""],
  [replaceSymbol, { symbol: "style", body: "<style>\n</style>" }, ' scoped lang="scss">\na { b: c }', ">"],
  [insertSymbol, { into: "style", body: "d {}" }, "c }", "c }\nd {}"],
])("edit %#", async (op, args, before, after) => {
  expect(await changed(op, "a.vue", OPTIONS, args)).toBe(OPTIONS.replace(before, after));
});
