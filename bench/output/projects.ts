// Small projects with planted faults. A failing test or its file is named `broken_*`, and a message is `said_*`.
// A message is joined at run time, so that a code frame cannot pass for it.
export type Files = Record<string, string>;

const WORDS = "error parse failed cache panic header timeout retry FAIL token route limit".split(" ");

export const times = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");
const filesOf = (count: number, file: (i: number) => [path: string, text: string]): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => file(i)));
/** Many passing tests have "error" or "failed" in their names, as real ones do. */
const title = (file: number, i: number): string =>
  `handles_${WORDS[(file + i) % WORDS.length]}_in_${WORDS[(file * 5 + i * 7 + 3) % WORDS.length]}_${file}_${i}`;

const JS_FAULTS = `describe("suite", () => {
  test("broken_assertion", () => { expect("said_" + "actual").toBe("said_" + "expected"); });
  test("broken_throw", () => { throw new TypeError("said_" + "first\\n\\n✓ said_" + "later"); });
  test("broken_diff", () => { expect({ a: 1, b: ["said_" + "left"] }).toEqual({ a: 1, b: ["said_" + "right"] }); });
  test("broken_timeout", () => new Promise(() => {}), 20);
  test("broken_print", () => { console.log("said_" + "out"); console.error("said_" + "err"); expect(1).toBe(2); });
  test("passes beside them", () => {});
});
`;

/** Each builder has `size` files of 25 passing tests. */
export const javascript = (size: number, fails: boolean, runner: string): Files => ({
  "package.json": JSON.stringify({ name: "shop", version: "1.0.0", scripts: { test: runner } }),
  "vitest.config.mjs": "export default { test: { globals: true, isolate: false, maxWorkers: 1 } };\n",
  Makefile: `test:\n\t${runner}\n`,
  ...filesOf(size, (f) => [
    `tests/part${f}.test.js`,
    times(
      25,
      (i) =>
        `test("${title(f, i).replaceAll("_", " ")}", () => { ${i === 9 ? `console.log("connected to store ${f}");` : ""} });`,
    ),
  ]),
  ...(fails && {
    "tests/broken_cases.test.js": JS_FAULTS,
    "tests/broken_load.test.js": '\nthrow new Error("said_" + "load");\n',
    "tests/broken_syntax.test.js": "\n\nconst = 1;\n",
  }),
});

const PYTHON_FAULTS = `import logging, subprocess, sys, pytest
@pytest.fixture
def store():
    raise OSError("said_" + "fixture")
def test_broken_assertion():
    assert 1 + 1 == 3, "said_" + "assertion"
def test_broken_throw():
    raise ValueError("said_" + "first\\n\\nsaid_" + "later")
def test_broken_diff():
    assert {"a": 1, "b": "said_" + "left"} == {"a": 1, "b": "said_" + "right"}
def test_broken_timeout():
    subprocess.run(["sleep", "5"], timeout=0.01)
def test_broken_print():
    print("said_" + "out"); print("said_" + "err", file=sys.stderr); logging.warning("said_" + "log")
    assert False
def test_broken_setup(store):
    pass
`;

export const python = (size: number, fails: boolean): Files => ({
  Makefile: "test:\n\tpython -m pytest -v tests\n",
  ...filesOf(size, (f) => [
    `tests/test_part${f}.py`,
    times(25, (i) => `def test_${title(f, i)}():\n    print("connected")`),
  ]),
  ...(fails && {
    "tests/test_broken_cases.py": PYTHON_FAULTS,
    "other/test_broken_load.py": '\nraise ImportError("said_" + "load")\n',
  }),
});

const goTests = (name: string, body: string, imports = ""): string =>
  `package ${name}\nimport ("testing"; ${imports})\n${body}\n`;

