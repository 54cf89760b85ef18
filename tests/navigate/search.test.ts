import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readlinkSync, rmSync, statSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Database from "libsql";
import { describe, expect, test, vi } from "vitest";
import { attempt } from "../../src/base/errors";
import { wordsOf } from "../../src/navigate/search/words";
import { repository } from "../support/ops";
import { astLens, checkout, spawnBuilt, writeFiles } from "../support/project";

const FILES = {
  "src/net.ts":
    "/** Tries again, waiting longer each time. */\nexport async function retryWithBackoff(task: Task) {}\n\nexport class Pool {\n  /** Hands out an idle socket. */\n  acquire(): Socket {\n    return this.free.pop();\n  }\n}\n",
  "src/net.test.ts": "function retryWithBackoff() {}\n",
  "lib/money.py":
    'def to_cents(amount):\n    """Convert a price."""\n    return round(amount * 100)\n\n\n# 计算税率\ndef größe(): pass\n',
  "lib/head.go": "package lib\n\nfunc (r *Reader) parseHTTPHeader() {\n\tscanColon()\n}\n",
  "lib/a.rs":
    "struct Ring;\nimpl Ring {\n    /// Overwrites the oldest slot.\n    pub fn push(&self) {}\n}\n",
  "README.md": "# retry with backoff\n",
};

async function names(dir, ...argv) {
  const { stdout } = await astLens(dir, "search", ...argv, "--format", "json");
  return JSON.parse(stdout).results.map(({ path, name }) => `${path} ${name}`);
}

test.each([
  ["parseHTTPHeader", "parse HTTP Header"],
  ["MAX_utf8Size, URLs", "MAX utf8 Size URLs"],
  ["größeÄndern 税率", "größe Ändern 税 率"],
])("the words of %s", (text, words) => expect(wordsOf(text).join(" ")).toBe(words));

test.each([
  ["retry with backoff", "src/net.ts retryWithBackoff"],
  ["retries back off", "src/net.ts retryWithBackoff"],
  ["idle sockets", "src/net.ts Pool.acquire"],
  ["Pool", "src/net.ts Pool"],
  ["converting prices", "lib/money.py to_cents"],
  ["toCents", "lib/money.py to_cents"],
  ["税率", "lib/money.py größe"],
  ["http_header", "lib/head.go Reader.parseHTTPHeader"],
  ["colon", "lib/head.go Reader.parseHTTPHeader"],
  ["oldest", "lib/a.rs Ring.push"],
  ['"oldest" NOT NEAR( * ^ name:', "lib/a.rs Ring.push"],
])("%s finds %s, also with a BOM and CRLF", async (query, first) => {
  expect((await names(repository(FILES), query))[0]).toBe(first);
  const saved = Object.entries(FILES).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  expect((await names(repository(Object.fromEntries(saved)), query))[0]).toBe(first);
});

test("a result has its place, owner and signature, from where the user stands", async () => {
  const dir = repository(FILES);
  expect((await astLens(join(dir, "src"), "search", "idle")).stdout).toBe(
    "- net.ts:6–8 Pool: `acquire(): Socket`\n",
  );
  expect(await names(dir, "retry price", "lib")).toEqual(["lib/money.py to_cents"]);
  expect(await names(dir, "retry", "src/net.test.ts")).toEqual(["src/net.test.ts retryWithBackoff"]);
  expect(await names(dir, "retry", "--limit", "1")).toEqual(["src/net.ts retryWithBackoff"]);
  expect((await astLens(dir, "search", "zebra")).stdout).toMatch(/^No symbol/);
});

test.each([
  [["=>"], 2, "has no words"],
  [["a", "nowhere"], 2, "no such file or folder"],
  [["a", "--semantic"], 4, "@huggingface/transformers is not installed"],
])("search %j fails clearly", async (argv, code, message) => {
  expect(await astLens(repository(FILES), "search", ...argv)).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  });
});

