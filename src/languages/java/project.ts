// A Java project's source roots and language level, as far as they can be told without its build.
import { basename, dirname } from "node:path";
import { attempt } from "../../base/errors";
import { groupBy } from "../../base/maps";
import { foldersAbove, isUnder } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { withoutComments } from "../../checking/changed-code";
import { JVM_BUILD } from "../../checking/compiler";
import { PACKAGE } from "./imports/lines";

const SOURCE = /(?<!(^|\/)module-info)\.java$/;
/** Other ignored sources are stale copies as often as not. */
const GENERATED = /(^|\/)(gen|generated[\w-]*)\//;
const LEVEL =
  /<(?:maven\.compiler\.(release|source)|(release|source)|java\.version)>\s*(?:1\.)?(\d+)\s*<|(?:options\.(release)|sourceCompatibility|JavaLanguageVersion\.of|jvmToolchain)[^\d\n]{1,30}(?:1[._])?(\d+)/;
const TEST_LEVEL = /<(?:maven\.compiler\.)?test(?:(Release)|Source)>\s*(?:1\.)?(\d+)\s*</;

export interface JavaFile {
  path: string;
  /** The folder that its package's folders lie in. */
  root: string;
  /** Of the class that it is named for. */
  className: string;
}

export interface Level {
  version: number;
  /** The JDK's newer classes are left out too, and not only its newer syntax. */
  isRelease: boolean;
  manifest: string;
}

export interface Project {
  workspace: Workspace;
  ownFiles: Set<string>;
  manifests: string[];
  /** Those that the change removes are among them. */
  files: JavaFile[];
}

export function javaFile(workspace: Workspace, path: string): JavaFile {
  const text = withoutComments(attempt(() => workspace.read(path) ?? workspace.original.read(path)) ?? "");
  const name = PACKAGE.exec(text)?.[0];
  const [folder, suffix] = [`/${dirname(path)}`, `/${name?.replaceAll(".", "/")}`];
  const root = (folder.endsWith(suffix) ? folder.slice(0, -suffix.length) : folder).slice(1) || ".";
  return { path, root, className: `${name ? `${name}.` : ""}${basename(path, ".java")}` };
}

export async function projectOf(workspace: Workspace): Promise<Project> {
  const own = await workspace.files();
  const { ignored, submodules, linked } = await workspace.buildFiles();
  const paths = [
    ...own,
    ...workspace.changed,
    ...linked,
    ...submodules,
    ...ignored.filter((p) => GENERATED.test(p)),
  ];
  return {
    workspace,
    ownFiles: new Set(own),
    manifests: own.filter((path) => JVM_BUILD.test(path)),
    files: [...new Set(paths)].filter((path) => SOURCE.test(path)).map((path) => javaFile(workspace, path)),
  };
}

export interface SourceSet {
  files: JavaFile[];
  /** The roots that declare a class of `files` again, so that javac cannot take them in the same run. */
  leftOut: JavaFile[];
  /** The simple names of those classes. */
  duplicates: Set<string>;
}

/** All the roots that can be compiled with `root`. Of two with one class, the nearer wins. */
export function sourceSetOf({ files, workspace }: Project, root: string): SourceSet {
  const nearness = (other: string): number =>
    [root, ...foldersAbove(root)].findIndex((f) => isUnder(f, other));
  const roots = [...groupBy(files, (file) => file.root)].sort(
    ([a], [b]) => Number(a !== root) - Number(b !== root) || nearness(a) - nearness(b),
  );
  const set: SourceSet = { files: [], leftOut: [], duplicates: new Set() };
  const taken = new Set<string>();
  for (const [, members] of roots) {
    // A class that moves to another root is in only one of them at a time.
    const classes = members.filter(
      ({ path }) => workspace.exists(path) && !path.endsWith("package-info.java"),
    );
    const duplicates = classes.filter(({ className }) => taken.has(className));
    for (const { path } of duplicates) set.duplicates.add(basename(path, ".java"));
    for (const file of members) (duplicates.length ? set.leftOut : set.files).push(file);
    if (!duplicates.length) for (const { className } of classes) taken.add(className);
  }
  return set;
}

/** The level that the nearest build file names. */
export function levelOf({ workspace, manifests }: Project, path: string): Level | undefined {
  const above = foldersAbove(path).flatMap((folder) => manifests.filter((each) => dirname(each) === folder));
  for (const pattern of /(^|\/)src\/test\//.test(path) ? [TEST_LEVEL, LEVEL] : [LEVEL])
    for (const manifest of above) {
      const groups = pattern
        .exec(workspace.read(manifest) ?? "")
        ?.slice(1)
        .filter(Boolean);
      if (groups)
        return { version: Number(groups.at(-1)), isRelease: /release/i.test(groups.join()), manifest };
    }
  return undefined;
}
