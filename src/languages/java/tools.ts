import type { Tool } from "../../checking/compiler";

export const JAVAC: Tool = {
  programs: ["javac"],
  versionArguments: ["-version"],
  howToInstall: "install a JDK, version 11 or later",
};
