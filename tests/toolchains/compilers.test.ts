import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { findTools } from "../../src/base/processes";
import { edit, errorLines, execute, lacks, repository, snapshot } from "../support/ops";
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

const untold = (cause) => ({ code: 4, stderr: expect.stringMatching(cause) });

test.skipIf(lacks("perl"))("a Perl module that is not installed leaves the change untold", async () => {
  const dir = repository({
    "lib/My.pm": "package My; 1;\n",
    "old.pl": "use Absent::Module;\nprint 1;\n",
    "new.pl": "use My;\nprint 1;\n",
  });
  const write = (path, from, to) => execute(dir, ["edit", path, "--old", from, "--new", to]);
  expect(await write("old.pl", "print 1", "print 2")).toMatchObject(untold(/Absent\/Module\.pm.*cpanm/));
  expect(await write("new.pl", "use My", "use Absent::Module")).toMatchObject(untold(/cpanm/));
});

describe.skipIf(lacks("ruby"))("syntax that the checker does not know", () => {
  test("a file that already fails is untold wherever the new error lies, and can be mended", async () => {
    const dir = repository({ "a.rb": "x = 1\ny = <=> 2\n" });
    expect(await edit(dir, "a.rb", "= 1", "= 3")).toMatchObject(untold(/already stops at a\.rb:2/));
    expect(await edit(dir, "a.rb", "= 1", "= <=> 1")).toMatchObject(untold(/already stops at a\.rb:2/));
    expect((await edit(dir, "a.rb", "<=> 2", "2")).code).toBe(0);
  });

  test("an error is certain only if the project asks for no later version", async () => {
    const broken = (version) =>
      edit(repository({ ".ruby-version": version, "a.rb": "x = 1\n" }), "a.rb", "1", ") 1");
    expect(await broken("99.1.0\n")).toMatchObject(untold(/install version 99\.1/));
    expect((await broken("2.0.0\n")).code).toBe(1);
  });
});

test("a checker's output that names no error is not a rejection", async () => {
  const bin = project({ ruby: '#!/bin/sh\n[ "$1" = --version ] && exit\necho out of memory >&2\nexit 1\n' });
  chmodSync(join(bin, "ruby"), 0o755);
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  expect(await edit(repository({ "a.rb": "x = 1\n" }), "a.rb", "1", "2")).toMatchObject(
    untold(/out of memory/),
  );
});

describe.skipIf(lacks("bash") || !findTools("dash").length)("a script is judged by its own shell", () => {
  const array = "names=(a b)";
  const extglob = "rm -- !(keep).txt";
  test.each([
    ["Bash takes an array", "#!/bin/bash", array, 0],
    ["Dash does not", "#!/usr/bin/env dash", array, 1],
    ["a script that its shell already refuses goes to Bash", "#!/bin/dash\nold=(a)", array, 0],
    ["which still finds its errors", "#!/bin/dash\nold=(a)", "fi", 1],
    ["an extended glob needs its option", "#!/bin/bash", extglob, 1],
    ["which the script may set", "#!/bin/bash\nshopt -s nullglob extglob", extglob, 0],
    ["or a file that it sources", "#!/bin/bash\n. ./options.sh", extglob, 0],
    ["or the script that sources it", "# A library", extglob, 0],
    ["a broken test is an error", "#!/bin/bash", "[[ a b ]]", 1],
  ])("%s", async (_, head, line, code) => {
    const dir = repository({ "a.sh": `${head}\necho here\n` });
    expect((await edit(dir, "a.sh", "echo here", line)).code).toBe(code);
  });

  test("a change of shell must suit the script", async () => {
    const dir = repository({ "a.sh": `#!/bin/bash\n${array}\n` });
    expect(errorLines(await edit(dir, "a.sh", "bash", "dash"))).toEqual(["a.sh:2"]);
  });
});
