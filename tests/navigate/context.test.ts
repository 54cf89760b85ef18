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
  const { stdout, code } = await ask(
    CLIENT,
    "When is a retry scheduled, and what is the backoff?",
    "--budget",
    "400",
  );
  expect(code).toBe(0);
  expect(stdout).toBe(`\`\`\`
== src/client.ts:4–211 Client.send(request)
…205 if (request.timedOut) {
 scheduleRetry(request);
…
== src/retry.ts:3–8 scheduleRetry(request) ← send:207
if (request.attempts >= MAX_ATTEMPTS) {
 throw new Error("too many");
setTimeout(backoffElapsed, 100);
== :1 const MAX_ATTEMPTS = 5;
== :10–12 backoffElapsed() ← scheduleRetry:7 (callback)
return resume();
\`\`\`
`);
});

test("a file with a BOM, CRLF and tabs gives the same answer", async () => {
  const saved = Object.fromEntries(
    Object.entries(CLIENT).map(([path, text]) => [
      path,
      `\ufeff${text.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`,
    ]),
  );
  const { stdout } = await ask(saved, "retry backoff");
  expect(stdout).toBe((await ask(CLIENT, "retry backoff")).stdout);
});

test.each([
  ["a list of names", "paint Client.send"],
  ["names that are marked as code", "does `paint` wait for the retry backoff in client.send()?"],
])("what is named is never left out: %s", async (_, question) => {
  expect((await headings(CLIENT, question, "--budget", "1")).join()).toMatch(
    /(?=.* paint)(?=.* Client.send)/,
  );
});

test("what the budget leaves out is named", async () => {
  const { stdout } = await ask(CLIENT, "scheduleRetry backoff", "--budget", "60");
  expect(stdout).toContain("Less likely, for show: backoffElapsed");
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
    statements: [{ startLine: 11, endLine: 11, source: "  return resume();" }],
  });
  expect(leftOut).toEqual([]);
});

test("an edit is seen by the next call", async () => {
  const dir = repository(CLIENT);
  await astLens(dir, "context", "paint");
  writeFileSync(join(dir, "src/colours.ts"), "\nexport function paint(door) {\n  return door.shade;\n}\n");
  expect((await astLens(dir, "context", "paint")).stdout).toContain(
    "colours.ts:2–4 paint(door)\nreturn door.shade;",
  );
});

test("a word finds the identifier that splits it", async () => {
  const files = { "a.py": "def open_web_socket(url):\n    return url\n\ndef other(x):\n    return x\n" };
  expect(await headings(files, "how are websockets opened")).toEqual(["== a.py:1–2 open_web_socket(url)"]);
});

describe("handoffs and calls", () => {
  test("an event leads to its listener", async () => {
    const files = {
      "a.js": 'export function saveOrder(bus) {\n  bus.emit("order:saved", 1);\n}\n',
      "b.js": 'export function watchStock(bus) {\n  bus.on("order:saved", () => reserve());\n}\n',
    };
    expect(await headings(files, "saveOrder watchStock")).toEqual([
      "== a.js:1–3 saveOrder(bus)",
      "== b.js:1–3 watchStock(bus) ← saveOrder:2 (event)",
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
      "== a.go:3–6 Server.persist(store)",
      "== :8 Server.check() ← persist:4",
      "== b.go:3 Disk.SaveBlob() ← persist:5 (interface)",
      "== :5 Cloud.SaveBlob() ← persist:5 (interface)",
    ]);
  });

  test("a local variable or a parameter is not the function of that name", async () => {
    const files = {
      "a/a.js":
        "export function checkBody(request) {\n  const hasBody = request.size > 0;\n  return use((next) => next(hasBody));\n}\n",
      "b/b.js": "export function hasBody(x) {\n  return x;\n}\nexport function next(x) {\n  return x;\n}\n",
    };
    expect((await headings(files, "checkBody")).join()).not.toContain("←");
  });

  test("a module's name picks among functions, and a cycle is printed once", async () => {
    const files = {
      "main.py": "def start():\n    disk.load()\n",
      "disk.py": "def load():\n    start()\n",
      "net.py": "def load():\n    pass\n",
    };
    const { stdout } = await ask(files, "start load");
    expect(stdout.match(/^== .*/gm)).toEqual(["== disk.py:1–2 load()", "== main.py:1–2 start() ← load:2"]);
    expect(stdout).toContain("Less likely, for show: load");
  });
});

