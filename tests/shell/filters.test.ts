import { execFileSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import {
  c,
  factsIn,
  go,
  javascript,
  lintErrors,
  rust,
  rustErrors,
  times,
  tree,
} from "../../bench/output/projects";
import { outputFor } from "../../src/shell/examples";
import { asksForData, loadFilters } from "../../src/shell/filters";
import { shortening } from "../../src/shell/long-output";
import { runShortened } from "../../src/shell/run";
import { lacks } from "../support/ops";
import { astLens, checkout, project } from "../support/project";

const { all } = await loadFilters(checkout);

async function ran(command, cwd) {
  vi.stubEnv("PATH", [join(checkout, "node_modules/.bin"), process.env.PATH].join(delimiter));
  let short = "";
  const write = (_, bytes) => {
    short += bytes;
  };
  await runShortened(command.split(" "), cwd, { write, isTerminal: false, isJoined: false });
  const [, id] = /ast-lens log (\w+)/.exec(short);
  return { short, full: (await astLens(cwd, "log", id)).stdout };
}

describe("real tools: each failure's name, message and place is kept", () => {
  for (const [tool, command, files, some, cut] of [
    [
      "node",
      "npm test",
      javascript(3, true, "vitest run --reporter=verbose"),
      "said_out said_later said_left said_load broken_timeout broken_syntax.test.js:3",
      /✓ .*handles/,
    ],
    [
      "go",
      "go test -v -vet=off -timeout 2s ./...",
      go(2, true),
      "said_out said_early said_right said_panic said_undefined broken_hang_test.go:3",
      /--- PASS/,
    ],
    [
      "cargo",
      "make test",
      rust(4, true),
      "said_out said_later said_left said_result broken_calm broken_cases.rs:5",
      /\.\.\. ok/,
    ],
    ["cargo", "cargo build", rustErrors(20), "said_missing19 broken_cases.rs:20", /Compiling/],
    ["node", "tsc --pretty", lintErrors(40), "said_missing20 broken_20.ts:4", /~~~/],
    ["node", "biome check src", lintErrors(8), "said_missing4 broken_4.ts:4", /var·sum/],
    ["cc", "make -k", c(40, true), "said_missing broken_unit.c:2", /part20\.c/],
  ])
    test.skipIf(lacks(tool))(command, async () => {
      const { short, full } = await ran(command, project(files));
      expect([...factsIn(short)]).toEqual(expect.arrayContaining([...some.split(" "), ...factsIn(full)]));
      expect(full).toMatch(cut);
      expect(short).not.toMatch(cut);
    });

  test.each(["git status -uall", "find . -type f", "ls -R", "du -a"])(
    "%s: a file named error is no error, and the cut is marked",
    async (command) => {
      const cwd = project(tree(400));
      execFileSync("git", ["init", "-q"], { cwd });
      const { short } = await ran(command, cwd);
      expect(short.match(/^\[cut \d+-\d+\]$/gm)).toHaveLength(1);
      expect(short.split("\n").length).toBeGreaterThan(100);
    },
  );
});

const NOISE = times(40, (i) => `line ${i}`);

test.each([
  [
    "a passing test's errors are ordinary",
    "go test -v",
    "=== RUN   TestA\n…error: expected\n…--- PASS: TestA (0s)",
    "error: expected",
    false,
  ],
  [
    "a passing test's output has its name",
    "go test -v",
    "=== RUN   TestA\nhello\n--- PASS: TestA (0s)",
    "=== RUN   TestA\nhello",
    true,
  ],
  ["a test that never ends", "go test -v", "=== RUN   TestA\n…last words\n…", "last words", true],
  [
    "a name that passes in the next package",
    "go test -v",
    "=== RUN   TestA\n…exits\n…FAIL\ta\t1s\n=== RUN   TestA\n--- PASS: TestA (0s)",
    "exits",
    true,
  ],
  ["output before an unannounced failure", "make", "……printed\n--- FAIL: TestA (0s)\n…", "printed", true],
  [
    "a message that looks like a pass",
    "jest",
    "…FAIL a.test.js\n  ● adds\n    ✓ said\nPASS b.test.js\n…",
    "✓ said",
    true,
  ],
  [
    "a failing test's console",
    "jest",
    "…  console.log\n    said\n……FAIL a.test.js\nPASS b.test.js\n…",
    "said",
    true,
  ],
  [
    "the file of a timeout",
    "bun test",
    "…a.test.js:\n(pass) a\n(fail) b\n(pass) c\n…Ran 3 tests",
    "a.test.js:",
    true,
  ],
  ["output under -s", "pytest -vs", "…a.py::test_a said\n……FAILED\n…", "test_a said", true],
  ["the first file's name", "make lint", "…/shop/a.js\n  1:1  error  No  no-undef\n\n…", "/shop/a.js", true],
  ...[
    ["kubectl get pods", "a   1/2     Running     0   2m", true],
    ["kubectl get pods", "a   0/1     ContainerCreating   0   2m", true],
    ["kubectl get pods", "a   0/1     ExitCode:3   0   2m", true],
    ["kubectl get pods", "a   1/1     Terminating   0   2m", true],
    ["kubectl get pods", "error-page   12/12   Running     0   2m", false],
    ["kubectl get pods", "a   0/1     Completed   0   2m", false],
    ["kubectl get deploy", "a   1/10    10           1           2m", true],
    ["kubectl get nodes", "a   NotReady,SchedulingDisabled   <none>   2m   v1.31.0", true],
    ["docker ps -a", 'a1   shop   "run"   2 days ago   Exited (137) 2 days ago   a', true],
    ["docker ps -a", 'a1   shop   "run"   2 days ago   Up 2 days (unhealthy)   a', true],
    ["docker ps -a", 'a1   shop   "run"   2 days ago   Exited (0) 2 days ago   a', false],
    ["docker build .", "#2 WARN: FromAsCasing: 'as' and 'FROM' differ (line 1)", true],
    ["docker build .", "Dockerfile:2\n--------------------\n   2 | >>> ENV a b=c\n#3 next", true, ">>> ENV"],
    ["gh run list", "completed\ttimed_out\tAdd a cart\tCI\tmain\tpush\t1", true],
    ["gh run list", "completed\tsuccess\tFix an error\tCI\tmain\tpush\t1", false],
    ["gh run view 1", "X sum is undefined\nlint: src/cart.js#4", true],
  ].map(([command, row, isShown, part = row]) => [
    `${command}: ${row}`,
    command,
    `……${row}\n……`,
    part,
    isShown,
  ]),
])("%s", (_, command, text, line, isShown) => {
  expect(outputFor(all, { command, input: text.replaceAll("…", NOISE) }).includes(line)).toBe(isShown);
});

test("a summary on stdout does not end the failures on stderr", async () => {
  let short = "";
  const sink = await shortening("vitest", project(), Buffer.alloc(0), (_, bytes) => {
    short += bytes;
  });
  sink.add(2, Buffer.from("⎯⎯ Failed Tests 1 ⎯⎯\n"));
  sink.add(1, Buffer.from(" Test Files  1 failed (1)\n"));
  sink.add(2, Buffer.from(NOISE));
  sink.end();
  expect(short).toContain(NOISE);
});

test.each([
  ["git -C a --no-pager diff", true],
  ["git show HEAD:a.ts", true],
  ["git blame a.ts", true],
  ["git log -p", true],
  ["git log -n 50", true],
  ["git log --format=%H", true],
  ["go test -json ./...", true],
  ["docker image inspect a", true],
  ["docker compose -f a.yml config", true],
  ["kubectl get --raw /metrics", true],
  ["gh pr diff 1", true],
  ["gh -R o/r pr diff", true],
  ["gh pr --repo o/r view 1", true],
  ["docker --context c inspect a", true],
  ["docker -D --host=h compose -p shop -f a.yml --dry-run config", true],
  ["docker-compose -f a.yml config", true],
  ["git --git-dir a/.git diff", true],
  ["cargo --locked metadata", true],
  ["go -C tools list ./...", true],
  ["pnpm --filter web ls", true],
  ["gh -R o/r pr checks", false],
  ["docker --context c build .", false],
  ["git log", false],
  ["git commit -m 'show a diff'", false],
  ["npm audit fix", false],
])("%s is data: %s", (command, isData) => expect(asksForData(all, command)).toBe(isData));

const upTo = (count) => [...Array(count).keys()];
const shortened = (command, lines) => outputFor(all, { command, input: lines.join("\n"), output: "" });
const around = (row, middle) => [...upTo(150).map(row), ...middle, ...upTo(150).map((n) => row(n + 150))];

test.each([
  [
    "a deployment",
    (n) => `app-${n}   3/3     3            3           5d`,
    "cart   1/3     3            1           5d",
  ],
  [
    "a daemon set",
    (n) => `ns   app-${n}   4   4   4   4   4   <none>   5d`,
    "ns   cart   4   4   2   4   2   <none>   5d",
  ],
  ["a certificate", (n) => `app-${n}   True    tls   5d`, "cart   False   tls   5d"],
])("kubectl keeps %s that is not ready, and only that", (_, row, notReady) => {
  const short = shortened("kubectl --context c get all", around(row, [notReady]));
  expect(short).toContain(notReady);
  expect(short).not.toContain("app-140");
});

test.each([
  ["docker compose logs", "web-1  | ", "db-1   | "],
  ["docker compose logs -t", "web-1  | 2026-01-02T10:00:00.1Z ", "db-1   | 2026-01-02T10:00:00.1Z "],
  ["kubectl logs -l app=shop --prefix", "[pod/web/app] ", "[pod/db/app] "],
])("%s keeps a traceback that another service's lines interrupt", (command, web, db) => {
  const frames = upTo(8).flatMap((n) => [
    `${web}  File "step${n}.py", line 3, in run`,
    `${web}    go_${n}()`,
  ]);
  const traceback = [`${web}Traceback (most recent call last):`, ...frames, `${web}KeyError: 'sku'`];
  const mixed = traceback.toSpliced(4, 0, `${db}checkpoint complete`);
  const short = shortened(
    command,
    around((n) => `${web}GET /item/${n} 200`, mixed),
  );
  for (const line of traceback) expect(short).toContain(line);
  expect(short).not.toContain("/item/200 ");
});

test.each([
  ["pytest", "=== FAILURES ===", (n, why) => `___ t${n} ___\n>       add(${n})\ntest_a.py:${n}:\nE   ${why}`],
  [
    "unittest",
    "",
    (n, why) => `FAIL: t${n} (a.T)\n  File "test_a.py", line ${n}, in t${n}\n    add(${n})\n${why}`,
  ],
  [
    "vitest",
    "⎯⎯ Failed Tests 4 ⎯⎯",
    (n, why) => ` FAIL  t${n}\nError: ${why}\n ❯ a.test.js:${n}:1\n    ${n}| add()`,
  ],
  [
    "jest",
    "FAIL a.test.js",
    (n, why) => `  ● t${n}\n    ${why}\n    > ${n} | add()\n      at f (a.test.js:${n}:1)`,
  ],
  ["node --test", "", (n, why) => `not ok ${n} - t${n}\n  location: 'a.test.js:${n}:1'\n  error: '${why}'`],
  ["go test", "", (n, why) => `--- FAIL: t${n} (0.0${n}s)\n    a_test.go:${n}: ${why}`],
  [
    "cargo test",
    "failures:",
    (n, why) => `---- t${n} stdout ----\nthread 't${n}' panicked at src/a.rs:2:1:\n${why}`,
  ],
])("%s: a shared failure is printed once, and another value is kept", (command, start, report) => {
  const short = shortened(command, [
    start,
    ...["got 1", "got 1", "got 2", "got 1"].map((why, n) => report(n, why)),
  ]);
  expect(short.match(/got \d/g)).toEqual(["got 1", "got 2"]);
  expect(short).toMatch(/\[the same as t0.* in 2 more: t1.*, t3.*\]/);
});
