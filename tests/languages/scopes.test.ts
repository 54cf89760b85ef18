// Every command must agree on which variable a name means. In each program, `‹a›` marks the names that mean the
// parameter of `f`. Any other `a` is another variable, or no variable at all.
import { describe, expect, test, vi } from "vitest";
import { MissingTool } from "../../src/base/errors";
import { runProgram } from "../../src/cli/program";
import { languageOf } from "../../src/languages/registry";
import { extractFunction } from "../../src/ops/extract-function";
import { inlineSymbol } from "../../src/ops/inline-symbol";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { planned } from "../ops/planning";
import { lacks, repository } from "../support/ops";
import { program } from "../support/program";
import "../toolchains/python-program";

// `SHADOWED` stands for each case's statements, in which no `a` is the parameter. `b` is a copy of the parameter.
const LANGUAGES = {
  TypeScript: {
    file: "a.ts",
    others: { "tsconfig.json": "{}" },
    source: program`
      export function sink(value: unknown): void {}
      export function f(‹a›: number, list: number[]): void {
        SHADOWED
        sink(‹a›);
      }
    `,
    asLocal: ["(a: number, list: number[]): void {", "(list: number[]): void { const a = 7;"],
    cases: {
      "an arrow's parameter": "list.forEach((a) => sink(a));",
      "a block's constant": program`
        {
          const [a] = list;
          sink(a);
        }
      `,
      "a caught error": program`
        try {
          sink(list);
        } catch (a) {
          sink(a);
        }
      `,
      "a key and a member": "sink({ a: list }.a);",
    },
  },
  Python: {
    file: "a.py",
    source: program`
      def sink(value, **options): ...
      def f(‹a›, cmd):
          SHADOWED
          sink(‹a›)
    `,
    asLocal: ["(a, cmd):", "(cmd):\n    a = 7"],
    cases: {
      "a capture in an inner function's match": program`
        def inner():
            match cmd:
                case [a]:
                    return sink(a)
        inner()
      `,
      "a comprehension's variable": "sink([sink(a) for a in cmd])",
      "a global that an inner function declares": program`
        def inner():
            global a
            a = cmd
            sink(a)
        inner()
      `,
      "a keyword and an attribute": "sink(cmd.a, a=cmd)",
    },
  },
  Go: {
    file: "a.go",
    tools: ["go", "gopls"],
    others: { "go.mod": "module m\n\ngo 1.21\n" },
    source: program`
      package m

      type T struct{ a int }

      func sink(value any) {}

      func f(‹a› int, list []int) {
          SHADOWED
          sink(‹a›)
      }
    `,
    asLocal: ["(a int, list []int) {", "(list []int) {\n    a := 7"],
    cases: {
      "a range's variable": program`
        for _, a := range list {
            sink(a)
        }
      `,
      "a type switch's alias": program`
        switch a := any(list).(type) {
        default:
            sink(a)
        }
      `,
      "a field's key": "sink(T{a: len(list)}.a)",
    },
  },
  Rust: {
    file: "src/lib.rs",
    tools: ["cargo", "rust-analyzer"],
    others: { "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n' },
    source: program`
      pub fn sink<T>(_value: T) {}
      pub fn f(‹a›: i32, pair: (i32, i32)) {
          SHADOWED
          sink(‹a›);
      }
    `,
    asLocal: ["(a: i32, pair: (i32, i32)) {", "(pair: (i32, i32)) {\n    let a = 7;"],
    cases: {
      "a pattern in a match": program`
        match pair {
            (a, _) => sink(a),
        };
      `,
      "a closure's parameter in a macro": "assert!((|a: i32| { sink(a); true })(pair.0));",
    },
  },
};

for (const [language, { file, tools = [], others = {}, source, asLocal, cases }] of Object.entries(LANGUAGES))
  describe.skipIf(lacks(...tools)).each(Object.entries(cases))(
    `${language}: %s`,
    { timeout: 120_000 },
    (_, statements) => {
      const [indent] = /^ *(?=SHADOWED)/m.exec(source);
      const marked = source.replace("SHADOWED", statements.trimEnd().replaceAll("\n", `\n${indent}`));
      const text = marked.replace(/[‹›]/g, "");
      const files = { ...others, [file]: text };
      const lineOf = (word) => marked.slice(0, marked.lastIndexOf(word)).split("\n").length;
      const [first, use] = [source.slice(0, source.indexOf("SHADOWED")).split("\n").length, lineOf("‹a›")];
      const parameter = `a@${first - 1}`;
      const ask = async (...argv) =>
        JSON.parse((await runProgram([...argv, "--format", "json"], repository(files))).output);
      const withoutServer = () =>
        vi.spyOn(languageOf(file), "resolver").mockRejectedValue(new MissingTool("it", "get it"));

      test("refs and flow find only the last use", async () => {
        withoutServer();
        expect((await ask("refs", file, parameter)).references.map(({ line }) => line)).toEqual([use]);
        expect((await ask("flow", file, "f", "a")).flows.map(({ line }) => line)).toEqual([use]);
      });

      test("rename changes only the marked names, as refs says with the compiler", async () => {
        expect((await ask("refs", file, parameter)).references.map(({ line }) => line)).toEqual([use]);
        const { texts } = await planned(renameSymbol, files, { file, symbol: parameter, new: "given" });
        expect(texts[file]).toBe(marked.replaceAll("‹a›", "given"));
      });

      test("extract does not pass the parameter", async () => {
        const { texts } = await planned(extractFunction, files, {
          file,
          lines: `${first}-${use - 1}`,
          name: "part",
        });
        expect(texts[file].match(/\bpart\(.*/g).join()).toMatch(/^(?!.*\ba\b).*(list|cmd|pair)/);
      });

      test("inline replaces only the last use", async () => {
        const local = text.replace(...asLocal);
        const symbol = `a@${local.slice(0, local.indexOf("= 7")).split("\n").length}`;
        const { texts } = await planned(inlineSymbol, { ...others, [file]: local }, { file, symbol });
        expect(texts[file]).toContain(marked.slice(source.indexOf("SHADOWED")).replace("‹a›", "7"));
      });
    },
  );
