// Test data is the tests' own business unless a package imports it. Some of it is broken on purpose.

import { dirname } from "node:path";
import { pathText, say } from "../../../base/message";
import type { Session } from "../../../base/session";
import type { Workspace } from "../../../base/workspace";
import type { CheckScope } from "../../../checking/checker";
import { syntaxErrors } from "../gofmt";
import type { Layout } from "../project/layout";
import { NATIVE_UNIT } from "./assets";
import { isManifest } from "./listing";

export function isFixture(layout: Layout, path: string): boolean {
  const home = dirname(path);
  if (!/(^|\/)testdata\//.test(path) || layout.folders.includes(home)) return false;
  return !(
    isManifest(path) && layout.folders.some((folder) => layout.modules.holding(folder).folder === home)
  );
}

export async function noteFixtures(
  session: Session,
  workspace: Workspace,
  fixtures: string[],
  { warn }: CheckScope,
): Promise<void> {
  const sources = fixtures.filter((path) => path.endsWith(".go") && workspace.exists(path));
  const errors = await syntaxErrors(session, workspace, sources);
  for (const path of sources) {
    const error = errors.find((each) => each.path === path);
    warn?.(
      say`${pathText(path)} is test data that no build compiles${error ? `, and line ${error.line} does not parse` : ""}`,
      "syntax",
    );
  }
  for (const path of fixtures.filter((each) => isManifest(each) || NATIVE_UNIT.test(each)))
    warn?.(say`${pathText(path)} is test data that no build reads`, "syntax");
}
