import { programFor } from "../../checking/compiler";
import type { LanguageSupport } from "../support";
import {
  BUILD_PROGRAMS,
  BUILD_SCRIPTS,
  C_COMPILER,
  C_SOURCES,
  CLANGD,
  CPP_COMPILER,
  CPP_EXTENSIONS,
  LOOKS_LIKE_CPP,
} from "./tools";

export const c: LanguageSupport = {
  name: "c",
  fileTypes: [
    { name: "c", extensions: ["c", "h"], outline: async () => (await import("./outline")).c },
    {
      name: "cpp",
      extensions: CPP_EXTENSIONS,
      shares: { extension: "h", looksLike: LOOKS_LIKE_CPP },
      outline: async () => (await import("./outline")).cpp,
    },
  ],
  sources: C_SOURCES,
  toolchains: [
    // C and C++ share their headers, so a change to both goes to the C toolchain, which compiles either.
    {
      name: "c",
      runsProjectCode: true,
      fileType: "c",
      inputs: new RegExp(`${C_SOURCES.source}|${BUILD_SCRIPTS.source}`, "i"),
      programs: async () => [programFor(C_COMPILER), CLANGD, ...BUILD_PROGRAMS],
      checker: async () => (await import("./check/checker")).cChecker(),
    },
    {
      name: "cpp",
      runsProjectCode: true,
      fileType: "cpp",
      programs: async () => [programFor(CPP_COMPILER)],
      async checker() {
        const { level, check } = (await import("./check/checker")).cChecker();
        // Only `ast-lens check`, which has no change to judge, is left to this one.
        return { level, check: async (context, scope) => (scope.unproved ? [] : check(context, scope)) };
      },
    },
  ],
  inspection: async () => (await import("./inspection")).inspection,
  resolver: async () => (await import("./resolver")).resolver,
  refactorings: { rename: async () => (await import("./rename")).renamer },
};
