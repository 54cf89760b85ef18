import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { fakeClients } from "../support/fake-client";
import { op, read, repository, snapshot } from "../support/ops";
import { astLens, project, writeFiles } from "../support/project";

const SOURCE = `/** Adds. */
export function add(a: number, b: number): number {
  return a + b;
}
export function other(): string {
  return "elsewhere";
}
`;
const block = (code) => `Here:\n\`\`\`ts\n${code}\n\`\`\`\nDone.\n`;
let client: ReturnType<typeof fakeClients>;
let dir: string;
const ask = (...words) => astLens(dir, "ask", ...words);

function install(...programs) {
  client = fakeClients(...programs);
  vi.stubEnv("PATH", client.PATH);
  vi.stubEnv("CODEX_HOME", client.PATH);
}

function threadFile() {
  const folder = join(process.env.AST_LENS_STATE_DIR, "ask");
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".json")),
  );
}

beforeEach(() => {
  dir = repository({
    "a.ts": SOURCE,
    "notes.xyz": "one\ntwo\n",
    "a.bin": "\0",
    "big.xyz": "x".repeat(400_001),
  });
  install("claude");
});

describe("a question", () => {
  test.each([
    [["a.ts", "add"], /other\(\): string.*function add, L1–4\):\n\n```\n\/\*\* Adds.*a \+ b;\n}\n```/s],
    [["a.ts", "3"], /other\(\): string.*L3\):\n\n```\n {2}return a \+ b;\n```/s],
    [["notes.xyz"], /the whole file\):\n\n```\none\ntwo\n```/],
  ])("about %s sends the outline and the selection", async (words, expected) => {
    expect(await ask(...words, "Why?")).toEqual({ stdout: "It adds.\n", stderr: "", code: 0 });
    expect(client.saw("prompt")).toMatch(expected);
    expect(client.saw("prompt")).not.toContain("elsewhere");
  });

  test.each([
    ["claude", "claude"],
    ["gemini", "gemini"],
    ["opencode", "opencode"],
    ["codex", "codex"],
    ["kiro", "kiro-cli"],
  ])("stays data for %s, and its sigils come back", async (agent, program) => {
    install(program);
    writeFiles(dir, { "odd.xyz": "@a ＠b ﹫c $d\n```\n" });
    client.does('/bin/cat "$here/prompt"');
    const { stdout } = await ask("odd.xyz", "--format=json", "--", "--yolo $(id)");
    expect(JSON.parse(stdout).agent).toBe(agent);
    expect(JSON.parse(stdout).answer).toContain("````\n@a ＠b ﹫c $d\n```\n````\n\nQuestion: --yolo $(id)");
    expect(client.saw("argv")).not.toContain("yolo");
    expect(client.saw("prompt").includes("@a")).toBe(!["gemini", "kiro"].includes(agent));
  });

  test("Kiro's prompt sign is no part of its answer", async () => {
    install("kiro-cli");
    client.answers("\x1b[38;5;141m> \x1b[0mIt adds.\n> A quote");
    expect((await ask("a.ts", "Why?")).stdout).toBe("It adds.\n> A quote\n");
  });

  test("an answer cannot drive the terminal", async () => {
    client.answers("\x1b[31ma \x07\r\n\tb");
    expect((await ask("a.ts", "Why?")).stdout).toBe("a \n\tb\n");
  });

  test.each([
    [["a.ts"], "give FILE"],
    [["a.ts", " "], "give FILE"],
    [["a.ts", "add", "why", "so"], 'unexpected argument "so"'],
    [["none.ts", "Why?"], "no such file"],
    [["a.bin", "Why?"], "not UTF-8"],
    [["big.xyz", "Why?"], "fewer lines"],
    [["a.ts", "ad", "Why?"], "add"],
    [["notes.xyz", "one", "Why?"], "give START-END"],
    [["a.ts", "0-1", "Why?"], "has 7 lines"],
    [["a.ts", "3-2", "Why?"], "has 7 lines"],
    [["a.ts", "7-8", "Why?"], "has 7 lines"],
    [["--continue", "Why?"], "no earlier ask"],
    [[__filename, "1", "Why?", "--replace"], "outside the project"],
  ])("%s is refused before any client runs", async (words, message) => {
    expect(await ask(...words)).toEqual({ stdout: "", stderr: expect.stringContaining(message), code: 2 });
    expect(() => client.saw("argv")).toThrow();
  });
});