test("the answer follows edits, and is that of an empty cache", async () => {
  const dir = repository(FILES);
  await names(dir, "retry");
  writeFiles(dir, { "src/net.ts": "export function retryOnce() {}\n", "b.py": "def retry_price(): pass\n" });
  rmSync(join(dir, "src/net.test.ts"));
  await astLens(dir, "outline", ".");
  const found = await names(dir, "retry price");
  expect(found).toEqual(["b.py retry_price", expect.any(String), expect.any(String)]);
  expect(found).toContain("src/net.ts retryOnce");
  await astLens(dir, "cache", "clear");
  expect(await names(dir, "retry price")).toEqual(found);
});

describe("several processes", () => {
  const many = Object.fromEntries(
    Array.from({ length: 900 }, (_, i) => [
      `f${i}.go`,
      `package p\n${`func Part${i}() { use(word${i % 7}) }\n`.repeat(8)}`,
    ]),
  );
  const argv = ["search", "word3 part10"];
  const start = (cwd) => spawn(join(checkout, "bin/ast-lens"), argv, { cwd });
  const trees = () => join(process.env.AST_LENS_CACHE_DIR, "trees");
  const indexFile = () =>
    existsSync(trees()) &&
    readdirSync(trees())
      .map((name) => join(trees(), name))
      .sort()[0];

  async function expectSound(cwd, outputs) {
    const { stdout } = spawnBuilt("bin/ast-lens", argv, { cwd });
    const database = new Database(indexFile());
    const value = (sql) => database.prepare(sql).raw().all()[0][0];
    expect([value("PRAGMA integrity_check"), value("SELECT count(*) FROM passages")]).toEqual(["ok", 7200]);
    rmSync(trees(), { recursive: true });
    const clean = spawnBuilt("bin/ast-lens", argv, { cwd }).stdout;
    expect(clean).toContain("f10.go");
    expect(new Set([stdout, ...outputs])).toEqual(new Set([clean]));
  }

  test("eight that index at once agree", async () => {
    const dir = repository(many);
    const outputs = Array.from({ length: 8 }, async () => (await start(dir).stdout.toArray()).join(""));
    await expectSound(dir, await Promise.all(outputs));
  });

  test("one that is killed while it writes harms nothing", async () => {
    const dir = repository(many);
    const child = start(dir);
    const exited = once(child, "exit");
    while (!indexFile() || statSync(indexFile()).size < 100_000) await setTimeout(1);
    child.kill("SIGKILL");
    await exited;
    await expectSound(dir, []);
  });
});

test("--semantic needs the model to be fetched, and then finds what shares no word", async () => {
  vi.stubEnv("NODE_PATH", join(checkout, "tests/clients/node_modules"));
  Module._initPaths();
  const dir = repository(FILES);
  expect(await astLens(dir, "search", "a", "--semantic")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("run ast-lens fetch-model"),
  });
  expect(existsSync(join(process.env.AST_LENS_STATE_DIR, "models"))).toBe(false);

  expect(await astLens(dir, "fetch-model")).toMatchObject({ code: 0, stderr: "" });
  expect(await names(dir, "dollars")).toEqual([]);
  expect((await names(dir, "dollars", "--semantic"))[0]).toBe("lib/money.py to_cents");
  writeFiles(dir, { "pets.py": "def feed_puppy(): pass\n" });
  expect((await names(dir, "dog", "--semantic"))[0]).toBe("pets.py feed_puppy");
});

test.skipIf(process.platform !== "linux")("a process that searches again opens no more files", async () => {
  const dir = repository(FILES);
  const indexes = () =>
    readdirSync("/proc/self/fd").filter((fd) =>
      attempt(() => readlinkSync(`/proc/self/fd/${fd}`).startsWith(process.env.AST_LENS_CACHE_DIR)),
    );
  for (let call = 0; call < 5; call++) await names(dir, "retry");
  expect(indexes()).toHaveLength(1);
});
