// Node checks a script without an extension, because TypeScript does not take one.
import type { Compiler } from "../../../checking/compiler";

export const compiler: Compiler = {
  programs: ["node"],
  howToInstall: "install Node",
  level: "syntax",
  args: ({ files }) => ["--check", ...files],
  errors: /^.+:(?<line>\d+)\n(?:.*\n)*?(?<message>SyntaxError.*)/gm,
  version: { files: /(^|\/)\.(nvmrc|node-version)$/, pattern: /^v?(\d+)/ },
};