describe("the client", () => {
  test.each([
    [[], "", [], 4, "no coding client"],
    [["claude"], "", ["--agent=codex"], 4, "codex is not installed; run npm"],
    [["claude", "gemini"], "", [], 2, "found claude, gemini"],
    [["claude"], "pi", [], 2, "AST_LENS_AGENT must be"],
    [["claude", "gemini"], "gemini", [], 0, '"gemini"'],
    [["claude", "gemini"], "gemini", ["--agent=claude"], 0, '"claude"'],
  ])("among %s, with the variable %j and %s", async (programs, variable, flags, code, text) => {
    install(...programs);
    vi.stubEnv("AST_LENS_AGENT", variable);
    const result = await ask("a.ts", "Why?", "--format=json", ...flags);
    expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringContaining(text)]);
  });

  test.each([
    ["echo Log in; exit 1", /^claude failed \(exit 1\): Log in$/],
    ['/bin/cat "$here/prompt" >&2; printf "Quota\\n    at f (x.js)\\n" >&2; exit 3', /\(exit 3\): Quota$/],
    ["printf '%02000d last' 0 >&2; exit 1", /: …0{595} last$/],
    ["echo Rate limit >&2", /^claude gave no answer: Rate limit$/],
    ["echo", /^claude gave no answer; run it/],
    ["kill -KILL $$", /^claude failed \(killed\)/],
  ])("that does `%s` gives its own error", async (behaviour, message) => {
    client.does(behaviour);
    expect(await ask("a.ts", "Why?")).toEqual({
      stdout: "",
      stderr: expect.stringMatching(message),
      code: 2,
    });
  });

  test("is ended at the time limit, with what it started", async () => {
    vi.stubEnv("AST_LENS_TIMEOUT", "0.5");
    // The command returns only once nothing holds the client's stdout.
    client.does("/bin/sleep 300 & wait");
    expect((await ask("a.ts", "Why?")).stderr).toBe("claude timed out after 0.5 s (AST_LENS_TIMEOUT)");
  });
});

describe("--continue", () => {
  test("sends this project's last conversation to the same client", async () => {
    install("claude", "codex");
    await ask("a.ts", "Forgotten?", "--agent=claude");
    await ask("a.ts", "add", "First?", "--agent=codex");
    await astLens(project({ "b.ts": "" }), "ask", "b.ts", "Foreign?", "--agent=claude");
    await ask("a.ts", "add", "Second?", "--continue");
    await ask("--continue", "Third?");
    expect(client.saw("argv")).toMatch(/codex\n/);
    const pieces = client.saw("prompt").match(/\w+\?|It adds|a \+ b/g);
    expect(pieces).toEqual(["a + b", "First?", "It adds", "Second?", "It adds", "Third?"]);
  });

  test("keeps a private, bounded, versioned file", async () => {
    client.answers("x".repeat(250_000));
    await ask("a.ts", "1?");
    for (const question of ["2?", "3?", "4?"]) await ask("--continue", question);
    const saved = JSON.parse(readFileSync(threadFile(), "utf8"));
    expect(saved.turns.map(({ question }) => question)).toEqual(["1?", "4?"]);
    expect(statSync(threadFile()).mode & 0o777).toBe(0o600);
    writeFileSync(threadFile(), JSON.stringify({ ...saved, version: 2 }));
    expect((await ask("--continue", "5?")).stderr).toContain("format version 2");
    writeFileSync(threadFile(), "{");
    expect((await ask("--continue", "5?")).stderr).toContain("no earlier ask");
  });

  test("an answer that cannot be stored is still given", async () => {
    vi.stubEnv("AST_LENS_STATE_DIR", join(dir, "a.ts"));
    const stderr = expect.stringContaining("--continue will not know");
    expect(await ask("a.ts", "Why?")).toEqual({ stdout: "It adds.\n", stderr, code: 0 });
  });
});

