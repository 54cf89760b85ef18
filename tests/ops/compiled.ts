import { execFileSync } from "node:child_process";
import { Session } from "../../src/base/session";
import { project } from "../support/project";
import { workspaceOf } from "./planning";

export const GO = {
  files: { "go.mod": "module shop\n\ngo 1.22\n" },
  path: "main.go",
  run: ["go", "run", "."],
};
export const RUST = {
  files: { "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' },
  path: "src/main.rs",
  run: [
    "cargo",
    "run",
    "--offline",
    "--quiet",
    "--config=profile.dev.debug=false",
    "--config=profile.dev.incremental=false",
  ],
};

/** One program and one server, for many changes. */
export function program(language, sources) {
  const files = { ...language.files, ...sources };
  const context = { workspace: workspaceOf(files), session: new Session() };
  const output = (workspace) => {
    const cwd = project(Object.fromEntries(Object.keys(files).map((path) => [path, workspace.read(path)])));
    const [command, ...args] = language.run;
    return execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
  };
  return { context, output };
}
