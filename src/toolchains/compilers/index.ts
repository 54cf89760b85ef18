import type { Program, Toolchain } from "../toolchain";
import type { Tool } from "./row";
import { rows } from "./rows";
import { C_COMPILER, C_SOURCES, CPP_COMPILER, JAVAC } from "./tools";

const asProgram = (tool: Tool): Program => ({
  name: tool.programs[0],
  neededFor: "the gate",
  howToInstall: tool.howToInstall,
  versionArguments: tool.versionArguments,
  find: async (cwd) => (await import("./program")).programOf(tool, cwd),
});

export const compilers: Toolchain[] = [
  // C and C++ share their headers, so one checker takes both.
  {
    name: "c",
    sources: C_SOURCES,
    programs: [C_COMPILER, CPP_COMPILER].map(asProgram),
    checker: async () => (await import("./c/checker")).cChecker(),
  },
  {
    name: "java",
    language: "java",
    programs: [asProgram(JAVAC)],
    checker: async () => (await import("./java/checker")).javaChecker(),
  },
  ...rows.map((row) => ({
    name: row.language,
    language: row.language,
    programs: [asProgram(row)],
    checker: async () => (await import("./checker")).checkerOf(row),
  })),
];
