import type { Toolchain } from "../../checking/checker";
import { compilerToolchain } from "../../checking/compiler";
import type { LanguageSupport } from "../support";
import { SOURCE } from "./file-names";

export const typescript: LanguageSupport = {
  name: "typescript",
  // biome-ignore format: a table
  fileTypes: [
    { name: "typescript", extensions: ["ts", "mts", "cts"], interpreters: ["tsx", "ts-node", "deno"], outline: async () => (await import("./outline")).typescript },
    { name: "tsx", extensions: ["tsx"], outline: async () => (await import("./outline")).tsx },
    { name: "javascript", extensions: ["js", "mjs", "cjs"], interpreters: ["node", "nodejs", "bun"], outline: async () => (await import("./outline")).javascript },
    { name: "jsx", extensions: ["jsx"], outline: async () => (await import("./outline")).javascript },
  ],
  sources: SOURCE,
  toolchains: [
    {
      name: "typescript",
      sources: SOURCE,
      // Any JSON file can be imported, or be the base of a tsconfig.
      inputs: /\.json$/,
      assets: async (workspace, paths) =>
        paths.every((path) => workspace.exists(path))
          ? []
          : (await import("./check/assets")).assets(workspace, paths),
      checker: async () => (await import("./check/checker")).checker,
    },
    compilerToolchain("javascript", () => import("./check/script")),
  ],
  model: async () => (await import("./model")).model,
  modules: async () => (await import("./modules")).modulesOf,
  indexing: async () => (await import("./indexing")).indexing,
  inspection: async () => (await import("./inspection")).inspection,
  resolver: async () => (await import("./resolver/resolver")).resolver,
  formatter: async () => (await import("./formatter")).format,
  tests: async () => (await import("./tests/select")).selectTests,
  refactorings: {
    rename: async () => (await import("./rename/rename")).renamer,
    editImports: () => import("./imports/edit-imports"),
    fixImports: async () => (await import("./imports/organise-imports")).fixImports,
    move: async () => (await import("./move")).mover,
    extract: async () => (await import("./extract")).extract,
    deletion: async () => (await import("./deletion")).deletion,
    signature: async () => (await import("./signature")).signature,
    inline: async () => (await import("./inline")).inlining,
    tryBlock: async () => (await import("./try-block")).tryBlock,
    decorate: async () => (await import("./decorator")).decorator,
  },
};

export const componentToolchain = (name: "vue" | "svelte"): Toolchain => ({
  name,
  fileType: name,
  runsProjectCode: true,
  programs: async () => [(await import("./components/checker")).programFor(name)],
  checker: async () => (await import("./components/checker")).checker,
});
