// A user with an empty HOME, who reaches the registry the way that the real user's npm does.
import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

const execute = promisify(execFile);

const NETWORK_VARIABLE = /^(npm_config_.*|(https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;
/** `npm test` exports these, and they point at the checkout or the real global folder. */
const LOCATION_VARIABLE = /^npm_config_(local_|global_)?prefix$/i;

export type Run = (cwd: string, program: string, ...args: string[]) => Promise<string>;

/** Gives a function that runs a program as that user: it resolves to stdout, and rejects on failure. */
export async function scratchUser(home: string): Promise<Run> {
  mkdirSync(home, { recursive: true });
  const inherited = Object.entries(process.env).filter(
    ([name]) => NETWORK_VARIABLE.test(name) && !LOCATION_VARIABLE.test(name),
  );
  // The checkout's tools on PATH would hide a missing dependency.
  const path = (process.env.PATH ?? "").split(delimiter).filter((dir) => !dir.endsWith("node_modules/.bin"));
  const env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(inherited),
    HOME: home,
    PATH: path.join(delimiter),
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_logs_dir: join(home, "npm-logs"),
    npm_config_prefer_offline: "true",
    npm_config_update_notifier: "false",
  };
  // These default to places under HOME or the prefix, and both of those move.
  for (const key of ["userconfig", "globalconfig", "cache"]) {
    env[`npm_config_${key}`] = (await execute("npm", ["config", "get", key])).stdout.trim();
  }
  return async (cwd, program, ...args) => (await execute(program, args, { cwd, env })).stdout;
}
