// gofmt: the formatter, and the parser for files that no build compiles.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { requireTool, run } from "../../base/processes";
import type { Session } from "../../base/session";
import type { Workspace } from "../../base/workspace";
import type { Diagnostic } from "../../checking/checker";
import type { Formatter } from "../support";
import { Messages } from "./check/messages";
import { Go, outputOf } from "./project/command";
import { GoModules } from "./project/modules";

function gofmt(go: Go): string {
  const bundled = join(go.settings.GOROOT, "bin", "gofmt");
  return existsSync(bundled) ? bundled : requireTool("gofmt", "it comes with Go");
}

export const format: Formatter = async ({ workspace, session }, path, text) => {
  if (!new GoModules(workspace).holding(dirname(path)).manifest) return undefined;
  const { code, stdout } = await run(gofmt(await Go.of(session)), [], { cwd: workspace.root, input: text });
  return code === 0 ? stdout : undefined;
};

export async function syntaxErrors(
  session: Session,
  workspace: Workspace,
  paths: string[],
): Promise<Diagnostic[]> {
  if (!paths[0]) return [];
  const go = await Go.of(session);
  const overlay = go.overlay(workspace);
  const files = paths.map((path) => overlay[workspace.absolute(path)] ?? workspace.absolute(path));
  const finished = await run(gofmt(go), ["-e", "-l", ...files], { cwd: workspace.root });
  if (finished.code !== 2) {
    outputOf("gofmt", finished);
    return [];
  }
  const errors = new Messages(workspace, workspace.root, overlay).parse(finished.stderr, paths[0]);
  return errors.map((error) => ({ ...error, code: "syntax-error" }));
}
