// Python itself checks a script without an extension, because basedpyright does not take one.
import type { Compiler } from "../../../checking/compiler";

export const compiler: Compiler = {
  programs: ["python3"],
  howToInstall: "install Python",
  level: "syntax",
  args: ({ files }) => [
    "-I",
    "-c",
    "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')",
    ...files,
  ],
  errors: /File "\.\/.*", line (?<line>\d+)\n(?: .*\n)*(?<message>\w+Error.*)/g,
  version: {
    files: /(^|\/)(\.python-version|pyproject\.toml)$/,
    pattern: /^(?:requires-python[^\d\n]+)?(\d+\.\d+)/m,
  },
};
