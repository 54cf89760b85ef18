import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { edit, errorLines, execute, lacks, op, repository, snapshot } from "../support/ops";
import { astLens, project } from "../support/project";

describe.each([
  ["ruby", "a.rb", "x = 1\ny = 2\n", "syntax"],
  ["php", "a.php", "<?php\n$y = 2;\n", "syntax"],
  ["luac", "a.lua", "x = 1\ny = 2\n", "syntax"],
  ["perl", "-a.pl", "my $x = 1;\nmy $y = 2;\n", "syntax"],
  ["bash", "bin/run", "#!/usr/bin/env bash\necho 2\n", "syntax"],
  ["python3", "tool", "#!/usr/bin/python3\ny = 2\n", "syntax"],
  ["node", "cli", "#!/usr/bin/env node\nlet y = 2;\n", "syntax"],
  ["cc", "a.c", "\ufeffint x = 1;\r\nint y = 2;\r\n", "types"],
  ["c++", "a.h", "#include <vector>\nnamespace n { int y = 2; }\n", "types"],
  ["javac", "A.java", "\ufeffclass A {\n  int y = 2;\n}\n", "types"],
])("%s", (tool, path, text, level) => {
  test.skipIf(lacks(tool))("rejects a broken edit at its line, and writes a sound one", async () => {
    const dir = repository({ [path]: text });
    const broken = await execute(dir, ["edit", `./${path}`, "--old", "2", "--new", ") 2"]);
    expect([broken.code, errorLines(broken)[0]]).toEqual([1, `${path}:2`]);
    expect(await execute(dir, ["edit", `./${path}`, "--old", "2", "--new", "3"])).toMatchObject({
      code: 0,
      verdict: { level },
    });
    expect(snapshot(dir)).toEqual({ [path]: text.replace("2", "3") });
  });
});

test("without the program the gate says how to pass --check", async () => {
  const dir = repository({ "a.rb": "x = 1\n", "a.pl": "1;\n" });
  vi.stubEnv("PATH", project());
  for (const path of ["a.rb", "a.pl"])
    expect(await edit(dir, path, "1", "2")).toEqual({
      code: 4,
      stderr: expect.stringMatching(/is not installed.*--check/),
    });
  expect((await edit(dir, "a.rb", "1", "2", "--check", "true")).verdict.level).toBe("command");
});

test.skipIf(lacks("perl"))("perl -c, which runs BEGIN blocks, runs only for a write", async () => {
  vi.stubEnv("RAN", join(project(), "ran"));
  const dir = repository({
    "lib/My.pm": "package My; 1;\n",
    "a.pl": 'use My;\nBEGIN { open my $f, ">", $ENV{RAN} }\nprint 1;\n',
  });
  expect(await edit(dir, "a.pl", "print 1", "print 2")).toMatchObject({
    code: 0,
    warnings: [expect.stringContaining("not checked yet")],
  });
  expect((await astLens(dir, "check", "a.pl")).code).toBe(4);
  expect(existsSync(process.env.RAN)).toBe(false);
  expect((await execute(dir, ["edit", "a.pl", "--old", "print 1", "--new", "print 2"])).written).toBe(true);
  expect(existsSync(process.env.RAN)).toBe(true);
});

describe.skipIf(lacks("cc", "c++"))("C", () => {
  const files = {
    ".gitignore": "config.h\n",
    "config.h": "#define N 1\n",
    "include/lib/api.h": "int f(int a);\n",
    "src/all.h": "#include <lib/api.h>\n",
    "src/a.c": '#include "all.h"\n#include "config.h"\nint old = missing;\nint g(void) { return f(N); }\n',
    "test/t.cpp": '#include "all.h"\nint h() { return f(1); }\n',
  };

  test("a header is checked through all that include it, past their old errors", async () => {
    const dir = repository(files);
    expect(errorLines(await edit(dir, "include/lib/api.h", "int a", "void"))).toEqual([
      "src/a.c:4",
      "test/t.cpp:2",
    ]);
    expect((await edit(dir, "include/lib/api.h", "int a", "long a")).code).toBe(0);
    expect(
      (await op(dir, ["apply-patch"], "*** Begin Patch\n*** Delete File: src/all.h\n*** End Patch\n")).code,
    ).toBe(1);
  });

  test("a source file is checked through those that include it too", async () => {
    const dir = repository({
      "a.c": "static void f(int a) {}\n",
      "t.c": '#include "a.c"\nvoid g(void) { f(1); }\n',
    });
    expect(errorLines(await edit(dir, "a.c", "int a", "void"))).toEqual(["t.c:2"]);
  });

  test("a header that is not installed stops the compiler, so only --check can accept", async () => {
    const dir = repository({ "a.c": "#include <absent.h>\nint a = 1;\n" });
    expect((await edit(dir, "a.c", "1", "2")).verdict.errors[0].message).toContain("stops the checker early");
    expect((await edit(dir, "a.c", "1", "2", "--check", "true")).verdict).toMatchObject({
      accepted: true,
      level: "command",
    });
  });

  test("compile_commands.json gives the defines and the include folders, and nothing else", async () => {
    const library = project({ "lib.h": "int f(void);\n" });
    const directory = repository({ "a.c": "#include <lib.h>\n#ifdef FAST\nint a = 1;\n#endif\n" });
    const command = `cc -D FAST -I"${library}" -I. -fplugin=x.so -o a.o -c a.c`;
    await execute(
      directory,
      ["write", "compile_commands.json"],
      JSON.stringify([{ directory, file: "a.c", command }]),
    );
    expect(errorLines(await edit(directory, "a.c", "= 1", "= nothing"))).toEqual(["a.c:3"]);
  });

  test("an error inside a library's template belongs to the file that caused it", async () => {
    const dir = repository({
      "a.cpp":
        "#include <utility>\nbool b = std::pair<int, int>() < std::pair<int, int>();\nstruct S {};\nstd::pair<int, int> p;\n",
    });
    expect(errorLines(await edit(dir, "a.cpp", "int> p", "void> p"))).toContain("a.cpp:1");
  });
});

describe.skipIf(lacks("javac"))("Java", () => {
  const files = {
    "p/A.java": "package p;\nclass A { static int f(int a) { return a; } }\n",
    "p/B.java": "package p;\nimport lib.X;\nclass B { int b = A.f(1); }\n",
  };

  test("other files are checked, past a library that is missing", async () => {
    expect(errorLines(await edit(repository(files), "p/A.java", "int a", "int a, int b"))).toEqual([
      "p/B.java:3",
    ]);
  });

  test("in a Maven project, new code may use a library that javac is not told of", async () => {
    expect(
      await edit(repository({ ...files, "pom.xml": "" }), "p/B.java", "int b", "X x; int b"),
    ).toMatchObject({ code: 0, verdict: { level: "syntax" } });
  });
});
