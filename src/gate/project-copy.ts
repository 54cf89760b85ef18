// A copy of the project with the change in it, for a command that knows nothing of pending changes.
import * as fs from "node:fs";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { attempt } from "../base/errors";
import { gitIn } from "../base/git";
import { relativeWithin } from "../base/project";
import { isBinaryFile, searchFiles } from "../base/ripgrep";
import { escapeRegExp } from "../base/text";
import type { Workspace } from "../base/workspace";

const INSTALLED = /(^|\/)(node_modules|site-packages)\//;
const LIBRARY = /(^|\/)(node_modules\/(\.pnpm|(@[^/]+\/)?[^.@/][^/]*)|site-packages\/[^/]+)$/;
/** Of installed packages, only launchers and the links of editable installs hold the project's path. */
const LAUNCHER = /\/\.bin\/[^/]*$|\/site-packages\/([^/]*\.(pth|egg-link)|_+editable[^/]*)$/;

/** The root's real path, and the one by which the user's shell reached it. */
function spellingsOf(root: string): string[] {
  const logical = process.env.PWD ?? root;
  const up = relative(attempt(() => fs.realpathSync.native(logical)) ?? root, root);
  const alias = resolve(logical, up);
  return alias !== root && attempt(() => fs.realpathSync.native(alias)) === root ? [root, alias] : [root];
}

/** A Makefile or a Ninja file may put an escape before any punctuation. */
const spelt = (path: string): string =>
  [...path].map((each) => (/[ #$:()&'"]/.test(each) ? "[\\\\$]?" : "") + escapeRegExp(each)).join("");

/**
 * The copy lies at the project's own path below a scratch folder. Build folders and virtual environments hold
 * absolute paths, which would lead back to the unchanged files, so each gets that folder as a prefix.
 */
export class ProjectCopy {
  readonly root: string;
  /** A build's files were altered or left out, which may be why a command fails here. */
  isAltered = false;
  private readonly spellings: string[];
  private readonly rootPath: RegExp;

  constructor(
    private readonly workspace: Workspace,
    private readonly scratch: string,
    /** Installed libraries are linked to and not copied. That is far quicker, but they go on seeing the real project. */
    private readonly linksLibraries: boolean = false,
  ) {
    this.root = join(scratch, workspace.root);
    this.spellings = spellingsOf(workspace.root);
    const either = this.spellings.map(spelt).join("|");
    this.rootPath = new RegExp(`(?<=^|[^\\w./~-]|[\\s"';]-[a-zA-Z]+|file://)(?:${either})(?![\\w.-])`, "gu");
  }

  /** `text`, with each path into the project leading into the copy. */
  relocated(text: string): string {
    return text.replace(this.rootPath, (path) => this.scratch + path);
  }

  /** A command's output, with the paths that the user knows. */
  withRealPaths(text: string): string {
    return text.replaceAll(`${this.root}/`, "").replaceAll(this.scratch, "");
  }

  /** This process's environment, as it would be for the copy. */
  async environment(): Promise<NodeJS.ProcessEnv> {
    const env = Object.fromEntries(
      Object.entries(process.env).map(([name, value = ""]) => [name, this.relocated(value)]),
    );
    // An editable install outside the project points Python at the real tree, unless the copy comes first.
    const importRoots = (await this.workspace.files())
      .filter((path) => /(^|\/)(pyproject\.toml|setup\.py)$/.test(path))
      .flatMap((path) => [join(this.root, dirname(path), "src"), join(this.root, dirname(path))]);
    const PYTHONPATH = [...importRoots, env.PYTHONPATH].filter(Boolean).join(delimiter) || undefined;
    return { ...env, PWD: this.root, PYTHONPATH };
  }

  async fill(): Promise<void> {
    const copied: string[] = [];
    this.copyFolder(".", copied);
    for (const alias of this.spellings.slice(1).map((path) => join(this.scratch, path))) {
      fs.mkdirSync(dirname(alias), { recursive: true });
      attempt(() => fs.symlinkSync(this.root, alias));
    }
    await this.relocateFiles(copied);
    const { changed } = this.workspace;
    for (const path of changed) fs.rmSync(join(this.root, path), { force: true, recursive: true });
    for (const path of changed) {
      const state = this.workspace.state(path);
      if (!state) continue;
      fs.mkdirSync(dirname(join(this.root, path)), { recursive: true });
      fs.writeFileSync(join(this.root, path), state.bytes, { mode: state.mode });
    }
  }

  /** Dependencies are copied too: a link to the real node_modules would lead back to the unchanged packages. */
  private copyFolder(folder: string, copied: string[]): void {
    fs.mkdirSync(join(this.root, folder), { recursive: true });
    for (const entry of fs.readdirSync(this.workspace.absolute(folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const [from, to] = [this.workspace.absolute(path), join(this.root, path)];
      if (entry.name === ".git" || from === this.scratch) continue;
      if (entry.isSymbolicLink()) {
        const target = resolve(dirname(from), fs.readlinkSync(from));
        const isInside = this.spellings.some((root) => relativeWithin(root, target));
        fs.symlinkSync(isInside ? this.scratch + target : target, to);
      } else if (entry.isDirectory() && this.linksLibraries && LIBRARY.test(path)) fs.symlinkSync(from, to);
      else if (entry.isDirectory()) {
        const isCache = fs.existsSync(join(from, "CACHEDIR.TAG")) && !fs.existsSync(join(from, "pyvenv.cfg"));
        if (!isCache && entry.name !== "__pycache__") this.copyFolder(path, copied);
      } else if (entry.isFile()) {
        fs.cpSync(from, to, { preserveTimestamps: true, mode: fs.constants.COPYFILE_FICLONE });
        copied.push(path);
      }
    }
  }

  /** A binary cannot be rewritten, so it is left for the build to make again. Tracked files are no build's. */
  private async relocateFiles(copied: string[]): Promise<void> {
    const { stdout } = await gitIn(this.workspace.root).run(["ls-files", "-z", "--recurse-submodules"]);
    const tracked = new Set(stdout.split("\0"));
    const candidates = copied.filter(
      (path) => !tracked.has(path) && (!INSTALLED.test(path) || LAUNCHER.test(path)),
    );
    const patterns = this.spellings.map((path) => `--regexp=${spelt(path)}`);
    const found = await searchFiles(
      this.root,
      ["--null", "--files-with-matches", "--text", ...patterns],
      candidates,
    );
    for (const path of found.split("\0").slice(0, -1)) {
      const file = join(this.root, path);
      const { mode } = fs.statSync(file);
      const text = isBinaryFile(file) ? undefined : fs.readFileSync(file, "utf8");
      if (text !== undefined && this.relocated(text) === text) continue;
      fs.rmSync(file);
      if (text !== undefined) fs.writeFileSync(file, this.relocated(text), { mode });
      this.isAltered = true;
    }
  }
}
