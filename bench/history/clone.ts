// A project's git clone, which the benchmark moves from commit to commit.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, tryRun } from "../lib/process";

const CODE = /\.([cm]?[jt]sx?|pyi?|go|rs|java|kt|c|h|cc|cpp|hpp|cs|vue)$/;
const MANIFEST =
  /(^|\/)(package\.json|package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lock|pyproject\.toml|(uv|poetry)\.lock|go\.(mod|sum|work)|Cargo\.(toml|lock)|pom\.xml)$/;

/** A commit, or some of its files. */
export interface Change {
  id: string;
  parent: string;
  commit: string;
  subject: string;
  /** Each file's paths: two if it was renamed. */
  files: string[][];
}

export const isCode = (paths: string[]): boolean => paths.some((path) => CODE.test(path));
export const isManifest = (paths: string[]): boolean => paths.some((path) => MANIFEST.test(path));

export class Clone {
  private installedFor = "";

  constructor(
    readonly dir: string,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  git(args: string[], input?: string): string {
    return run({ argv: ["git", "--literal-pathspecs", ...args], cwd: this.dir, env: this.env, input }).stdout;
  }

  /** An older commit may lack the rule for what is installed here, which a checkout would then clean away. */
  keepIgnoring(rulesFile: string): void {
    const ignored = this.git([
      "ls-files",
      "-z",
      "--others",
      "--ignored",
      "--exclude-standard",
      "--directory",
    ]);
    const rules = ignored.split("\0").flatMap((path) => (path ? `/${path.replace(/[[*?\\]/g, "\\$&")}` : []));
    writeFileSync(rulesFile, rules.join("\n"));
    const setting = { GIT_CONFIG_KEY_0: "core.excludesFile", GIT_CONFIG_VALUE_0: rulesFile };
    Object.assign(this.env, { GIT_CONFIG_COUNT: "1", ...setting });
  }

  /** The last `count` commits on the main line that change code, oldest first. */
  codeCommits(count: number): Change[] {
    const changes: Change[] = [];
    for (const line of this.git(["log", "--first-parent", "--format=%H %P%x00%s"]).split("\n")) {
      const [hashes = "", subject = ""] = line.split("\0");
      const [commit = "", parent] = hashes.split(" ");
      if (!parent || changes.length === count) break;
      const fields = this.git(["diff-tree", "-r", "-M", "-z", "--name-status", parent, commit]).split("\0");
      const files: string[][] = [];
      while (fields.length > 1) files.push(fields.splice(0, fields.shift()?.startsWith("R") ? 2 : 1));
      if (files.some(isCode)) changes.push({ id: commit.slice(0, 8), parent, commit, subject, files });
    }
    return changes.reverse();
  }

  patchOf({ parent, commit, files }: Change): string {
    return this.git(["diff-tree", "-p", "-M", "--binary", parent, commit, "--", ...files.flat()]);
  }

  checkOut(revision: string): void {
    this.git(["checkout", "--quiet", "--force", revision]);
    this.git(["clean", "--quiet", "--force", "-d"]);
  }

  /** The tree that the working files make, which it stages. */
  tree({ files }: Change): string {
    const present = files.flat().filter((path) => existsSync(join(this.dir, path)));
    if (present.length) this.git(["add", "--force", "--", ...present]);
    this.git(["add", "--all"]);
    return this.git(["write-tree"]).trim();
  }

  /** Lets git make the change, and gives the resulting tree. */
  apply(change: Change): string {
    this.checkOut(change.parent);
    this.git([
      "restore",
      "--staged",
      "--worktree",
      `--source=${change.commit}`,
      "--",
      ...change.files.flat(),
    ]);
    return this.git(["write-tree"]).trim();
  }

  /** Runs the install command for each side of the change whose manifests are not the ones installed last. */
  install({ parent, commit }: Change, command: string): void {
    for (const revision of [parent, commit]) {
      const entries = this.git(["ls-tree", "-r", "-z", revision]).split("\0");
      const manifests = entries.filter((entry) => isManifest(entry.split("\t").slice(1))).join("\n");
      if (manifests === this.installedFor) continue;
      this.checkOut(revision);
      const failure = this.failureOf(command);
      if (failure) console.log(`The install failed at ${revision.slice(0, 8)}: ${failure}`);
      this.installedFor = manifests;
    }
  }

  /** The end of the command's output, or "" if it passed. */
  private failureOf(command: string): string {
    const { status, stdout, stderr } = tryRun({ argv: ["sh", "-c", command], cwd: this.dir, env: this.env });
    // An interrupted build says nothing of the change, and its answer would be kept.
    if (status === null) throw new Error(`${command} was ended by a signal`);
    return status === 0 ? "" : `${(stdout + stderr).trim().slice(-700)}\n(exit ${status})`;
  }

  /** What the command says of the project after `change`, or before it. Answers are kept in the git folder. */
  judge(change: Change, side: "before" | "after", command: string): string {
    if (side === "before") this.checkOut(change.parent);
    const tree = side === "before" ? this.git(["write-tree"]).trim() : this.apply(change);
    const path = join(this.git(["rev-parse", "--absolute-git-dir"]).trim(), "ast-lens-judged.json");
    const known: Record<string, string> = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
    const key = `${tree} ${command}`;
    const failure = known[key] ?? this.failureOf(command);
    writeFileSync(path, JSON.stringify({ ...known, [key]: failure }));
    return failure;
  }
}
