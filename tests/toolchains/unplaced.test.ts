import { describe, expect, test } from "vitest";
import { edit, lacks, repository } from "../support/ops";
import { manifest } from "./rust-projects";

const go = (generated, more = {}) => ({
  "go.mod": "module example.com/m\n\ngo 1.22\n",
  "a/a.go": "package a\n\nconst Known = 1 // note\n",
  "a/y.go": `package a\n\n//line yaccpar:1\n${generated}`,
  ...more,
});
const rust = (lib, settings = "") => ({
  "Cargo.toml": manifest("shop", settings),
  "src/lib.rs": `pub const KNOWN: u8 = 1; // note\n${lib}`,
});
const macro = (body) => `macro_rules! m { () => {\n${body}\n}; }\npub fn f() { m!(); }\n`;
const template = "template <class T> struct Box { static_assert(sizeof(T) == 1); };\n";
const boxes = "#include <box.h>\nBox<int> old;\nBox<char> sound; // note\n";
const UNUSED = {
  node: "",
  go: "const U = 1",
  cargo: "pub struct U;",
  cc: "int u;",
  "c++": "int u;",
  javac: "class U {}",
};
const widened = ["Box<char>", "Box<long>"];

// Each project has an old error. The edit adds one of the same kind, which is shown at the same place.
describe.each([
  ["go", "beside the old one", go("var X = Gone\nvar Y = Known\n"), "a/a.go", ["Known", "Other"]],
  ["go", "in place of the old one", go("var X = Gone\nvar Y = Known\n"), "a/a.go", ["Known", "Gone"]],
  ["go", "with the same words", go("var X = Gone\nvar Y = 1 // note\n"), "a/y.go", ["= 1", "= Gone"]],
  [
    "go",
    "on one line of a grammar",
    go("//line p.y:1\nvar X = Gone + Known\n", { "a/p.y": "rule\n" }),
    "a/a.go",
    ["Known", "Gone"],
  ],
  [
    "go",
    "in the importer of a broken package",
    {
      ...go("var X int = true\n"),
      "b/b.go": 'package b\n\nimport "example.com/m/a"\n\n//line yaccpar:1\nvar X = Gone\nvar Y = a.Known\n',
    },
    "a/a.go",
    ["Known", "Other"],
  ],
  [
    "cargo",
    "in a macro, in place of the old one",
    rust(macro("let _ = GONE;\nlet _ = KNOWN;")),
    "src/lib.rs",
    ["const KNOWN", "const GONE"],
  ],
  [
    "cargo",
    "in a macro, with the same words",
    rust(macro("let _: bool = 1u8;\nlet _: bool = true;")),
    "src/lib.rs",
    ["true", "2u8"],
  ],
  [
    "cargo",
    "in a macro, under a feature",
    rust(macro('let _ = GONE;\n#[cfg(feature = "x")] let _ = KNOWN;'), "[features]\nx = []\n"),
    "src/lib.rs",
    ["const KNOWN", "const OTHER"],
  ],
  [
    "cc",
    "under #line",
    { "a.c": 'enum { known }; // note\n#line 1 "gone.y"\nint x = gone;\nint y = known;\n' },
    "a.c",
    ["{ known", "{ gone"],
  ],
  ["c++", "in the project's template", { "box.h": template, "a.cpp": boxes }, "a.cpp", widened],
  [
    "c++",
    "in a template that another file misuses",
    {
      "box.h": template,
      "a.cpp": boxes,
      "b.cpp": '#include "a.h"\nBox<T> b;\n',
      "a.h": "#include <box.h>\nusing T = char; // note\n",
      "c.cpp": '#include "a.h"\nBox<int> c;\n',
    },
    "a.h",
    ["char", "long"],
  ],
  [
    "c++",
    "in a library's template",
    { "a.cpp": "#include <optional>\nstd::optional<int[1]> old;\nstd::optional<char> sound; // note\n" },
    "a.cpp",
    ["<char>", "<char[2]>"],
    // The old error leaves a variable without a type, so the compiler says nothing of its uses.
    4,
  ],
  [
    "node",
    "in TypeScript's options",
    {
      "tsconfig.json": '{\n  "compilerOptions": { "types": ["gone"] } // note\n}\n',
      "a.ts": "export const a = 1;\n",
    },
    "tsconfig.json",
    ["gone", "other"],
  ],
  [
    "javac",
    "on a line without columns",
    {
      "A.java": "class A { static int known; } // note\n",
      "B.java": "class B { int b = A.gone + A.known; }\n",
    },
    "A.java",
    ["known", "gone"],
  ],
])(
  "%s: a new error without a place of its own, %s",
  (tool, _, files, path, [old, text], codeOfSafeEdit = 0) => {
    test.skipIf(lacks(tool))("is rejected, while the old one is let be", async () => {
      const dir = repository(files);
      const { verdict } = await edit(dir, path, old, text);
      expect(verdict.accepted).toBe(false);
      expect((await edit(dir, path, "// note", `\n${UNUSED[tool]}`)).code).toBe(codeOfSafeEdit);
    });
  },
);
