// Codex's default sandbox makes .git and the home folder read-only. Ops and `run` need a few folders there.
import { join } from "node:path";
import { makePrivateFolder, stateFolder } from "../base/folders";
import { projectRoot } from "../base/project";
import { sharedFolder } from "../plan/worktree";
import { installEdit, type Setup, uninstallEdit } from "./setup";
import { parseToml, valueAt } from "./toml/document";
import { withElement, withoutElement } from "./toml/edits";

const ROOTS: [string, string] = ["sandbox_workspace_write", "writable_roots"];

/** Not the cache, which holds code, nor the backups, which go back into configs: both are used outside the sandbox. */
const stateFolders = (): string[] =>
  ["history", "inputs", "checkpoints", "worktrees", "logs"].map((name) => join(stateFolder(), name));

/** The lock and the journal, unless they lie in the state folder. */
const projectFolders = (cwd: string): string[] =>
  [sharedFolder(projectRoot(cwd))].filter((folder) => folder.endsWith("/ast-lens"));

/** `config` is the user's: the paths are this machine's, and a project's list would replace the user's own. */
export function allowWrites(config: string, cwd: string): Setup {
  const folders = [...stateFolders(), ...projectFolders(cwd)];
  const add = (text: string): string =>
    folders.reduce((result, folder) => withElement(result, config, ROOTS, folder), text);
  return {
    edits: [installEdit(config, projectRoot(cwd), add)],
    links: [],
    notes: [],
    // The sandbox passes over a root that is not there.
    async finish() {
      for (const folder of folders) makePrivateFolder(folder);
      return [];
    },
  };
}

/** The state folders go with the last project. Without `cwd`, every project goes. */
export function withdrawWrites(config: string, cwd: string | undefined): Setup["edits"] {
  const remove = (text: string): string => {
    if (!text.includes(stateFolder())) return text;
    const listed = [valueAt(parseToml(text, config).data, ROOTS)].flat().map(String);
    const projects = listed.filter((folder) => /\.git\/(.*\/)?ast-lens$/.test(folder));
    const leaving = cwd ? projectFolders(cwd) : projects;
    const isLast = projects.every((folder) => leaving.includes(folder));
    return [...leaving, ...(isLast ? stateFolders() : [])].reduce(
      (result, folder) => withoutElement(result, config, ROOTS, folder),
      text,
    );
  };
  return [uninstallEdit(config, cwd ? projectRoot(cwd) : "", remove)];
}
