import { describe, expect, test } from "vitest";
import { edit, errorLines, lacks, op, repository, snapshot } from "../support/ops";

const proved = { code: 0, verdict: { level: "types" } };
const messages = ({ verdict }) =>
  verdict.errors.map(({ path, line, code, message }) => `${path}:${line} ${code}${message}`);

describe.skipIf(lacks("cc", "c++", "nm"))("what only the linker would see", () => {
  const files = {
    "a.h": "int f(void);\nint spare(void);\n",
    "a.c": '#include "a.h"\nint f(void) { return 1; }\nint spare(void) { return 2; }\n',
    "main.c": '#include "a.h"\nint main(void) { return f(); }\n',
  };

  test("a definition cannot go while it is used, but an unused one can", async () => {
    const dir = repository(files);
    expect(messages(await op(dir, ["delete-symbol", "a.c", "f"]))).toEqual([
      "main.c:2 undefined reference to 'f'",
    ]);
    expect(await op(dir, ["delete-symbol", "a.c", "spare"])).toMatchObject(proved);
  });

  test("a definition may move to another file", async () => {
    const patch =
      "*** Begin Patch\n*** Update File: a.c\n@@\n-int f(void) { return 1; }\n*** Add File: b.c\n+int f(void) { return 1; }\n*** End Patch\n";
    expect(await op(repository(files), ["apply-patch"], patch)).toMatchObject(proved);
  });

  test("a C++ definition whose parameters no longer fit its declaration is gone", async () => {
    const dir = repository({
      "a.h": "namespace shop { int f(int n); }\n",
      "a.cc": '#include "a.h"\nnamespace shop {\nint f(int n) { return n; }\n}\n',
      "main.cc": '#include "a.h"\nint main() { return shop::f(1); }\n',
    });
    expect(messages(await edit(dir, "a.cc", "int n", "long n"))).toEqual([
      "main.cc:2 undefined reference to 'shop::f(int)'",
    ]);
  });

  test("a call of what a header newly declares, and nothing defines, is not accepted", async () => {
    const patch =
      "*** Begin Patch\n*** Update File: a.h\n@@\n int f(void);\n+int g(void);\n*** Update File: main.c\n@@\n-int main(void) { return f(); }\n+int main(void) { return g(); }\n*** End Patch\n";
    expect(await op(repository(files), ["apply-patch"], patch)).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("main.c uses g"),
    });
  });
});

describe.each([
  [
    "cmake",
    "CMakeLists.txt",
    "cmake_minimum_required(VERSION 3.10)\nproject(shop C)\nconfigure_file(size.h.in size.h)\nadd_executable(shop a.c)\ntarget_compile_definitions(shop PRIVATE UNIT=2)\ntarget_include_directories(shop PRIVATE ${CMAKE_BINARY_DIR})\n",
  ],
  [
    "meson",
    "meson.build",
    "project('shop', 'c')\n\nconfigure_file(input: 'size.h.in', output: 'size.h', copy: true)\nexecutable('shop', 'a.c', c_args: '-DUNIT=2')\n",
  ],
])("without a compile database, %s", (program, manifest, script) => {
  test.skipIf(lacks("cc", program))("is configured on a copy, and its script is gated", async () => {
    const dir = repository({
      [manifest]: script,
      "size.h.in": "#define SIZE 3\n",
      "a.c": '#include "size.h"\nint main(void) { return SIZE * UNIT; }\n',
    });
    const before = snapshot(dir);
    expect(await edit(dir, "a.c", "SIZE *", "SIZE +")).toMatchObject(proved);
    expect(errorLines(await edit(dir, "a.c", "UNIT", "UNITS"))).toEqual(["a.c:2"]);
    expect(errorLines(await edit(dir, manifest, "UNIT=2", "OTHER=2"))).toEqual(["a.c:2"]);
    expect(errorLines(await edit(dir, manifest, "a.c", "absent.c"))).toContain(`${manifest}:4`);
    expect(snapshot(dir)).toEqual(before);
  });
});
