import type { Toolchain } from "../toolchain";
import { rows } from "./rows";

export const compilers: Toolchain[] = rows.map((row) => ({
  name: row.language,
  language: row.language,
  inputs: row.inputs,
  programs: [
    {
      name: row.programs[0],
      neededFor: "the gate",
      howToInstall: row.howToInstall,
      versionArguments: row.versionArguments,
      find: async (cwd) => (await import("./checker")).programOf(row, cwd),
    },
  ],
  checker: async () => (await import("./checker")).checkerOf(row),
}));
