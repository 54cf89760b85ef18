// The user's own check command, run in a copy of the project.
import {
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { run } from "../base/processes";
import { relativeWithin } from "../base/project";
import type { Workspace } from "../base/workspace";

const OUTPUT_LINES = 30;

/** Dependencies are copied too: a link to the real node_modules would lead back to the unchanged packages. */
function copyFolder(root: string, copy: string, folder: string): void {
  mkdirSync(join(copy, folder), { recursive: true });
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const [from, to] = [join(root, path), join(copy, path)];
    if (entry.name === ".git" || from === dirname(copy)) continue;
    if (entry.isSymbolicLink()) {
      const target = resolve(dirname(from), readlinkSync(from));
      const inside = relativeWithin(root, target);
      symlinkSync(inside ? join(copy, inside) : target, to);
    } else if (entry.isDirectory()) {
      const isBuildCache = existsSync(join(from, "CACHEDIR.TAG")) && !existsSync(join(from, "pyvenv.cfg"));
      if (!isBuildCache && entry.name !== "__pycache__") copyFolder(root, copy, path);
    } else if (entry.isFile())
      cpSync(from, to, { preserveTimestamps: true, mode: constants.COPYFILE_FICLONE });
  }
}

function copyWorkspace(workspace: Workspace, copy: string): void {
  copyFolder(workspace.root, copy, ".");
  for (const path of workspace.changed) {
    const state = workspace.state(path);
    rmSync(join(copy, path), { force: true });
    if (!state) continue;
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), state.bytes, { mode: state.mode });
  }
}

/** Why the command failed, or undefined if it passed. It runs in the copy's root. */
export async function runUserCheck(workspace: Workspace, command: string): Promise<string | undefined> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ast-lens-check-")));
  try {
    const copy = join(scratch, basename(workspace.root));
    copyWorkspace(workspace, copy);
    // An editable install points Python at the real tree, unless the copy comes first.
    const packages = (await workspace.files()).filter((path) =>
      /(^|\/)(pyproject\.toml|setup\.py)$/.test(path),
    );
    const importRoots = packages.flatMap((path) => [
      join(copy, dirname(path), "src"),
      join(copy, dirname(path)),
    ]);
    const PYTHONPATH = [...importRoots, process.env.PYTHONPATH].filter(Boolean).join(delimiter) || undefined;
    const { code, stdout, stderr } = await run("/bin/sh", ["-c", command], {
      cwd: copy,
      env: { PYTHONPATH },
    });
    if (code === 0) return undefined;
    const tail = (stdout + stderr)
      .replaceAll(`${copy}/`, "")
      .trim()
      .split("\n")
      .slice(-OUTPUT_LINES)
      .join("\n");
    return `the check exited with ${code ?? "a signal"}\n${tail.slice(-4000)}`.trim();
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
