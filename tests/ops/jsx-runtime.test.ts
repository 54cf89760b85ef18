import { describe, expect, test } from "vitest";
import { deleteFile } from "../../src/ops/delete-file";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { moveFile, moveSymbol } from "../../src/ops/move";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { program } from "../support/program";
import "../toolchains/typescript-compiler";
import { failure, planned } from "./planning";

const files = {
  "ui/jsx-runtime.ts": program`
    export function jsx() {}
    function many() {}
    export { many as jsxs };
    export const version = 1;
  `,
  "ui/make.ts": "export function make() {}\n",
  "other.ts": "function make() {}\nexport {};\n",
  "old.tsx": '/** @jsx Ui.make */\nimport * as Ui from "./ui/make";\nexport const old = <p />;\n',
  "page.tsx": "/** @jsxImportSource ./ui */\nexport const page = <p />;\n",
  "vite.config.ts": 'export default { oxc: { jsx: { importSource: "./ui" } } };\n',
};

describe("deleting what compiled JSX relies on", () => {
  test.each([
    ["an export of a runtime", "ui/jsx-runtime.ts", "jsx"],
    ["a function that a runtime exports under another name", "ui/jsx-runtime.ts", "many"],
    ["a factory", "ui/make.ts", "make"],
  ])("%s is refused", (_, file, symbol) =>
    expect(planned(deleteSymbol, files, { file, symbol })).rejects.toMatchObject(
      failure(`compiled JSX calls ${symbol}`, 1),
    ),
  );

  test.each([
    ["another export of a runtime", "ui/jsx-runtime.ts", "version"],
    ["a private namesake of a factory", "other.ts", "make"],
  ])("%s goes", async (_, file, symbol) => {
    expect((await planned(deleteSymbol, files, { file, symbol })).texts[file]).not.toContain(symbol);
  });

  test("a runtime goes only with the files that name it", async () => {
    await expect(planned(deleteFile, files, { paths: ["ui/jsx-runtime.ts"] })).rejects.toMatchObject(
      failure("as page.tsx:1 says", 1),
    );
    const paths = ["page.tsx", "ui/jsx-runtime.ts", "vite.config.ts"];
    expect(Object.keys((await planned(deleteFile, files, { paths })).texts).sort()).toEqual(paths);
  });
});

describe("moving what compiled JSX relies on", () => {
  test("a runtime goes on exporting what leaves it", async () => {
    const args = { file: "ui/jsx-runtime.ts", symbol: "jsx", dest: "ui/core.ts" };
    const { texts } = await planned(moveSymbol, files, args);
    expect(texts["ui/jsx-runtime.ts"]).toContain('export { jsx } from "./core"');
    await expect(planned(moveSymbol, files, { ...args, noReexport: true })).rejects.toMatchObject(
      failure("because compiled JSX imports it", 1),
    );
  });

  test("a runtime does not move without its folder", () =>
    expect(planned(moveFile, files, { from: "ui/jsx-runtime.ts", to: "ui/run.ts" })).rejects.toMatchObject(
      failure("move its whole folder", 1),
    ));

  test("pragmas and settings follow the folder", async () => {
    const { texts } = await planned(moveFile, files, { from: "ui", to: "view" });
    expect(texts["page.tsx"]).toContain("@jsxImportSource ./view */");
    expect(texts["vite.config.ts"]).toContain('importSource: "./view"');
  });

  test("JSX that goes to another folder keeps its runtime", async () => {
    const file = await planned(moveFile, files, { from: "page.tsx", to: "pages/a.tsx" });
    const symbol = await planned(moveSymbol, files, {
      file: "page.tsx",
      symbol: "page",
      dest: "pages/a.tsx",
    });
    for (const { texts } of [file, symbol])
      expect(texts["pages/a.tsx"]).toContain("@jsxImportSource ../ui */");
  });
});

describe("renaming an attribute", () => {
  const page = {
    "tsconfig.json": '{"compilerOptions": {"jsx": "preserve", "lib": ["es5"]}}',
    "page.tsx": program`
      declare global {
        namespace JSX {
          interface IntrinsicElements { source: { media?: string } }
        }
      }
      const ui = { Clip: (props: { title: string }) => <source media={props.title} /> };
      export const page = <ui.Clip title="a" />;
    `,
  };
  const rename = (symbol) => planned(renameSymbol, page, { file: "page.tsx", symbol, new: "fresh" });

  test("that of an HTML element is refused", () =>
    expect(rename("media@3")).rejects.toMatchObject(failure("media is an attribute of <source>", 1)));

  test("that of a component changes", async () => {
    expect((await rename("title@7")).texts["page.tsx"]).toContain('<ui.Clip fresh="a" />');
  });
});
