import type { Program, Toolchain } from "../../checking/checker";
import type { Tool } from "../../checking/compiler";
import { rows } from "./rows";
import { C_COMPILER, C_SOURCES, CPP_COMPILER, JAVAC } from "./tools";

const asProgram = (tool: Tool): Program => ({
  name: tool.programs[0],
  neededFor: "the gate",
  howToInstall: tool.howToInstall,
  versionArguments: tool.versionArguments,
  find: async (cwd) => (await import("../../checking/run-compiler")).programOf(tool, cwd),
});

export const compilers: Toolchain[] = [
  // C and C++ share their headers, so a change to both goes to the C toolchain, which compiles either.
  {
    name: "c",
    language: "c",
    inputs: C_SOURCES,
    programs: [asProgram(C_COMPILER)],
    checker: async () => (await import("../../languages/c/check/checker")).cChecker(),
  },
  {
    name: "cpp",
    language: "cpp",
    programs: [asProgram(CPP_COMPILER)],
    async checker() {
      const { level, check } = (await import("../../languages/c/check/checker")).cChecker();
      // Only `ast-lens check`, which has no change to judge, is left to this one.
      return { level, check: async (context, scope) => (scope.unproved ? [] : check(context, scope)) };
    },
  },
  {
    name: "java",
    language: "java",
    programs: [asProgram(JAVAC)],
    checker: async () => (await import("../../languages/java/check/checker")).javaChecker(),
  },
  ...rows.map((row) => ({
    name: row.language,
    language: row.language,
    programs: [asProgram(row)],
    checker: async () => (await import("../../checking/compiler-checker")).checkerOf(row),
  })),
];
