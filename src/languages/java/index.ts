import { programFor } from "../../checking/compiler";
import type { LanguageSupport } from "../support";
import { JAVAC } from "./tools";

export const java: LanguageSupport = {
  name: "java",
  fileTypes: [
    {
      name: "java",
      extensions: ["java"],
      interpreters: ["java", "jbang"],
      outline: async () => (await import("./outline")).outline,
    },
  ],
  toolchains: [
    {
      name: "java",
      fileType: "java",
      programs: async () => [programFor(JAVAC)],
      checker: async () => (await import("./check/checker")).javaChecker(),
    },
  ],
  inspection: async () => (await import("./outline")).inspection,
};
