import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commit, git } from "../support/git";
import { lacks, repository } from "../support/ops";
import { astLens, project, writeFiles } from "../support/project";

const SAMPLES = {
  TypeScript: {
    files: {
      "tsconfig.json": '{"compilerOptions": {"strict": true}}',
      "cart.ts": "export function total(count: number) {\n  return count;\n}\n",
      "main.ts": 'import { total } from "./cart";\ntotal(1);\n',
      "old.ts": 'export const size: number = "large";\n',
    },
    broken: "export function total(count: number, tax: number) {\n  return count + tax;\n}\n",
  },
  Python: {
    files: {
      "pyproject.toml": "",
      "cart.py": "def total(count):\n    return count\n",
      "main.py": "from cart import total\ntotal(1)\n",
      "old.py": "print(undefined)\n",
    },
    broken: "def total(count, tax):\n    return count + tax\n",
  },
  Go: {
    tools: ["go"],
    files: {
      "go.mod": "module shop\n\ngo 1.21\n",
      "cart.go": "package shop\n\nfunc total(count int) int { return count }\n",
      "main.go": "package shop\nvar _ = total(1)\n",
      "old/old.go": "package old\n\nfunc size() int { return undefined }\n",
    },
    broken: "package shop\n\nfunc total(count, tax int) int { return count + tax }\n",
  },
  Rust: {
    tools: ["cargo"],
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/cart.rs": "pub fn total(count: u8) -> u8 { count }\n",
      "src/main.rs": "mod cart;\nfn main() { cart::total(1); }\n",
      "examples/old.rs": 'fn main() { let _: u8 = "large"; }\n',
    },
    broken: "pub fn total(count: u8, tax: u8) -> u8 { count + tax }\n",
  },
};

async function since(dir, revision = "HEAD") {
  const { code, stdout, stderr } = await astLens(dir, "check", "--since", revision, "--format", "json");
  return { code, stderr, errors: JSON.parse(stdout).errors.map(({ path, line }) => `${path}:${line}`) };
}

const CLEAN = { code: 0, stderr: "", errors: [] };

for (const [language, { files, broken, tools = [] }] of Object.entries(SAMPLES))
  describe.skipIf(lacks(...tools))(`check --since in ${language}`, () => {
    const [, home, caller, old] = Object.keys(files);

    test("reports a broken caller and no older error, committed or not", async () => {
      const dir = repository();
      commit(dir, files);
      writeFiles(dir, { [home]: broken, [old]: `\n${files[old]}` });
      const expected = { code: 1, stderr: "", errors: [`${caller}:2`] };
      expect(await since(dir)).toEqual(expected);
      commit(dir);
      expect(await since(dir, "HEAD~")).toEqual(expected);
      expect(await since(dir)).toEqual(CLEAN);
    });

    test("a renamed file takes its old errors along", async () => {
      const dir = repository();
      commit(dir, files);
      renameSync(join(dir, old), join(dir, old.replace(/old\./, "older.")));
      expect((await since(dir)).errors).toEqual([]);
    });
  });

describe("check --since", () => {
  const { files } = SAMPLES.TypeScript;
  const shop = () => {
    const dir = repository();
    commit(dir, files);
    return dir;
  };

  test("sees a removed file and an untracked one, and passes over a file with no checker", async () => {
    const dir = shop();
    rmSync(join(dir, "cart.ts"));
    writeFiles(dir, { "new.ts": "export const a: string = 1;\n", "a.sql": "select" });
    expect((await since(dir)).errors).toEqual(["new.ts:1", "main.ts:1"]);
  });

  test("an error that moves to another file with its line is still old", async () => {
    const dir = shop();
    writeFiles(dir, { "old.ts": "export {};\n", "cart.ts": files["cart.ts"] + files["old.ts"] });
    expect(await since(dir)).toEqual(CLEAN);
  });

  test("three dots start where the branch left the other", async () => {
    const dir = shop();
    git(dir, "branch", "trunk");
    commit(dir, { "new.ts": "export const a: string = 1;\n" });
    expect(await astLens(dir, "check", "--since", "trunk...")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/new\.ts:1.*\n1 new error since trunk\.\.\., from 1 changed file\.\n$/),
    });
  });

  test("exits 4 where a package that the change needs is missing", async () => {
    const dir = shop();
    commit(dir, { "package.json": '{"dependencies": {"absent": "1"}}' });
    writeFiles(dir, { "new.ts": 'import { a } from "absent";\na();\n' });
    expect(await since(dir)).toMatchObject({ code: 4, stderr: expect.stringContaining("absent") });
  });

  test.each([
    ["nowhere", "unknown revision"],
    ["HEAD..HEAD", "takes one revision"],
  ])("refuses %s", async (revision, reason) => {
    expect(await astLens(shop(), "check", "--since", revision)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(reason),
    });
  });

  test("needs a repository", async () => {
    expect((await astLens(project(files), "check", "--since", "HEAD")).stderr).toContain(
      "not in a git repository",
    );
  });
});
