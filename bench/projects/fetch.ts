// Gets each package once, with its registry's own client.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MODULES, PACKAGES } from "../lib/paths";
import { type Command, run } from "../lib/process";
import type { Package } from "./catalogue";

const PYTEST = "9.2.0";

type Release = Pick<Package, "name" | "version">;

/** `fill` works in an empty folder and says which of its subfolders to keep, so a failure leaves nothing. */
export function once(name: string, fill: (work: string) => string): string {
  const kept = join(PACKAGES, name);
  if (existsSync(kept)) return kept;
  console.error(`Fetching ${name}...`);
  const work = `${kept}.${process.pid}`;
  mkdirSync(work, { recursive: true });
  try {
    renameSync(join(work, fill(work)), kept);
  } catch (error) {
    // Another run may have got there first.
    if (!existsSync(kept)) throw error;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  return kept;
}

/** The `bin` folder of a virtual environment that has pytest. */
export function pythonBin(): string {
  const environment = once(`pytest-${PYTEST}`, (cwd) => {
    run({ argv: ["python3", "-m", "venv", "venv"], cwd });
    run({ argv: [join(cwd, "venv/bin/python"), "-m", "pip", "install", `pytest==${PYTEST}`], cwd });
    return "venv";
  });
  return join(environment, "bin");
}

/** The folder of an npm package's executables. Its install script runs, since some put their binary in place. */
export function npmBin(release: Release): string {
  const installed = once(`${folderName(release)}-installed`, (cwd) => {
    run({ argv: ["npm", "install", "--prefix", "tool", `${release.name}@${release.version}`], cwd });
    return "tool";
  });
  return join(installed, "node_modules/.bin");
}

const sdist = ({ name, version }: Release): string =>
  once(`${name}-${version}`, (cwd) => {
    const download = ["-m", "pip", "download", "--no-deps", "--no-binary", name, `${name}==${version}`];
    run({ argv: ["python3", ...download], cwd });
    run({ argv: ["tar", "xf", ...readdirSync(cwd)], cwd });
    return `${name}-${version}`;
  });

const crate = ({ name, version }: Release): string =>
  once(`${name}-${version}`, (cwd) => {
    const manifest = `[package]\nname = "fetch"\nversion = "0.0.0"\n[lib]\npath = "lib.rs"\n[dependencies]\n`;
    writeFileSync(join(cwd, "Cargo.toml"), `${manifest}${name} = "=${version}"\n`);
    writeFileSync(join(cwd, "lib.rs"), "");
    run({ argv: ["cargo", "vendor"], cwd });
    return join("vendor", name);
  });

const goModule = ({ name, version }: Release): string =>
  JSON.parse(run({ argv: ["go", "mod", "download", "-json", `${name}@${version}`] }).stdout).Dir;

const folderName = ({ name, version }: Release): string => `${name}-${version}`.replace(/[/:]/g, "+");

/** `download` leaves one archive in the folder, and `unpack` gives the command that opens it into `files`. */
const archive =
  (download: (release: Release) => Command["argv"], unpack: (file: string) => Command["argv"]) =>
  (release: Release): string =>
    once(folderName(release), (cwd) => {
      run({ argv: download(release), cwd });
      const [file = ""] = readdirSync(cwd);
      mkdirSync(join(cwd, "files"));
      run({ argv: unpack(file), cwd });
      return "files";
    });

/** By registry. A Maven name is `group:artifact`. */
export const REGISTRIES = {
  pypi: sdist,
  crates: crate,
  go: goModule,
  npm: archive(
    ({ name, version }) => ["npm", "pack", "--ignore-scripts", `${name}@${version}`],
    (file) => ["tar", "xf", file, "-C", "files", "--strip-components=1"],
  ),
  maven: archive(
    ({ name, version }) => [
      "mvn",
      "-q",
      "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy",
      `-Dartifact=${name}:${version}:jar:sources`,
      "-DoutputDirectory=.",
    ],
    (file) => ["unzip", "-q", file, "-d", "files"],
  ),
  // Debian drops a revision when it patches it, so a version may end in `*`.
  debian: archive(
    ({ name, version }) => ["apt-get", "download", `${name}=${version}`],
    (file) => ["dpkg-deb", "-x", file, "files"],
  ),
};

const npm = ({ name }: Package): string => join(MODULES, name);

const FETCHERS = { TypeScript: npm, JavaScript: npm, Python: sdist, Go: goModule, Rust: crate };

/** The folder of the package as published. It must not be changed. */
export const fetchPackage = (source: Package): string => FETCHERS[source.language](source);
