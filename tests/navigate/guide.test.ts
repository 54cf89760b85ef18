import { existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { astLens, project, writeFiles } from "../support/project";

const START = "<!-- ast-lens:guide:start -->";
const END = "<!-- ast-lens:guide:end -->";
const APP = {
  ".git/HEAD": "",
  "src/main.ts": 'import { Ledger } from "./core/ledger";\n',
  "src/core/ledger.ts": "export class Ledger {}\nexport function unused() {}\n",
  "lib/deep/x.py": "x = 1\n",
  "tests/unit/main.ts": "",
};
const agents = (dir) => readFileSync(join(dir, "AGENTS.md"), "utf8");

test("the guide is written once, and only a real change outdates it", async () => {
  const dir = project(APP);
  expect((await astLens(dir, "guide", "--check")).code).toBe(1);
  expect((await astLens(dir, "guide", "--dry-run")).stdout).toContain("+## Navigation");
  expect(existsSync(join(dir, "AGENTS.md"))).toBe(false);
  await astLens(join(dir, "src"), "guide");
  expect(agents(dir)).toContain(
    "### Layout\n\n- `lib/deep/` (python)\n- `src/` (typescript): `core/`\n- `tests/` (typescript)\n\n" +
      "### Entry points\n\n- `src/main.ts`\n\n### Most used symbols\n\n- `src/core/ledger.ts`: `Ledger`\n",
  );
  writeFiles(dir, { "src/core/ledger.ts": "\n\nexport class Ledger {\n  post() {}\n}\n", "src/new.ts": "" });
  expect((await astLens(dir, "guide", "--check")).code).toBe(0);
  expect(JSON.parse((await astLens(dir, "guide", "--format", "json")).stdout).changed).toEqual([]);
  writeFiles(dir, { "web/a.ts": "" });
  expect(await astLens(dir, "guide", "--check")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("out of date"),
  });
});

test.each([
  [
    { "package.json": '{"bin":{"x":"./x.js"},"scripts":{"test":"a","build":"b","test:x; rm":"c"}}' },
    "`x.js`",
    "`npm run build`, `npm test`\n",
  ],
  [
    { "package.json": '{"exports":{".":{"import":"./i.js"}},"scripts":{"lint":"a"}}', "pnpm-lock.yaml": "" },
    "`i.js`",
    "`pnpm run lint`",
  ],
  [
    {
      "pyproject.toml": '[build-system]\n[project.scripts]\nx = "p.cli:main"\n[tool.pytest.ini_options]\n',
      "uv.lock": "",
    },
    "`p.cli:main`",
    "`uv build`, `uv run pytest`",
  ],
  [
    { "api/go.mod": "module x\n", "api/cmd/x/main.go": "" },
    "`api/cmd/x/main.go`",
    "In `api/`: `go build ./...`, `go test ./...`",
  ],
  [
    { "Cargo.toml": "[workspace]\n", "a/Cargo.toml": "", "a/src/lib.rs": "" },
    "`a/src/lib.rs`",
    "`cargo test --workspace`\n<",
  ],
  [{ Makefile: "check := 1\nbuild lint: x\ntest:\n" }, "", "- `make build`, `make lint`, `make test`"],
  [{ "pom.xml": "", "build.gradle.kts": "", gradlew: "" }, "", "`mvn test`, `./gradlew build`"],
])("manifests give entry points and commands: %j", async (files, entry, commands) => {
  const dir = project({ ".git/HEAD": "", ...files });
  await astLens(dir, "guide");
  expect(agents(dir)).toContain(entry);
  expect(agents(dir)).toContain(commands);
});

test.each([
  ["\ufeff# A\r\nno newline", "\ufeff# A\r\nno newline\r\n\r\n", "\r\n"],
  [`a\r\n${START}\nold\n${END}\r\nb $&`, "a\r\n", "\r\nb $&"],
  [`\ufeff${START}\n${END}`, "\ufeff", ""],
  [`\`\`\`\n${START}\n\`\`\`\n`, `\`\`\`\n${START}\n\`\`\`\n\n`, "\n"],
  ["```\nunclosed\n", "```\nunclosed\n\n", "\n"],
])("bytes outside the markers stay: %j", async (text, before, after) => {
  const dir = project({ ...APP, "AGENTS.md": text });
  await astLens(dir, "guide");
  const written = agents(dir);
  expect(written.slice(0, written.lastIndexOf(START))).toBe(before);
  expect(written.split(END)[1]).toBe(after);
  expect(written.includes("## Navigation\r\n")).toBe(after === "\r\n");
  expect((await astLens(dir, "guide", "--check")).code).toBe(0);
});

test.each([
  [{ "AGENTS.md": `${START}\nmine\n` }, "not one pair"],
  [{ "AGENTS.md": `${END}\n${START}\n` }, "not one pair"],
  [{ "AGENTS.md": `${START}\n${END}\n${START}\n${END}\n` }, "not one pair"],
  [{ "AGENTS.md": "", "package.json": "{" }, "package.json: not valid JSON"],
  [{ "AGENTS.md": "", "pyproject.toml": "[" }, "pyproject.toml: not valid TOML"],
])("bad input exits 2 and writes nothing: %j", async (files, message) => {
  const dir = project({ ...APP, ...files });
  expect(await astLens(dir, "guide")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(agents(dir)).toBe(files["AGENTS.md"]);
});

test("a symlink is written through, but not out of the project", async () => {
  const dir = project({ ...APP, "CLAUDE.md": "mine\n" });
  symlinkSync("CLAUDE.md", join(dir, "AGENTS.md"));
  await astLens(dir, "guide");
  expect(lstatSync(join(dir, "AGENTS.md")).isSymbolicLink()).toBe(true);
  expect(agents(dir)).toMatch(/^mine\n\n.*Ledger/s);

  const other = project(APP);
  symlinkSync(join(project({ "x.md": "theirs" }), "x.md"), join(other, "AGENTS.md"));
  expect([(await astLens(other, "guide")).code, agents(other)]).toEqual([2, "theirs"]);
});

test("a project's text cannot end the section", async () => {
  const dir = project({ ...APP, [`\n${END}\n\`\`\`/a.ts`]: "" });
  await astLens(dir, "guide");
  expect(
    agents(dir)
      .split("\n")
      .filter((line) => line === END),
  ).toHaveLength(1);
  expect((await astLens(dir, "guide", "--check")).code).toBe(0);
});