test("a question with no match says so, and one with no words is refused", async () => {
  expect(await ask(CLIENT, "zebra")).toMatchObject({
    code: 0,
    stdout: "No symbol has any of these words.\n",
  });
  expect(await ask(CLIENT, "?!")).toMatchObject({ code: 2, stderr: expect.stringContaining("has no words") });
});

test("quotes and search operators in a question are only words", async () => {
  expect(await headings(CLIENT, '"paint" AND NOT (wall* ^colour: NEAR')).toContain(
    "== src/colours.ts:1–3 paint(wall)",
  );
});

describe("what the chain's lines rest on", () => {
  const answer = async (files, question) => (await ask(files, question)).stdout;

  test("the default of an option", async () => {
    const files = {
      "pool.py": `def evict(pool, age):
    if age > pool.max_idle:
        pool.close()
`,
      "setup.py": `def default_options():
${filler("prepare", 60, "    ")}    return Options(max_idle=30)
`,
    };
    expect(await answer(files, "evict max_idle")).toContain("return Options(max_idle=30)");
  });

  test("a default that is filled in where an option is unset", async () => {
    const files = {
      "a.go": `package a

func pickAddress(s *Server) string {
	return first(s.AddressHeaders)
}

func provision(s *Server) {
${filler("warm", 60, "\t")}	if s.AddressHeaders == nil {
		s.AddressHeaders = []string{"Forwarded"}
	}
}
`,
    };
    expect(await answer(files, "pickAddress AddressHeaders")).toContain('= []string{"Forwarded"}');
  });

  test("a short list, a class's attribute, and an option that only the code names", async () => {
    const files = {
      "gate.py": `OPEN_DAYS = ["mon", "tue"]

class Gate:
    hours = {"mon": 8}

    def admit_guest(self, day):
        if day in OPEN_DAYS and config.late_entry:
            return self.hours[day]
`,
      "other.py": "FALLBACKS = dict(\n    late_entry=False,\n)\n",
    };
    const stdout = await answer(files, "admit_guest");
    for (const value of ['["mon", "tue"]', 'hours = {"mon": 8}', "late_entry=False"])
      expect(stdout).toContain(value);
  });

  test.each([
    ["config_default.yaml", "sync:\n  # Why.\n  retries: 3\nmail:\n  retries: 9\n", "sync:\n retries: 3\n"],
    [
      "defaults.json",
      JSON.stringify({ sync: { retries: 3 }, mail: { retries: 9 } }, null, 2),
      '"sync": {\n "retries": 3\n',
    ],
  ])("a key that the code looks up in %s", async (path, text, expected) => {
    const code = 'def push_all():\n    return config["sync"]["retries"]\n';
    const stdout = await answer({ "a.py": code, [path]: text }, "push_all");
    expect(stdout).toContain(expected);
    expect(stdout).not.toContain("9");
  });

  test("the line that has a quoted message", async () => {
    const files = {
      "a.py": `def save(item):\n${filler("step", 200, "    ")}    if item.big:\n        log.info("Item is too big to keep")\n`,
    };
    expect(await answer(files, '"too big to keep"')).toContain('if item.big:\n log.info("Item is too big');
  });

  test("the method to which a short one leaves its work", async () => {
    const files = {
      "a.py": `class Packet:\n    def from_text(self, text):\n        return self.load(text)\n\n    def load(self, raw):\n${filler("check", 30, "        ")}`,
    };
    expect(await answer(files, "from_text")).toContain(filler("check", 30, ""));
  });

  test("the case that handles a constant", async () => {
    const files = {
      "a.go": `package a

func dispatch(kind Kind) {
${filler("\twarm", 60, "")}	switch kind {
	case FlushAll:
		drain()
	case Other:
${filler("\t\tidle", 60, "")}	}
}
`,
    };
    const stdout = await answer(files, "FlushAll");
    expect(stdout).toMatch(/switch kind \{\ncase FlushAll:\n drain\(\)\n/);
    expect(stdout).not.toContain("idle(30)");
  });

  test("a short helper that settles a condition", async () => {
    const files = {
      "a.js": `export function uploadChunk(chunk) {
  if (isOver(chunk)) {
    throw new Error("upload refused");
  }
}

function isOver({ size }) {
  const limit = 4096;
  return size > limit;
}
`,
    };
    expect(await answer(files, "uploadChunk")).toContain(
      "isOver({size}) ← uploadChunk:2\nconst limit = 4096;\nreturn size > limit;\n",
    );
  });

  test("the function through which one named symbol reaches another", async () => {
    const files = {
      "a.js": `export function openDoor() {\n  walk();\n}\n\nfunction walk() {\n${filler("step", 40)}  ringBell();\n}\n`,
      "b.js": "export function ringBell() {\n  sound();\n}\n",
    };
    expect(await headings(files, "openDoor ringBell")).toEqual([
      "== a.js:1–3 openDoor()",
      "== :5–47 walk() ← openDoor:2",
      "== b.js:1–3 ringBell() ← walk:46",
    ]);
  });
});

describe("what is named", () => {
  const answer = async (files, question) => (await ask(files, question)).stdout;

  test("a function is whole, but for its logging and the errors that it passes up", async () => {
    const files = {
      "a.go": `package a

func flushQueue() error {
	log.Debug("flushing")
	err := drain()
	if err != nil {
		return err
	}
${filler("step", 40, "\t")}	return nil
}
`,
    };
    expect(await answer(files, "flushQueue")).toContain(
      `flushQueue()\nerr := drain()\n${filler("step", 40, "")}return nil\n`,
    );
  });

  test("a small class stands for its methods, unless one of them is named too", async () => {
    const files = {
      "a.py": `class TokenBucket:
    @cached_property
    def rate(self):
        return 10

    def take(self):
        self.left -= 1
`,
    };
    expect(await answer(files, "TokenBucket")).toMatch(
      /^(?=.*@cached_property TokenBucket.rate\(\)\nreturn 10)(?=.*self.left -= 1)/s,
    );
    expect(await answer(files, "TokenBucket take")).toContain("TokenBucket.take()\nself.left -= 1");
  });

  test("an option is not taken for the test that is called after it", async () => {
    const files = {
      "a.js": "export function guard(config) {\n  return config.checkOrigin;\n}\n",
      "a.test.js": 'describe("checkOrigin", () => {\n  it("is on", () => guard({}));\n});\n',
    };
    expect(await headings(files, "checkOrigin", "--budget", "1")).toEqual(["== a.js:1–3 guard(config)"]);
  });

  test("a long list of arguments keeps only those that tell something", async () => {
    const files = {
      "a.py": "def run_job():\n    start(a, b, c, timeout, d, e, force=True)\n    stop(a, b)\n",
    };
    expect(await answer(files, "run_job timeout")).toContain("start(…, timeout, …, force=True)\nstop(a, b)");
  });

  test("a symbol that nothing else leads to comes with the place that uses it", async () => {
    const files = {
      "a.js": "export function dropStale() {\n  sweep();\n}\n",
      "b.js": `export function tick(clock) {\n${filler("step", 80)}  if (clock.late) {\n    dropStale();\n  }\n}\n`,
    };
    expect(await answer(files, "dropStale")).toContain("…82 if (clock.late) {\n dropStale();\n");
  });
});
