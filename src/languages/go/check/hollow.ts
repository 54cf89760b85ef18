// Most of the compiler's time goes into machine code. It checks what follows a `panic` as it does any other
// statement, but makes no code for it.
import type { Workspace } from "../../../base/workspace";
import type { Go } from "../project/command";
import type { GoFile } from "../project/layout";

const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/;
/** As gofmt lays one out, up to the brace of its body. */
const HEADER = /^func (?:[^{}\n/"`]|\{\}|\n(?=[\t)]))*(?<!\b(?:struct|interface) ?)\{$/;
const TOKEN = new RegExp(`${COMMENT_OR_STRING.source}|(${HEADER.source})`, "gm");
const OWN_PANIC = /^((func|var|const|type) |\t)(\w+, )*panic\b(?!\()|^func panic\b/m;

/** An overlay in which each function of the untouched files opens with a `panic`. Their code stays where it is. */
export function hollowed(go: Go, workspace: Workspace, files: GoFile[]): Record<string, string> {
  const changed = new Set(workspace.changed);
  const textOf = ({ path }: GoFile): string => workspace.state(path)?.bytes.toString("latin1") ?? "";
  const sources = files.filter(({ path }) => path.endsWith(".go"));
  const shadowing = new Set(
    sources.filter((file) => OWN_PANIC.test(textOf(file))).map(({ folder }) => folder),
  );
  const untouched = sources.filter(
    ({ path, folder, imports }) =>
      !changed.has(path) && !shadowing.has(folder) && imports.every((each) => each.path !== "C"),
  );
  return Object.fromEntries(
    untouched.map((file) => {
      const hollow = textOf(file).replace(TOKEN, (token, header) =>
        header && !/\bpanic\b/.test(header) ? `${header}panic(0)` : token,
      );
      return [workspace.absolute(file.path), go.copy(file.path, Buffer.from(hollow, "latin1"))];
    }),
  );
}
