// Whether the check at the end of each turn may run a project's own code.
import type { TurnCheck } from "../base/hook-modes";
import { projectRoot } from "../base/project";
import { listFiles } from "../base/project-files";
import { toolchainOf, toolchains } from "../languages/registry";
import type { Scope } from "./agents";

/** It asks only where there is such a language. With no answer, no project code runs. */
export async function chooseTurnCheck(
  { cwd, isForUser }: Scope,
  ask?: (question: string) => Promise<string | undefined>,
): Promise<TurnCheck> {
  const present = isForUser
    ? toolchains
    : (await listFiles(projectRoot(cwd)).catch(() => [])).map((path) => toolchainOf(path));
  const names = [...new Set(present)].flatMap((toolchain) =>
    toolchain?.runsProjectCode ? toolchain.name : [],
  );
  const question = `Also check ${names.join(", ")} at the end of each turn? That runs the project's build scripts. (y/N) `;
  return names.length && /^y/i.test((await ask?.(question)) ?? "") ? "all" : "safe";
}
