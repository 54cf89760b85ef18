/**
 * Starts basedpyright's server. It finds modules and its configuration by reading the disk, which open
 * documents do not change, so this lays the files that are added or removed over `fs`, in its process only.
 *
 * Its arguments are the server's script, then JSON entries: `[path, text]` adds a file, `[path, null]` hides
 * one, and a relative path hides the installed copies and bundled stubs of that module.
 */
export const LAUNCHER: string = String.raw`
const fs = require("node:fs");
const { basename, dirname } = require("node:path");
const [server, ...entries] = process.argv.slice(1);
const files = new Map(entries.map((entry) => JSON.parse(entry)));
const real = { ...fs };

const children = new Map();
for (const [file, text] of files)
  for (let path = file; text !== null && !real.existsSync(path); path = dirname(path))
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

process.argv = [process.execPath, server, "--stdio"];
require(server);
`;
