import { execFileSync } from "node:child_process";
import { afterAll, expect } from "vitest";
import { Session } from "../../../src/base/session";
import type { Workspace } from "../../../src/base/workspace";
import { changeSignature } from "../../../src/ops/change-signature";
import { project } from "../../support/project";
import { workspaceOf } from "../planning";

/** One project and one server for many changes, each of which sees those before it. */
export function changing(files, defaultFile) {
  const session = new Session();
  let workspace: Workspace;
  afterAll(() => session.close());
  const plan = (symbol, parameters, options = {}) => {
    workspace ??= workspaceOf(files);
    return changeSignature.plan(
      { file: defaultFile, symbol, parameters, ...options },
      { workspace, session },
    );
  };
  const text = () =>
    Object.keys(files)
      .map((path) => workspace.read(path))
      .join("\n");
  return {
    /** Gives the text of all files afterwards. */
    async change(symbol, parameters, options = {}) {
      const change = await plan(symbol, parameters, options);
      workspace = workspace.with(change);
      return text();
    },
    /** Gives the message, with its details. */
    refusal: (symbol, parameters, options = {}) =>
      plan(symbol, parameters, options).then(
        () => "it was planned",
        (error) => [error.message, ...(error.details ?? []), JSON.stringify(error.suggested)].join("\n"),
      ),
    expectSameOutput(command, ...args) {
      const output = (state) => {
        const cwd = project(Object.fromEntries(Object.keys(files).map((path) => [path, state.read(path)])));
        return execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
      };
      expect(output(workspace)).toBe(output(workspace.original));
    },
  };
}

export function expectAll(text, ...parts) {
  for (const part of parts) expect(text).toContain(part);
}
