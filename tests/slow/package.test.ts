import { existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, it } from "vitest";
import { copyCheckout } from "../package/checkout-copy";
import { type Run, scratchUser } from "../package/scratch-user";
import { commit, git } from "../support/git";
import { checkout, writeFile } from "../support/project";

// One for each grammar that has to be in the package.
const SAMPLES = {
  "sample.ts": "export function greet(name: string) {\n  return name;\n}\n",
  "sample.tsx": "export function greet(name: string) {\n  return <b>{name}</b>;\n}\n",
  "sample.js": "export function greet(name) {\n  return name;\n}\n",
  "sample.py": "def greet(name):\n    print(name)\n    return name\n",
  "sample.go": "package sample; func greet(name string) string {\n\treturn name\n}\n",
};

async function installTarballGlobally(run, scratch, source) {
  symlinkSync(join(checkout, "node_modules"), join(source, "node_modules"));
  await run(source, "npm", "pack", "--pack-destination", scratch);
  const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  const prefix = join(scratch, "global prefix");
  await run(scratch, "npm", "install", "--global", "--prefix", prefix, join(scratch, tarball));
  return { bin: join(prefix, "bin"), installed: join(prefix, "lib/node_modules/ast-lens") };
}

async function installFromGit(run, scratch, source) {
  git(source, "init");
  commit(source);
  const app = join(scratch, "my app");
  writeFile(join(app, "package.json"), "{}\n");
  await run(app, "npm", "install", `git+${pathToFileURL(source)}`);
  return { bin: join(app, "node_modules/.bin"), installed: join(app, "node_modules/ast-lens") };
}

describe.each([
  ["npm i -g of the tarball", installTarballGlobally],
  ["npm i of a git URL", installFromGit],
])("after %s", (_, install) => {
  let scratch: string;
  let run: Run;
  let bin: string;
  let installed: string;

  beforeAll(async () => {
    scratch = mkdtempSync(join(process.env.TEST_SCRATCH, "package-"));
    run = await scratchUser(join(scratch, "my home"));
    const source = join(scratch, "source");
    copyCheckout(source);
    ({ bin, installed } = await install(run, scratch, source));
    // What was installed has to stand alone.
    rmSync(source, { recursive: true });
  });

  it.each(Object.keys(SAMPLES))("outline and ast-lens outline both outline %s", async (name) => {
    const path = join(scratch, name);
    writeFile(path, SAMPLES[name] + "\n".repeat(200));
    const outline = await run(scratch, join(bin, "outline"), path);
    expect(outline).toMatch(/greet\(name.*L1–3/);
    expect(await run(scratch, join(bin, "ast-lens"), "outline", path)).toBe(outline);
  });

  it("links only ast-lens and outline, so a project keeps its own tsc and pyright", () => {
    expect(readdirSync(bin)).toEqual(["ast-lens", "outline"]);
  });

  it("the engines work where they were installed", async () => {
    const dir = join(scratch, "project");
    writeFile(join(dir, "a.ts"), "export function f(a: number) {\n  const b = a + 1;\n  return b;\n}\n");
    writeFile(join(dir, "a.py"), "import os\n\nx = os.sep\n");
    const op = (...args) => run(dir, join(bin, "ast-lens"), "op", ...args);
    expect(await op("extract-function", "a.ts", "2-2", "next")).toContain("next(a: number)");
    expect(await op("edit", "a.py", "--old", "sep", "--new", "linesep")).toContain("Accepted at level types");
  });

  it("the package holds every source that is not bundled", () => {
    const sources = git(checkout, "ls-files", "src", ":!*.ts").trim().split("\n");
    expect(sources).toContain("src/languages/go/check/blind.go");
    expect(sources.filter((path) => !existsSync(join(installed, path)))).toEqual([]);
  });

  it("the package holds the plugin", () => {
    const parts = [
      ".claude-plugin/plugin.json",
      "dist/js/hook.js",
      "hooks/hooks.json",
      "hooks/outline-on-read.sh",
      "skills/read-with-outline/SKILL.md",
    ];
    expect(parts.filter((part) => !existsSync(join(installed, part)))).toEqual([]);
  });
});
