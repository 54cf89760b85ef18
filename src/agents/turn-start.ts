// What the files were when an agent's turn began: a commit, and copies of the files that differed from it.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { attempt } from "../base/errors";
import { fingerprint } from "../base/fingerprint";
import { makePrivateFolder, stateFolder } from "../base/folders";
import { folderHolding } from "../base/project";
import { mayBeCode, toolchainOf, toolchains } from "../languages/registry";

const MAX_FILES = 2000;
const MAX_COPY_BYTES = 1024 * 1024;
const KEPT_MS = 24 * 3600_000;
/** How many fields stand before the path, in each kind of `git status` record. */
const FIELDS: Record<string, number> = { "1": 8, u: 10, "?": 1 };

export interface TurnStart {
  root: string;
  /** Unset before the first commit. */
  commit?: string;
  /** `base64` is unset for a file that was not there. One that no checker reads, or a large one, is "unknown". */
  files: [path: string, stamp: string, base64?: string | "unknown"][];
}

/** Git is run without a watchdog or a shell, since every turn pays for it. */
function status(root: string): { commit?: string; paths: string[] } {
  const args = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"];
  const output = execFileSync("git", ["-c", "core.fsmonitor=", ...args, "--ignore-submodules"], {
    cwd: root,
    env: { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_DIR: undefined, GIT_WORK_TREE: undefined },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    maxBuffer: 2 ** 26,
    timeout: 2000,
  });
  const paths = output.split("\0").flatMap((record) => {
    const fields = FIELDS[record.charAt(0)];
    return fields ? record.split(" ").slice(fields).join(" ") : [];
  });
  return {
    commit: /^# branch\.oid (\w+)/.exec(output)?.[1],
    paths: paths.filter((path) => !/(^|\/)(node_modules|__pycache__|site-packages)\//.test(path)),
  };
}

function stampAt(root: string, path: string): string {
  const stats = attempt(() => lstatSync(join(root, path), { throwIfNoEntry: false }));
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

const isChecked = (path: string): boolean =>
  mayBeCode(path) || toolchainOf(path) !== undefined || toolchains.some(({ inputs }) => inputs?.test(path));

function copyOf(root: string, path: string): string {
  const stats = lstatSync(join(root, path));
  const isCopied = isChecked(path) && stats.isFile() && stats.size <= MAX_COPY_BYTES;
  return isCopied ? readFileSync(join(root, path), "base64") : "unknown";
}

const folder = (): string => join(stateFolder(), "turns");
const recordOf = (conversation: string): string => join(folder(), fingerprint(conversation));

export function noteTurnStart(conversation: string, cwd: string): void {
  // An older record would blame this turn for what came before it.
  rmSync(recordOf(conversation), { force: true });
  const root = folderHolding(cwd, [".git"]);
  if (!root) return;
  const { commit, paths } = status(root);
  if (paths.length > MAX_FILES) return;
  const files = paths.map((path): TurnStart["files"][number] => {
    const stamp = stampAt(root, path);
    return stamp ? [path, stamp, copyOf(root, path)] : [path, stamp];
  });
  // A turn that was interrupted leaves its record.
  for (const name of readdirSync(makePrivateFolder(folder())))
    attempt(
      () => statSync(join(folder(), name)).mtimeMs < Date.now() - KEPT_MS && rmSync(join(folder(), name)),
    );
  const draft = `${recordOf(conversation)}.${process.pid}`;
  writeFileSync(draft, JSON.stringify({ root, commit, files } satisfies TurnStart), { mode: 0o600 });
  renameSync(draft, recordOf(conversation));
}

/** Only the first to ask gets it, so an agent is sent back once, also where two copies of the hook run. */
export function takeTurnStart(conversation: string): TurnStart | undefined {
  if (!existsSync(recordOf(conversation))) return undefined;
  const own = `${recordOf(conversation)}.${process.pid}`;
  renameSync(recordOf(conversation), own);
  const text = readFileSync(own, "utf8");
  rmSync(own);
  return JSON.parse(text);
}

export function hasChanged({ root, commit, files }: TurnStart): boolean {
  const now = status(root);
  const known = new Set(files.map(([path]) => path));
  return (
    now.commit !== commit ||
    now.paths.some((path) => !known.has(path)) ||
    files.some(([path, stamp]) => stampAt(root, path) !== stamp)
  );
}
