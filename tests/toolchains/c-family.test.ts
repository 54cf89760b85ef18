import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git } from "../support/git";
import { edit, errorLines, execute, lacks, op, repository } from "../support/ops";
import { project } from "../support/project";

const untold = (cause) => ({ code: 4, stderr: expect.stringMatching(cause) });
const proved = { code: 0, verdict: { level: "types" } };
const MAKEFILE = { Makefile: "all:\n\tcc $(CFLAGS) *.c\n" };

/** A project with an ignored compile database, which has one entry for each command. */
function recorded(files, ...commands) {
  const directory = repository({ ...MAKEFILE, ".gitignore": "build\n", "build/.keep": "", ...files });
  const entries = commands.map((command) => ({ directory, command, file: command.split(" ").at(-1) }));
  writeFileSync(join(directory, "build/compile_commands.json"), JSON.stringify(entries));
  return directory;
}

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
    expect(await edit(dir, "a.c", "1", "2")).toMatchObject(
      untold(/a header is missing at a\.c:1.*absent\.h/),
    );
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

describe.skipIf(lacks("cc", "c++"))("lines under a condition", () => {
  const source = `int f(int x) {
#if defined(USE_LOG) && !defined(QUIET)
  x += 1;
#elif LEVEL == 2
  x += 2;
#else
  x += 3;
#endif
#ifdef _WIN32
  x += 4; // Windows
  x *= 4;
#endif
#if 0
  x += 5;
#endif
  return x;
}
`;

  test.each([1, 2, 3])("branch %i is checked under defines that take it in", async (n) => {
    const dir = recorded({ "a.c": source }, "cc -DQUIET -c a.c");
    expect(errorLines(await edit(dir, "a.c", `x += ${n}`, "x += "))).toEqual([`a.c:${2 * n + 1}`]);
    expect(await edit(dir, "a.c", `x += ${n}`, "x -= 9")).toMatchObject(proved);
  });

  test("code for another platform is untold, whether it is changed or removed", async () => {
    const dir = repository({ "a.c": source });
    expect(await edit(dir, "a.c", "+= 4", "+= 9")).toMatchObject(untold(/a\.c:10 was not compiled.*line 9/));
    expect(await edit(dir, "a.c", "  x *= 4;\n", "")).toMatchObject(untold(/a\.c:11 was not compiled/));
  });

  test("a comment there, or code under #if 0, needs no compiler", async () => {
    const dir = repository({ "a.c": source });
    expect(await edit(dir, "a.c", "// Windows", "/* Win32 */")).toMatchObject(proved);
    expect(await edit(dir, "a.c", "+= 5", "+= 6")).toMatchObject(proved);
  });

  test("a C header's lines for C++ are checked as C++", async () => {
    const dir = repository({ "a.h": "#ifdef __cplusplus\nint &f();\n#endif\n", "a.c": '#include "a.h"\n' });
    expect(await edit(dir, "a.h", "&f", "&&f")).toMatchObject(proved);
    expect(errorLines(await edit(dir, "a.h", "&f", "&*f"))).toEqual(["a.h:2"]);
  });

  test("an unchanged caller is checked under a macro that the build names", async () => {
    const dir = repository({
      Makefile: "all:\n\tcc -DUSE_LOG a.c\n",
      "a.h": "void note(int a);\n",
      "a.c": '#include "a.h"\n#ifdef USE_LOG\nvoid f(void) { note(1); }\n#endif\n',
    });
    expect(errorLines(await edit(dir, "a.h", "int a", "void"))).toEqual(["a.c:3"]);
  });
});

