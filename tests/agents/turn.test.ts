import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { judgeTurn } from "../../src/agents/judge-turn";
import { answerTurnEvent } from "../../src/agents/turn";
import { noteTurnStart, takeTurnStart } from "../../src/agents/turn-start";
import { commit } from "../support/git";
import { lacks, repository } from "../support/ops";
import { astLens, project, spawnBuilt, writeFiles } from "../support/project";

const FILES = {
  "tsconfig.json": "{}",
  "cart.ts": "export function total() {}\n",
  "main.ts": 'import { total } from "./cart";\ntotal();\n',
  "old.ts": 'export const size: number = "large";\n',
};
const BROKEN = { "cart.ts": "export function total(tax: number) {}\n" };

function shop(files = FILES) {
  const dir = repository();
  commit(dir, files);
  return dir;
}

/** Starts a turn, and gives the function that ends it. */
function startTurn(cwd) {
  const event = { session_id: randomUUID(), cwd };
  expect(answerTurnEvent("claude", JSON.stringify(event), true)).toBe("");
  return (more = {}) =>
    JSON.parse(answerTurnEvent("claude", JSON.stringify({ ...event, ...more }), false) || "null");
}

/** The same judgement in this process. */
function judged(dir, edit) {
  noteTurnStart("turn", dir);
  edit();
  return judgeTurn(takeTurnStart("turn"));
}

describe("the end of a turn", () => {
  test("sends the agent back once, with the errors that the turn added", () => {
    const dir = shop();
    const end = startTurn(dir);
    writeFiles(dir, BROKEN);
    const { decision, reason } = end();
    expect(decision).toBe("block");
    expect(reason).toMatch(/added 1 compiler error.*\n- main\.ts:2:1 TS2554/);
    expect(end()).toBeNull();
  });

  test("says nothing after the agent was sent back, or with no change, or outside a repository", () => {
    const dir = shop();
    expect(startTurn(dir)()).toBeNull();
    const end = startTurn(dir);
    writeFiles(dir, BROKEN);
    expect(end({ stop_hook_active: true })).toBeNull();
    expect(startTurn(project(FILES))()).toBeNull();
    expect(answerTurnEvent("claude", "not JSON", false)).toBe("");
  });

  test("edits from before the turn are not blamed, also in files that it changes", async () => {
    const dir = shop();
    writeFiles(dir, { ...BROKEN, "draft.ts": "export const a: string = 1;\n", "logo.png": "\0" });
    rmSync(join(dir, "old.ts"));
    const edits = {
      "cart.ts": `// Sums up.\n${BROKEN["cart.ts"]}`,
      "draft.ts": "\nexport const a: string = 1;\n",
    };
    expect(await judged(dir, () => writeFiles(dir, edits))).toBe("");
  });

  test("a commit during the turn hides nothing, and neither does going back to HEAD", async () => {
    const dir = shop();
    expect(await judged(dir, () => commit(dir, BROKEN))).toContain("main.ts:2");
    writeFiles(dir, FILES);
    expect(await judged(dir, () => writeFiles(dir, BROKEN))).toContain("main.ts:2");
  });

  test("works before the first commit", async () => {
    const dir = repository(FILES);
    expect(await judged(dir, () => writeFiles(dir, BROKEN))).toMatch(/added 1 .*main\.ts:2/s);
  });

  test("gives up in time, and tells the user", () => {
    const dir = shop();
    const end = startTurn(dir);
    writeFiles(dir, BROKEN);
    vi.stubEnv("AST_LENS_TIMEOUT", "0.01");
    expect(end()).toEqual({
      systemMessage: "ast-lens: gave up after 0.01 s, so this turn's edits were not checked",
    });
  });

  test("a very large change is not judged", () => {
    const dir = shop();
    const end = startTurn(dir);
    writeFiles(dir, Object.fromEntries(Array.from({ length: 501 }, (_, i) => [`${i}.ts`, ""])));
    expect(end().systemMessage).toContain("more than 500 files changed");
  });

  test.skipIf(lacks("cargo"))("runs a build script only if it was allowed to", async () => {
    const witness = join(project(), "ran");
    const dir = shop({
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "build.rs": `fn main() { std::fs::write(${JSON.stringify(witness)}, "").unwrap(); }\n`,
      "src/lib.rs": "",
    });
    expect(await judged(dir, () => writeFiles(dir, { "src/lib.rs": "fn a() { b() }\n" }))).toBe("");
    expect(existsSync(witness)).toBe(false);
    vi.stubEnv("AST_LENS_TURN_CHECK", "all");
    expect(await judged(dir, () => writeFiles(dir, { "src/lib.rs": "fn a() { b(); c() }\n" }))).toContain(
      "`c`",
    );
  });

  test.each([
    ["safe", /"decision":"block"/],
    ["off", /^$/],
  ])("through the built hook, set to %s", (mode, answer) => {
    const cwd = shop();
    const send = (hook_event_name) =>
      spawnBuilt("hooks/outline-on-read.sh", [], {
        input: JSON.stringify({ hook_event_name, session_id: mode, cwd }),
        env: { ...process.env, AST_LENS_TURN_CHECK: mode },
      }).stdout;
    expect(send("UserPromptSubmit")).toBe("");
    writeFiles(cwd, BROKEN);
    expect(send("Stop")).toMatch(answer);
  });

  test.each([
    ["claude", "AST_LENS_TURN_CHECK:-all"],
    ["pi", 'undefined, undefined, "all"'],
  ])("install --turn-check all is kept in the hook of %s", async (agent, text) => {
    const { stdout } = await astLens(shop(), "install", "--agent", agent, "--turn-check", "all", "--dry-run");
    expect(stdout).toContain(text);
  });
});
