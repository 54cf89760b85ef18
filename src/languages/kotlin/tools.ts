import { type Compiler, JVM_BUILD, USUAL_ERRORS } from "../../checking/compiler";

/** As it runs where no build says more. */
export const KOTLINC: Compiler = {
  programs: ["kotlinc"],
  versionArguments: ["-version"],
  howToInstall: "install the Kotlin compiler",
  level: "types",
  args: ({ files, output }) => ["-nowarn", "-d", output, ...files],
  errors: USUAL_ERRORS,
  stopsAfter: /^(syntax error|expecting)/i,
  reads: /(?<!module-info)\.(kt|java)$/,
  isWholeProgram: true,
  libraries: {
    manifest: JVM_BUILD,
    missing: /^unresolved reference|^redeclaration|language version|api version|opt-in|multiplatform/i,
    remedy: "pass the project's own build as the check",
  },
  version: { files: JVM_BUILD, pattern: /kotlin(?:\.version>|.{0,20} version ["'])(\d+\.\d+)/ },
};
