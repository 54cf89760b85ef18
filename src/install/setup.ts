// Edits to other programs' configs: planned whole, shown as a diff, backed up, and reversible.
import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { attempt, Failure, messageOf } from "../base/errors";
import { readUserFile } from "../base/files";
import { bullets, codeBlock } from "../base/markdown";
import { backUp, textBeforeInstall } from "./backups";
import { type FolderEdit, folderAsItIs, writeFolder } from "./folder-edit";

/** Undefined stands for no file. */
export interface ConfigEdit {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** What is being installed, such as one rig. Unset for a removal. */
  installs?: string;
}

/** Without a `target`, the symlink is removed. */
export interface LinkEdit {
  path: string;
  target?: string;
}

/** Planning one reads and parses every config, so that a bad one stops it before anything is written. */
export interface Setup {
  edits: ConfigEdit[];
  links: LinkEdit[];
  folders?: FolderEdit[];
  /** For the user, one line each. */
  notes: string[];
  /** Runs once all is written, and gives more notes. If it throws, all is put back. */
  finish?(): Promise<string[]>;
}

type Rewrite = (text: string) => string | undefined;

function readConfig(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const bytes = readUserFile(path);
  if (!isUtf8(bytes)) throw new Failure(`${path} is not UTF-8 text; convert it first`);
  return bytes.toString();
}

function rewritten(text: string, rewrite: Rewrite): string | undefined {
  const bom = text.startsWith("\ufeff") ? "\ufeff" : "";
  const result = rewrite(text.slice(bom.length));
  return result === undefined ? undefined : bom + result;
}

/** `add` gets the text without a BOM, or an empty one for a missing file. It must be idempotent. */
export function installEdit(path: string, name: string, add: (text: string) => string): ConfigEdit {
  const before = readConfig(path);
  return { path, before, after: rewritten(before ?? "", add), installs: name };
}

/**
 * A file that is as the install of `name` left it gets its old bytes back. From any other, `remove` takes out
 * what is ours, and gives undefined to delete the file.
 */
export function uninstallEdit(path: string, name: string, remove: Rewrite): ConfigEdit {
  const before = readConfig(path);
  if (before === undefined) return { path, before, after: before };
  const original = textBeforeInstall(path, name, before);
  if (original && original.text === undefined) return { path, before, after: undefined };
  // The old bytes may themselves hold an older install.
  return { path, before, after: rewritten(original?.text ?? before, remove) };
}

const linkTarget = (path: string): string | undefined => attempt(() => readlinkSync(path));

function removeWithEmptyFolders(path: string): void {
  rmSync(path, { force: true, recursive: true });
  let folder = dirname(path);
  while (
    /\/(\.[\w-]+|skills|packs|plugins|extensions|opencode|agent)$/.test(folder) &&
    attempt(() => rmdirSync(folder) ?? true)
  )
    folder = dirname(folder);
}

/** Through a symlink, as dotfile managers leave them, and never half written. */
function writeConfig(path: string, text: string | undefined): void {
  const real = attempt(() => realpathSync(path)) ?? path;
  if (text === undefined) {
    removeWithEmptyFolders(path);
    return;
  }
  mkdirSync(dirname(real), { recursive: true });
  const temporary = `${real}.ast-lens-${process.pid}.tmp`;
  try {
    const mode = attempt(() => statSync(real).mode);
    writeFileSync(temporary, text, { mode });
    // The umask has taken bits from it.
    if (mode) chmodSync(temporary, mode);
    renameSync(temporary, real);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function writeLink({ path, target }: LinkEdit): void {
  if (target === undefined) {
    removeWithEmptyFolders(path);
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
}

interface SetupReport {
  changed: string[];
  diff: string;
  notes: string[];
}

export async function applySetup(setup: Setup, isDryRun: boolean): Promise<SetupReport> {
  const edits = setup.edits.filter(({ before, after }) => before !== after);
  const links = setup.links.filter(({ path, target }) => linkTarget(path) !== target);
  const folders = (setup.folders ?? []).filter(
    ({ path, files }) => !isDeepStrictEqual(folderAsItIs(path).files, files),
  );
  const taken = links.find(({ path }) => attempt(() => !lstatSync(path).isSymbolicLink()));
  if (taken) throw new Failure(`${taken.path} exists and is not a symlink; move it away first`);
  const report = {
    changed: [...edits, ...links, ...folders].map(({ path }) => path),
    diff: [
      ...edits.map(({ path, before = "", after = "" }) =>
        createTwoFilesPatch(path, path, before, after, undefined, undefined, {
          headerOptions: FILE_HEADERS_ONLY,
        }),
      ),
      ...links.map(({ path, target }) => (target ? `+link ${path} -> ${target}\n` : `-link ${path}\n`)),
      ...folders.map(({ path, files }) => `${files ? "+" : "-"}folder ${path}\n`),
    ].join(""),
    notes: [...setup.notes],
  };
  if (isDryRun) return report;

  const putBack: (() => void)[] = [];
  const relink = (link: LinkEdit): void => {
    const previous = { path: link.path, target: linkTarget(link.path) };
    writeLink(link);
    putBack.unshift(() => writeLink(previous));
  };
  const setFolder = ({ path, files }: FolderEdit): void =>
    files ? writeFolder(path, files) : removeWithEmptyFolders(path);
  const replaceFolder = (folder: FolderEdit): void => {
    const previous = folderAsItIs(folder.path);
    putBack.unshift(() => setFolder(previous));
    setFolder(folder);
  };
  try {
    // A link or a folder is there for as long as a config names it.
    links.filter(({ target }) => target).forEach(relink);
    folders.filter(({ files }) => files).forEach(replaceFolder);
    for (const edit of edits) {
      const backup = backUp(edit);
      writeConfig(edit.path, edit.after);
      putBack.unshift(() => writeConfig(edit.path, edit.before));
      if (backup) report.notes.push(`${edit.path} is backed up as ${backup}`);
    }
    links.filter(({ target }) => !target).forEach(relink);
    folders.filter(({ files }) => !files).forEach(replaceFolder);
    report.notes.push(...((await setup.finish?.()) ?? []));
  } catch (error) {
    for (const step of putBack) step();
    throw new Failure(
      `nothing was changed: ${messageOf(error)}`,
      error instanceof Failure ? error.exitCode : undefined,
    );
  }
  return report;
}

export function setupText({ changed, diff, notes }: SetupReport, isDryRun: boolean): string {
  const what = isDryRun ? `Would change:\n${codeBlock(diff, "diff")}` : `Changed:\n${bullets(changed)}`;
  return `${[changed.length ? what : "Nothing to change.", ...(notes.length ? [bullets(notes)] : [])].join("\n\n")}\n`;
}