describe.skipIf(lacks("cc", "c++"))("a build whose flags are not known", () => {
  test("an old error that a define explains hides new ones", async () => {
    const files = {
      "CMakeLists.txt": "add_compile_definitions(POSIX)\n",
      "port.h": "#ifdef POSIX\nnamespace port { struct Mutex { void Lock(); }; }\n#endif\n",
      "a.cc": '#include "port.h"\nstruct DB { port::Mutex mu; };\nvoid f(DB db) {\n  db.mu.Lock();\n}\n',
    };
    expect(await edit(repository(files), "a.cc", "Lock()", "Lokc()")).toMatchObject(
      untold(/run cmake -B build/),
    );
    const dir = recorded(files, "c++ -DPOSIX -c a.cc");
    expect(errorLines(await edit(dir, "a.cc", "Lock()", "Lokc()"))).toEqual(["a.cc:4"]);
  });

  test("a name that a define could supply is untold, and one that the change removed is an error", async () => {
    const dir = repository({
      ...MAKEFILE,
      "a.h": "int f(int a);\n",
      "a.c": '#include "a.h"\nint g(void) { return f(1); }\n',
    });
    expect(await edit(dir, "a.c", "f(1)", "f(VERSION)")).toMatchObject(untold(/VERSION.*compile_commands/));
    expect(errorLines(await edit(dir, "a.h", "f(", "renamed("))).toEqual(["a.c:2"]);
    expect(errorLines(await edit(dir, "a.c", "f(1)", "f(1, 2)"))).toEqual(["a.c:2"]);
  });

  test("code that needs a later standard than the build names is neither accepted nor rejected", async () => {
    const dir = repository({ "CMakeLists.txt": "set(CMAKE_CXX_STANDARD 11)\n", "a.cc": "int a = 1;\n" });
    expect(await edit(dir, "a.cc", "int a = 1", "constexpr int f() { int a = 1; return a; }")).toMatchObject(
      untold(/language standard/),
    );
  });

  test("an includer that lacks a header matters only to a change of code", async () => {
    const dir = repository({
      ...MAKEFILE,
      "a.h": "int f(int a); // one\n",
      "a.c": '#include "a.h"\n',
      "test.c": '#include <absent.h>\n#include "a.h"\n',
    });
    expect(await edit(dir, "a.h", "one", "two")).toMatchObject(proved);
    expect(await edit(dir, "a.h", "int a", "void")).toMatchObject(untold(/test\.c:1/));
  });
});

describe.skipIf(lacks("cc"))("which files are compiled", () => {
  const files = {
    "a.h": "int f(int a);\n",
    "a.c": '#include "a.h"\n',
    "aix.c": '#include "a.h"\n#include <sys/absent.h>\nint n = 1;\n',
  };

  test.each([
    ["that the database lacks", () => recorded(files, "cc -c a.c")],
    ["that is named for another platform", () => repository({ ...MAKEFILE, ...files })],
  ])("a file %s is skipped and counted, unless it is the changed one", async (_, make) => {
    const dir = make();
    expect(await edit(dir, "a.h", "int a", "long a")).toMatchObject({
      ...proved,
      warnings: ["skipped 1 unchanged file that no build here compiles: aix.c"],
    });
    expect(await edit(dir, "aix.c", "n = 1", "n = 2")).toMatchObject(untold(/sys\/absent\.h/));
  });

  test("the build's own warnings are errors where it says so", async () => {
    const dir = recorded({ "a.c": "void f(void) {}\n" }, "cc -Wall -Werror -c a.c");
    expect(errorLines(await edit(dir, "a.c", "{}", "{ int unused; }"))).toEqual(["a.c:1"]);
  });

  test("headers in a submodule and behind a link are read where they lie", async () => {
    const library = repository({ "include/lib.h": "int lib(int a);\n" });
    git(library, "add", ".");
    git(library, "commit", "-m", "Add a header");
    const dir = repository({
      ...MAKEFILE,
      "a.c": '#include "lib.h"\n#include "shared/far.h"\nint f(void) { return lib(far); }\n',
    });
    git(dir, "-c", "protocol.file.allow=always", "submodule", "add", library, "third/lib");
    symlinkSync(project({ "far.h": "extern int far;\n" }), join(dir, "shared"));
    expect(await edit(dir, "a.c", "(far)", "(far + 1)")).toMatchObject(proved);
    expect(errorLines(await edit(dir, "a.c", "(far)", "()"))).toEqual(["a.c:3"]);
  });

  test("a link within the project leads to the changed header", async () => {
    const dir = repository({
      "lib/a.h": "int f(int a);\n",
      "app/a.c": '#include "alias/a.h"\nint g(void) { return f(1); }\n',
    });
    symlinkSync("../lib", join(dir, "app/alias"));
    expect(errorLines(await edit(dir, "lib/a.h", "int a", "void"))).toEqual(["app/a.c:2"]);
  });

  test("a fresh worktree uses the main one's database and generated headers, with its own sources", async () => {
    const main = recorded(
      {
        "build/config.h": "#define N 1\n",
        "inc/a.h": "int f(int a);\n",
        "a.c": "#include <config.h>\n#include <a.h>\nint g(void) { return f(N + M); }\n",
      },
      "cc -Ibuild -Iinc -DM=2 -c a.c",
    );
    git(main, "add", ".");
    git(main, "commit", "-m", "Add the sources");
    const linked = join(project(), "linked");
    git(main, "worktree", "add", linked);
    expect(await edit(linked, "a.c", "N + M", "N - M")).toMatchObject(proved);
    expect(errorLines(await edit(linked, "inc/a.h", "int a", "void"))).toEqual(["a.c:3"]);
  });
});
