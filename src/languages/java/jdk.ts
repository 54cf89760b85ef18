// Finds the JDK, and compiles the Java programs that ast-lens runs on it.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { remember } from "../../base/cache";
import { attempt, MissingTool } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { findTools, run } from "../../base/processes";
import { JAVAC } from "./tools";

/** A run is too short for the optimising compiler to pay off. */
const JVM_FLAGS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss16m"];
/** Lombok reaches into all of these. */
const OPENED = "api code comp file jvm main model parser processing tree util".split(" ");
const HELPERS = ["Compilation", "Check", "Names", "Occurrences"].map((name) => `helper/${name}.java`);

export interface Jdk {
  java: string;
  version: number;
}

export const shippedFile = (path: string): string => join(packageRoot, "src/languages/java", path);

export function jarsIn(folder: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.filter((name) => /\.jar$/i.test(name)).map((name) => join(folder, name));
}

export async function findJdk(cwd: string): Promise<Jdk> {
  for (const javac of findTools("javac")) {
    const beside = join(dirname(realpathSync(javac)), "java");
    const java = existsSync(beside) ? beside : join(dirname(javac), "java");
    // A version manager's shim has no release file, and starting a JVM to ask is slow.
    const release = attempt(() => readFileSync(join(dirname(java), "..", "release"), "utf8"));
    const said = release ?? (await run(java, ["--version"], { cwd })).stdout;
    const version = Number(/^(?:JAVA_VERSION="|[a-z]+ )(\d+)/m.exec(said)?.[1]);
    if (version >= 11) return { java, version };
  }
  throw new MissingTool("javac", JAVAC.howToInstall);
}

/** Compiling them takes longer than checking a small project, so their classes are remembered. */
export async function writeClasses(
  { java, version }: Jdk,
  sources: string[],
  folder: string,
  options: () => Promise<string[]> = async () => [],
): Promise<void> {
  mkdirSync(folder);
  const paths = sources.map(shippedFile);
  const content = Buffer.concat(paths.map((path) => readFileSync(path)));
  const classes = await remember(content, ["java classes", version], async () => {
    const javac = [...JVM_FLAGS, "-m", "jdk.compiler/com.sun.tools.javac.Main", "-proc:none", "-nowarn"];
    const args = [...javac, ...(await options()), "-d", folder, ...paths];
    const { code, stderr } = await run(java, args, { cwd: folder, env: { CLASSPATH: undefined } });
    if (code !== 0) throw new Error(`javac exited with ${code}: ${stderr.trim().slice(0, 300)}`);
    return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "base64")] as const);
  });
  for (const [name, bytes] of classes) writeFileSync(join(folder, name), bytes, "base64");
}

/** The arguments with which `java` runs one of the programs in helper/. */
export async function helperArguments(jdk: Jdk, main: "Check" | "Names", scratch: string): Promise<string[]> {
  const classes = join(scratch, "classes");
  await writeClasses(jdk, HELPERS, classes);
  const opens = OPENED.map((name) => `--add-opens=jdk.compiler/com.sun.tools.javac.${name}=ALL-UNNAMED`);
  return [...JVM_FLAGS, ...opens, "-classpath", classes, main];
}
