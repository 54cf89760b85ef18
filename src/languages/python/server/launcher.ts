/**
 * Starts basedpyright's server. It finds modules and its configuration by reading the disk, which open
 * documents do not change, so this lays the files that are added or removed over `fs`, in its process only.
 *
 * Its arguments are the server's script, a JSON file, and a folder for `LOADER`. The file has Python's search paths
 * and the entries: `[path, text]` adds a file, `[path, null]` hides one, and a relative path hides the installed
 * copies and bundled stubs of that module.
 */
export const LAUNCHER: string = String.raw`
const fs = require("node:fs");
const { basename, dirname } = require("node:path");
const [server, setup] = process.argv.slice(1);
// By descriptor, so that the reporter does not take it for one of the project's files.
const { entries, searchPaths } = JSON.parse(fs.readFileSync(fs.openSync(setup), "utf8"));
const files = new Map(entries);
const real = { ...fs };

const children = new Map();
// A disk that ignores case has a file under a spelling that its folder does not list.
const isListed = (path) => real.existsSync(path) && (!files.has(path) || real.readdirSync(dirname(path)).includes(basename(path)));
for (const [file, text] of files)
  for (let path = file; text !== null && !isListed(path); path = dirname(path))
    children.set(dirname(path), (children.get(dirname(path)) ?? new Set()).add(basename(path)));
const isAdded = (path) => children.get(dirname(path))?.has(basename(path));
const INSTALLED = /\/(?:(?:site|dist)-packages|typeshed-fallback\/stubs\/[^/]+)\/(.+?)(?:\.pyi?)?$/;
const isHidden = (path) => files.get(path) === null || files.has(INSTALLED.exec(path)?.[1]);
const standIn = (path) => (files.has(path) ? server : dirname(server));

function overlay(name, whenAdded) {
  fs[name] = Object.assign((path, ...rest) => {
    if (typeof path !== "string") return real[name](path, ...rest);
    if (isHidden(path)) return real[name]("", ...rest);
    return isAdded(path) ? whenAdded(path, ...rest) : real[name](path, ...rest);
  }, real[name]);
}
overlay("existsSync", () => true);
overlay("statSync", (path, options) => real.statSync(standIn(path), options));
overlay("lstatSync", (path, options) => real.statSync(standIn(path), options));
overlay("readFileSync", (path, encoding) => (encoding ? files.get(path) : Buffer.from(files.get(path))));
fs.realpathSync = Object.assign((path, options) => (isAdded(path) ? path : real.realpathSync(path, options)), {
  native: (path, options) => (isAdded(path) ? path : real.realpathSync.native(path, options)),
});
fs.readdirSync = (folder, options) => {
  const entryOf = (name) => new fs.Dirent(name, files.has(folder + "/" + name) ? 1 : 2, folder);
  const added = [...(children.get(folder) ?? [])].map((name) => (options?.withFileTypes ? entryOf(name) : name));
  const onDisk = isAdded(folder) ? [] : real.readdirSync(folder, options);
  return [...onDisk.filter((entry) => !isHidden(folder + "/" + (entry.name ?? entry))), ...added];
};

// It would start Python to ask for the search paths, which are known already.
require("node:child_process").execFileSync = () => JSON.stringify({ path: searchPaths, prefix: "/" });

process.argv = [process.execPath, server, "--stdio"];
loadServer();
`;

/**
 * Goes first, and defines `loadServer`. Compiling the server is much of a short run, so V8's code for it is kept,
 * once a file has been checked and the functions for that are compiled too. V8 does not notice a corrupt copy.
 */
export const LOADER: string = String.raw`
const loadServer = (() => {
  const { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = require("node:fs");
  const { dirname, join } = require("node:path");
  const [server, , folder] = process.argv.slice(1);
  const hashOf = (data) => require("node:crypto").createHash("sha1").update(data).digest();
  const { size, mtimeMs } = statSync(server);
  const flags = process.execArgv.filter((flag) => flag.startsWith("--"));
  const file = join(folder, hashOf(JSON.stringify([server, size, mtimeMs, process.version, flags])).toString("hex"));
  let cachedData;
  try {
    const kept = readFileSync(file);
    if (hashOf(kept.subarray(20)).equals(kept.subarray(0, 20))) cachedData = kept.subarray(20);
  } catch {}
  const source = "(function (require, __filename, __dirname) {" + readFileSync(server, "utf8") + "\n})";
  const script = new (require("node:vm").Script)(source, { filename: server, cachedData });
  let isKept = cachedData && !script.cachedDataRejected;
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (chunk, ...rest) => {
    if (!isKept && chunk.includes('"resultId"'))
      try {
        isKept = true;
        const code = script.createCachedData();
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(file + process.pid, Buffer.concat([hashOf(code), code]));
        renameSync(file + process.pid, file);
      } catch {}
    return write(chunk, ...rest);
  };
  globalThis.__rootDirectory = dirname(server) + "/";
  return () => script.runInThisContext()(require("node:module").createRequire(server), server, dirname(server));
})();
`;

export const SIGHTINGS = "ast-lens/sightings";

/**
 * Goes before the launcher. Ahead of each message, it reports what the server has
 * read since the last one, wherever that lies, as a list of `Sighting`.
 */
export const REPORTER: string = String.raw`{
const fs = require("node:fs");
const { createHash } = require("node:crypto");
const { readFileSync, readdirSync, existsSync } = fs;
const own = require("node:path").dirname(process.argv[1]) + "/";
const unsent = new Map();
function note(kind, path, look) {
  if (typeof path !== "string" || !path.startsWith("/") || path.startsWith(own)) return;
  if (path.includes("/pyright-" + process.pid + "-")) return; // Its temporary folder.
  let sighting;
  try {
    sighting = [kind, path, look()];
  } catch {
    sighting = ["exists", path, existsSync(path)];
  }
  unsent.set(JSON.stringify(sighting), sighting);
}
// Each look comes before the server's own, so that a change between the two is noticed later.
function spy(name, kind, look) {
  const real = fs[name];
  fs[name] = Object.assign((path, ...rest) => (note(kind, path, () => look(path)), real(path, ...rest)), real);
}
const nameOf = (entry) => entry.name + (entry.isDirectory() ? "/" : "");
spy("readFileSync", "bytes", (path) => createHash("sha1").update(readFileSync(path)).digest("hex"));
spy("readdirSync", "names", (path) => readdirSync(path, { withFileTypes: true }).map(nameOf));
spy("existsSync", "exists", existsSync);
spy("statSync", "exists", existsSync);

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (chunk, ...rest) => {
  if (unsent.size && typeof chunk === "string" && chunk.startsWith("Content-Length")) {
    const body = JSON.stringify({ jsonrpc: "2.0", method: "${SIGHTINGS}", params: { all: [...unsent.values()] } });
    unsent.clear();
    write("Content-Length: " + Buffer.byteLength(body) + "\r\n\r\n" + body);
  }
  return write(chunk, ...rest);
};
}`;
