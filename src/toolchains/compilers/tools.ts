// What the registry needs to know of C, C++ and Java before it loads their checkers.
import type { Tool } from "../../checking/compiler";

export const C_COMPILER: Tool = { programs: ["cc", "gcc", "clang"], howToInstall: "install GCC or Clang" };
export const CPP_COMPILER: Tool = { ...C_COMPILER, programs: ["c++", "g++", "clang++"] };
export const JAVAC: Tool = {
  programs: ["javac"],
  versionArguments: ["-version"],
  howToInstall: "install a JDK, version 11 or later",
};

export const C_SOURCES: RegExp = /[^/]\.([ch]|cc|hh|[ch]pp|[ch]xx|[ch]\+\+|inl|[it]pp|tcc|cppm|ixx)$/i;
export const JVM_BUILD: RegExp = /(^|\/)(pom\.xml|build\.(gradle(\.kts)?|xml|sbt)|BUILD(\.bazel)?)$/;

/** `path:line:column: error: message`, as most compilers write it. */
export const USUAL_ERRORS: RegExp =
  /^(?<path>\S.*?):(?<line>\d+):(?:(?<column>\d+):)? (?:fatal )?error: (?<message>.+)/gm;
