import type { Tool } from "../../checking/compiler";

export const DOTNET: Tool = {
  programs: ["dotnet"],
  // `--version` would set up a first use, and send telemetry.
  versionArguments: ["--list-sdks"],
  howToInstall: "install the .NET SDK",
};

export const SOLUTION: RegExp = /\.slnx?$/;
export const PROJECT_INPUTS: RegExp = /\.(csproj|slnx?|razor|cshtml)$|(^|\/)Directory\.\w+\.(props|targets)$/;
