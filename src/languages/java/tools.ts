import type { Program } from "../../checking/checker";
import type { Tool } from "../../checking/compiler";

export const JAVAC: Tool = {
  programs: ["javac"],
  versionArguments: ["-version"],
  howToInstall: "install a JDK, version 11 or later",
};

export const BUILD_PROGRAMS: Program[] = [
  { name: "mvn", neededFor: "Maven projects", howToInstall: "install Maven, or run the project's mvnw once" },
  {
    name: "gradle",
    neededFor: "Gradle projects",
    howToInstall: "install Gradle, or run the project's gradlew once",
  },
];
