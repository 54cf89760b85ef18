import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { repository } from "../support/ops";
import { astLens } from "../support/project";

const filler = (name, count, indent = "  ") =>
  Array.from({ length: count }, (_, i) => `${indent}${name}(${i});\n`).join("");

const CLIENT = {
  "src/client.ts": `import { scheduleRetry } from "./retry";

export class Client {
  send(request) {
${filler("prepare", 200, "    ")}    if (request.timedOut) {
      // Only here.
      scheduleRetry(request);
    } else {
      finish(request);
    }
  }
}
`,
  "src/retry.ts": `const MAX_ATTEMPTS = 5;

export function scheduleRetry(request) {
  if (request.attempts >= MAX_ATTEMPTS) {
    throw new Error("too many");
  }
  setTimeout(backoffElapsed, 100);
}

function backoffElapsed() {
  return resume();
}
`,
  "src/colours.ts": "export function paint(wall) {\n  return wall.colour;\n}\n",
  "src/retry.test.ts": "function scheduleRetryForTest() {\n  scheduleRetry({ attempts: 9 });\n}\n",
};

const ask = (files, ...argv) => astLens(repository(files), "context", ...argv);
const headings = async (files, ...argv) => (await ask(files, ...argv)).stdout.match(/^== .*/gm);

test("it prints the chain in order, each call under its guard, and nothing else", async () => {
  const { stdout, code } = await ask(CLIENT, "When is a retry scheduled, and what is the backoff?", "--budget", "400");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^```\n== src\/client.ts:4–211 Client.send\n {2}send\(request\) \{\n/);
  expect(stdout).toMatch(/^(…205)? {4}if \(request.timedOut\) \{\n {6}scheduleRetry\(request\);\n/m);
  expect(stdout).toContain(`== src/retry.ts:3–8 scheduleRetry ← send:207
export function scheduleRetry(request) {
  if (request.attempts >= MAX_ATTEMPTS) {
    throw new Error("too many");
  setTimeout(backoffElapsed, 100);
== :1
const MAX_ATTEMPTS = 5;
== :10–12 backoffElapsed ← scheduleRetry:7 (callback)
`);
  expect(stdout).not.toMatch(/paint|ForTest|Only here|prepare\(100\)/);
});

test("a file with a BOM, CRLF and tabs gives the same answer", async () => {
  const saved = Object.fromEntries(
    Object.entries(CLIENT).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`]),
  );
  const { stdout } = await ask(saved, "retry backoff");
  expect(stdout.replaceAll("\t", "  ")).toBe((await ask(CLIENT, "retry backoff")).stdout);
});

test.each([
  ["a list of names", "paint Client.send"],
  ["names that are marked as code", "does `paint` wait for the retry backoff in client.send()?"],
])("what is named is never left out: %s", async (_, question) => {
  expect((await headings(CLIENT, question, "--budget", "1")).join()).toMatch(/(?=.* paint)(?=.* Client.send)/);
});

test("what the budget leaves out is named", async () => {
  const { stdout } = await ask(CLIENT, "scheduleRetry backoff", "--budget", "60");
  expect(stdout).toMatch(/Left out: .*backoffElapsed.*ast-lens show/);
});

test("JSON has each symbol's lines and what leads to it", async () => {
  const { symbols, leftOut } = JSON.parse((await ask(CLIENT, "retry backoff", "--format", "json")).stdout);
  expect(symbols.find(({ name }) => name === "backoffElapsed")).toEqual({
    path: "src/retry.ts",
    name: "backoffElapsed",
    kind: "function",
    startLine: 10,
    endLine: 12,
    from: { path: "src/retry.ts", name: "scheduleRetry", line: 7, by: "callback" },
    lines: [
      { line: 10, text: "function backoffElapsed() {" },
      { line: 11, text: "  return resume();" },
    ],
  });
  expect(leftOut).toEqual([]);
});

test("an edit is seen by the next call", async () => {
  const dir = repository(CLIENT);
  await astLens(dir, "context", "paint");
  writeFileSync(join(dir, "src/colours.ts"), "\nexport function paint(door) {\n  return door.shade;\n}\n");
  expect((await astLens(dir, "context", "paint")).stdout).toContain("colours.ts:2–4 paint\nexport function paint(door)");
});

test("a word finds the identifier that splits it", async () => {
  const files = { "a.py": "def open_web_socket(url):\n    return url\n\ndef other(x):\n    return x\n" };
  expect(await headings(files, "how are websockets opened")).toEqual(["== a.py:1–2 open_web_socket"]);
});

describe("handoffs and calls", () => {
  test("an event leads to its listener", async () => {
    const files = {
      "a.js": 'export function saveOrder(bus) {\n  bus.emit("order:saved", 1);\n}\n',
      "b.js": 'export function watchStock(bus) {\n  bus.on("order:saved", () => reserve());\n}\n',
    };
    expect(await headings(files, "saveOrder watchStock")).toEqual([
      "== a.js:1–3 saveOrder",
      "== b.js:1–3 watchStock ← saveOrder:2 (event)",
    ]);
  });

  test("an interface leads to its implementations, and a receiver to its own method", async () => {
    const files = {
      "a.go": `package a

func (s *Server) persist(store Store) {
	s.check()
	store.SaveBlob()
}

func (s *Server) check() {}
`,
      "b.go": `package a

func (d *Disk) SaveBlob() {}

func (c *Cloud) SaveBlob() {}

func (c *Cloud) check() {}
`,
    };
    expect(await headings(files, "persist Server.check SaveBlob")).toEqual([
      "== a.go:3–6 Server.persist",
      "== :8 Server.check ← persist:4",
      "== b.go:3 Disk.SaveBlob ← persist:5 (interface)",
      "== :5 Cloud.SaveBlob ← persist:5 (interface)",
    ]);
  });

  test("a module's name picks among functions, and a cycle is printed once", async () => {
    const files = {
      "main.py": "def start():\n    disk.load()\n",
      "disk.py": "def load():\n    start()\n",
      "net.py": "def load():\n    pass\n",
    };
    const found = await headings(files, "start load");
    expect(found).toHaveLength(3);
    expect(found).toContain("== net.py:1–2 load");
    expect(found.filter((heading) => heading.includes("←"))).toHaveLength(1);
  });
});

test("a question with no match says so, and one with no words is refused", async () => {
  expect(await ask(CLIENT, "zebra")).toMatchObject({ code: 0, stdout: "No symbol has any of these words.\n" });
  expect(await ask(CLIENT, "?!")).toMatchObject({ code: 2, stderr: expect.stringContaining("has no words") });
});

test("quotes and search operators in a question are only words", async () => {
  expect(await headings(CLIENT, '"paint" AND NOT (wall* ^colour: NEAR')).toContain("== src/colours.ts:1–3 paint");
});
