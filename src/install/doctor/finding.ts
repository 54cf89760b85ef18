import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../base/errors";
import { run } from "../../base/processes";
import { quote } from "../../base/shell-words";

export interface Finding {
  name: string;
  /** A `note` is something that the user may not need, such as another language's toolchain. */
  status: "ok" | "note" | "problem";
  detail: string;
  /** What to do about it. */
  fix?: string;
  /** Does that, where it takes no download of another program. */
  apply?(): Promise<unknown>;
}

export type Fix = Pick<Finding, "fix" | "apply">;

/** For the copy of ast-lens at `root`. */
export function rebuild(root: string): Fix {
  const script = join(root, "setup.sh");
  if (!existsSync(script)) return { fix: "install ast-lens again" };
  return {
    fix: `run ${quote(script)}`,
    async apply() {
      const { code } = await run(script, [], { cwd: root });
      if (code !== 0) throw new Failure(`${quote(script)} failed; run it by itself to see why`);
    },
  };
}
