// What javac is given: a set of files, with the libraries and the options of its build if that can be asked.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import type { Workspace } from "../../base/workspace";
import type { Build, BuildSet } from "./build/source-sets";
import { type Jdk, jarsIn } from "./jdk";
import type { Level } from "./project";

/** Later JDKs take nothing older. */
const OLDEST_LEVEL = 8;
const OPTIONS = [
  "-encoding",
  "UTF-8",
  "-implicit:none",
  "-Xmaxerrs",
  "1000000",
  "-XDshould-stop.ifError=FLOW",
];
/** The build's other options only bear on the output, or start plugins. */
const KEPT_OPTION = /^(-A\w|-Xlint|-Werror$|-parameters$|--enable-preview$|--add-(exports|modules)=)/;

export interface Compilation {
  files: string[];
  /** Of the other files, only the declarations are checked. By default it is all. */
  reached?: Set<string>;
  options: string[];
  /** By default, those on `CLASSPATH`. */
  libraries?: string[];
  processors?: string[];
}

export const isLombok = (jar: string): boolean => /\/lombok[-.\d]*\.jar$/.test(jar);

export function levelIn({ manifest }: Build, { release, source }: BuildSet): Level | undefined {
  const version = Number((release[0] ?? source[0])?.replace(/^1\./, ""));
  return version ? { version, isRelease: release.length > 0, manifest } : undefined;
}

export function levelOptions(level: Level | undefined, jdk: Jdk): string[] {
  if (!level || level.version > jdk.version) return [];
  return [level.isRelease ? "--release" : "-source", String(Math.max(level.version, OLDEST_LEVEL))];
}

export function optionsOf(build: Build, set: BuildSet, jdk: Jdk): string[] {
  const given = set.option
    .join("\t")
    .replace(/(--add-\w+)[\t ]/g, "$1=")
    .split("\t");
  return [...levelOptions(levelIn(build, set), jdk), ...given.filter((option) => KEPT_OPTION.test(option))];
}

/** The project's own classes are left out, since they may be stale. */
export function librariesOf({ sets }: Build, jars: string[]): string[] {
  const outputs = new Set(sets.flatMap(({ output }) => output));
  return [...new Set(jars)].filter((jar) => !outputs.has(jar));
}

/** With `lib/*` spelt out, which javac's API leaves to its caller. */
function classPath(root: string): string[] {
  return (process.env.CLASSPATH?.split(delimiter) ?? []).flatMap((entry) =>
    basename(entry) === "*" ? jarsIn(resolve(root, dirname(entry))) : entry,
  );
}

/** Writes what Compilation.java reads into the new `folder`, and gives that file. Without `workspace` it is empty. */
export function writeRequest(
  compilation: Compilation,
  workspace: Workspace | undefined,
  folder: string,
): string {
  const [request, output] = [join(folder, "request"), join(folder, "output")];
  mkdirSync(output, { recursive: true });
  if (!workspace) {
    writeFileSync(request, "\n");
    return request;
  }
  const { files, reached, libraries = classPath(workspace.root), processors = [] } = compilation;
  const changed = new Set(workspace.changed);
  const placeOf = (path: string): string => {
    if (!changed.has(path)) return workspace.absolute(path);
    const copy = join(folder, "copy", path);
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, workspace.state(path)?.bytes ?? "");
    return copy;
  };
  const pathOf = (jars: string[]): string =>
    [output, ...jars.map((jar) => resolve(workspace.root, jar))].join(delimiter);
  const options = [
    ...OPTIONS,
    // Without a source path, javac would look for sources on the class path too.
    ...["-sourcepath", output, "-d", output, "-classpath", pathOf(libraries)],
    ...(processors.length ? ["-processorpath", pathOf(processors)] : ["-proc:none"]),
    ...compilation.options,
  ];
  const sources = files
    .filter((path) => workspace.exists(path))
    .map((path) => [path, placeOf(path), workspace.absolute(path), reached?.has(path) ?? true].join("\t"));
  writeFileSync(request, [options.join("\t"), ...sources].join("\n"));
  return request;
}