describe("--replace", () => {
  const planFor = (...words) => ask(...words, "Change it", "--replace", "--format=json");

  test.each([
    [
      "a symbol",
      "a.ts",
      SOURCE,
      ["other"],
      block("export const other = 1;"),
      SOURCE.replace(/function other.*/s, "const other = 1;\n"),
    ],
    ["one of two equal lines", "a.txt", "\ufeffx\r\nx\r\nz", ["2"], block("é\ny"), "\ufeffx\r\né\r\ny\r\nz"],
    ["a last line with no ending", "a.txt", "x\nz", ["2"], "1. So:\n   ~~~\n   y\n   ~~~", "x\ny"],
    ["a file, with fences", "a.md", "x\n", [], "````md\n```\ny\n```\n````", "```\ny\n```\n"],
    [
      "indented lines",
      "b.ts",
      "{\n\tlet a;\n}\n",
      ["2"],
      block("let a = `\nb`;\na += 1;"),
      "{\n\tlet a = `\nb`;\n\ta += 1;\n}\n",
    ],
  ])("of %s writes nothing, and its plan applies", async (_, file, before, selector, answer, after) => {
    writeFiles(dir, { [file]: before });
    client.answers(answer);
    const { stdout } = await planFor(file, ...selector);
    expect(read(dir, file)).toBe(before);
    expect(await op(dir, ["apply!", "-"], stdout)).toMatchObject({ written: true });
    expect(read(dir, file)).toBe(after);
  });

  test("prints the command that executes it, which goes stale with the file", async () => {
    client.answers(block("three"));
    writeFiles(dir, { "a.txt": "one\ntwo\n" });
    const { stdout } = await ask("a.txt", "2", "Change it", "--replace");
    const argv = /ast-lens op (write! .*)/.exec(stdout)[1].split(" ");
    writeFiles(dir, { "a.txt": "mine\ntwo\n" });
    expect((await op(dir, argv)).code).toBe(3);
    expect((await planFor("--continue")).code).toBe(3);
    writeFiles(dir, { "a.txt": "one\ntwo\n" });
    expect((await planFor("--continue")).code).toBe(0);
    expect((await op(dir, argv)).code).toBe(0);
    expect(read(dir, "a.txt")).toBe("one\nthree\n");
  });

  test("gives no token for code that does not compile", async () => {
    const before = snapshot(dir);
    client.answers(block("  return missing;"));
    const { stdout, code } = await ask("a.ts", "3", "Change it", "--replace");
    expect([code, stdout]).toEqual([1, expect.stringMatching(/Rejected.*missing.*Token\nNone/s)]);
    expect(snapshot(dir)).toEqual(before);
  });

  test("gives no plan if the file changed while the client worked", async () => {
    writeFiles(dir, { "a.txt": "one\n" });
    client.answers(block("two"));
    client.does('echo mine >> a.txt; /bin/cat "$here/answer"');
    expect(await planFor("a.txt", "1")).toMatchObject({ stdout: "", code: 3 });
  });

  test.each([
    ["I cannot. ".repeat(30), "no code block"],
    ["Use ```a``` here", "no code block"],
    [block("a") + block("b"), "2 code blocks"],
    ["```ts\nreturn", "an unfinished code block"],
    [block(""), "an empty code block"],
  ])("refuses the answer %j", async (answer, problem) => {
    client.answers(answer);
    expect(await planFor("a.ts", "3")).toEqual({
      stdout: "",
      stderr: expect.stringContaining(problem),
      code: 2,
    });
  });
});