export const go = (size: number, fails: boolean): Files => ({
  "go.mod": "module shop\ngo 1.21\n",
  Makefile: "test:\n\tgo test -v -vet=off -timeout 1s ./...\n",
  ...filesOf(size, (f) => [
    `parts/part${f}_test.go`,
    goTests(
      "parts",
      times(25, (i) => `func Test_${title(f, i)}(t *testing.T) { ${i === 9 ? 't.Log("connected")' : ""} }`),
    ),
  ]),
  ...(fails && {
    "cases/broken_cases_test.go": goTests(
      "cases",
      `func Test_broken_assertion(t *testing.T) { t.Errorf("got %s", "said_"+"assertion") }
func Test_broken_diff(t *testing.T) { t.Fatal("differs:\\n- said_" + "left\\n\\n+ said_" + "right") }
func Test_broken_parallel(t *testing.T) { t.Log("said_" + "early"); t.Parallel(); t.Error("said_" + "late") }
func Test_broken_table(t *testing.T) {
  t.Log("said_" + "parent")
  for _, name := range []string{"fine", "broken_" + "row", "good"} {
    t.Run(name, func(t *testing.T) { if len(name) > 4 { t.Error("said_" + "row") } })
  }
}
func Test_broken_print(t *testing.T) { fmt.Println("said_" + "out"); t.Fail() }
${times(25, (i) => `func Test_${title(99, i)}(t *testing.T) {}`)}`,
      '"fmt"',
    ),
    "panics/broken_panic_test.go": goTests(
      "panics",
      'func Test_broken_panic(t *testing.T) { panic("said_" + "panic") }',
    ),
    "hangs/broken_hang_test.go": goTests(
      "hangs",
      "func Test_broken_timeout(t *testing.T) { time.Sleep(time.Hour) }",
      '"time"',
    ),
    "compile/broken_compile_test.go": goTests("compile", "func TestIt(t *testing.T) { said_undefined() }"),
  }),
});

const RUST_FAULTS = `#[test] fn broken_assertion() { assert!(1 + 1 == 3, concat!("said_", "assertion")); }
#[test] fn broken_panic() { panic!(concat!("said_", "first\\n\\nsaid_", "later")); }
#[test] fn broken_diff() { assert_eq!(vec![concat!("said_", "left")], vec![concat!("said_", "right")]); }
#[test] fn broken_result() -> Result<(), String> { Err(concat!("said_", "result").into()) }
#[test] fn broken_print() { println!(concat!("said_", "out")); None::<u8>.unwrap(); }
#[test] #[should_panic] fn broken_calm() {}
`;

export const rust = (size: number, fails: boolean): Files => ({
  "Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n',
  Makefile: "test:\n\tcargo test\n",
  "src/lib.rs": `#![allow(non_snake_case)]\n${fails ? "mod broken_cases;\n" : ""}${times(size, (f) => times(25, (i) => `#[test] fn ${title(f, i)}() {}`))}`,
  "src/broken_cases.rs": RUST_FAULTS,
});

export const rustErrors = (count: number): Files => ({
  ...rust(0, true),
  "src/broken_cases.rs": times(
    count,
    (i) => `pub fn f${i}() -> u8 { ${i % 2 ? `said_missing${i}()` : '"text"'} }`,
  ),
});

/** Each file has a type error and a lint error. */
export const lintErrors = (count: number): Files => ({
  "package.json": JSON.stringify({ scripts: { lint: "eslint src" } }),
  "tsconfig.json":
    '{ "compilerOptions": { "strict": true, "noEmit": true, "types": [] }, "include": ["src"] }',
  "biome.json": '{ "linter": { "rules": { "correctness": { "noUndeclaredVariables": "error" } } } }',
  "eslint.config.mjs":
    'export default [{ files: ["**/*.ts"], rules: { "no-undef": "error", "no-var": "warn" } }];\n',
  ...filesOf(count, (f) => [
    `src/broken_${f}.ts`,
    `export function total(items = [1]) {\n  var sum = 0;\n  for (const item of items) sum += item;\n  return sum + said_missing${f};\n}\n`,
  ]),
});

export const c = (count: number, fails: boolean): Files => ({
  Makefile:
    "all: $(patsubst %.c,%.o,$(wildcard src/*.c))\nCFLAGS = -Wall -Wextra -Werror=format-security -std=c11 -Iinclude -DNDEBUG\n",
  ...filesOf(count, (f) => [`src/part${f}.c`, `int part${f}(void) { return ${f}; }\n`]),
  ...(fails && { "src/part2_broken_unit.c": "int f(void) {\n  return said_missing;\n}\n" }),
});

export const install = (fails: boolean): Files => ({
  "package.json": JSON.stringify({
    name: "shop",
    dependencies: { express: "4.21.2" },
    scripts: fails ? { postinstall: "node broken_setup.js" } : {},
  }),
  "broken_setup.js": '\nthrow new Error("said_" + "setup");\n',
});

export const tree = (count: number): Files =>
  filesOf(count, (f) => [`src/${WORDS[f % WORDS.length]}/module_${f}.txt`, times(5, (i) => title(f, i))]);

/** The planted names and messages in a log, and every place in a planted file, as each tool writes it. */
const PLANTED = /broken_[\w.]+\.\w+(:|\(|", line )\d+|(broken|said)_\w+|\d+:\d+ +error .*/g;

export const factsIn = (log: string, evidence = PLANTED): Set<string> =>
  new Set(log.match(evidence)?.map((fact) => fact.trim()));
