// Runs a case's commands with the real tools, once, and keeps what they printed.

import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { writeFile } from "../lib/files";
import { ROOT } from "../lib/paths";
import { run, tryRun } from "../lib/process";
import type { Scratch } from "../lib/scratch";
import { npmBin, once, pythonBin } from "../projects/fetch";
import type { Case } from "./cases";

const FROM_NPM = { bun: "1.5.0", pnpm: "10.18.0", jest: "30.5.2", eslint: "10.17.0" };
/** Some test runners print less when they find an agent. */
const CHANGES_OUTPUT = /^(CLAUDECODE|AI_AGENT|AGENT|CI|NO_COLOR|FORCE_COLOR|RUST_BACKTRACE|npm_.*)$/;

export function withTools(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const fetched = Object.entries(FROM_NPM).map(([name, version]) => npmBin({ name, version }));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !CHANGES_OUTPUT.test(name))),
    PATH: [...fetched, pythonBin(), join(ROOT, "node_modules/.bin"), env.PATH].join(delimiter),
  };
}

/** The log of each command, with both streams joined. */
export function record(subject: Case, { dir, env }: Scratch): string[] {
  const { tool, files, setup, commands, fails } = subject;
  const name = `output-${tool}-${createHash("sha256").update(JSON.stringify(subject)).digest("hex").slice(0, 8)}`;
  const logs = once(name, (work) => {
    const cwd = join(dir, name);
    mkdirSync(cwd);
    for (const [path, text] of Object.entries(files)) writeFile(join(cwd, path), text);
    if (setup) run({ argv: ["sh", "-ec", setup], cwd, env });
    for (const [at, command] of commands.entries()) {
      const { status, stdout } = tryRun({ argv: ["sh", "-c", `exec 2>&1; ${command}`], cwd, env });
      if (status === 127 || (status !== 0) !== fails)
        throw new Error(`${command} ended with ${status}: ${stdout.slice(-2000)}`);
      writeFile(join(work, "logs", `${at}`), stdout);
    }
    return "logs";
  });
  return commands.map((_, at) => join(logs, `${at}`));
}
