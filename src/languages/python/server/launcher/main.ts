// The process that runs basedpyright's server. Its arguments are the server's script and a file with a `Setup`.

import childProcess from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { CacheEntry } from "../../../../base/cache";
import { fingerprint } from "../../../../base/fingerprint";
import { recordReads } from "./disk-reads";
import { layOver } from "./overlay";
import type { Setup } from "./protocol";
import { DISK_READS, SOURCES_LISTED } from "./protocol";

const MAX_CODE_BYTES = 64 * 1024 * 1024;

const [server, setupFile] = process.argv.slice(2) as [string, string];
const { entries, searchPaths }: Setup = JSON.parse(readFileSync(setupFile, "utf8"));

// Compiling the server is much of a short run, so V8's code for it is cached.
const { size, mtimeMs } = statSync(server);
const key = fingerprint(JSON.stringify([server, size, mtimeMs, process.version, process.execArgv]));
const code = new CacheEntry("python/code", key, MAX_CODE_BYTES);
const cachedData = code.read();
const source = `(function (require, __filename, __dirname) {${readFileSync(server, "utf8")}\n})`;
const script = new Script(source, { filename: server, cachedData });
let isCached = cachedData !== undefined && !script.cachedDataRejected;

const takeReads = recordReads(`${dirname(server)}/`);
layOver(entries, server);
// The server would start Python to ask for the search paths, which are known already.
Object.assign(childProcess, { execFileSync: () => JSON.stringify({ path: searchPaths, prefix: "/" }) });

const write = process.stdout.write.bind(process.stdout) as (
  chunk: string | Buffer,
  ...rest: unknown[]
) => boolean;
/** The server writes a message's header and its body apart, and nothing may come between them. */
let isInMessage = false;
const waiting: string[] = [];

function notify(method: string, params: object): void {
  const body = JSON.stringify({ jsonrpc: "2.0", method, params });
  waiting.push(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  if (!isInMessage) write(waiting.splice(0).join(""));
}

process.stdout.write = (chunk: string | Buffer, ...rest: unknown[]): boolean => {
  const isHeader = typeof chunk === "string" && chunk.startsWith("Content-Length");
  const all = isHeader ? takeReads() : [];
  if (all.length) notify(DISK_READS, { all });
  // Once a file has been checked, the functions for that are compiled too.
  if (!isCached && chunk.includes('"resultId"')) {
    isCached = true;
    code.write(script.createCachedData());
    takeReads();
  }
  const result = write(chunk, ...rest);
  isInMessage = isHeader;
  if (!isInMessage && waiting.length) write(waiting.splice(0).join(""));
  return result;
};

// The analyser has an option of this name, which its language server leaves unset.
Object.defineProperty(Object.prototype, "onSourceEnumerationComplete", {
  value: () => notify(SOURCES_LISTED, {}),
  writable: true,
});

Object.assign(globalThis, { __rootDirectory: `${dirname(server)}/` });
process.argv = [process.execPath, server, "--stdio"];
script.runInThisContext()(createRequire(server), server, dirname(server));
