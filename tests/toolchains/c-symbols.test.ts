import { afterAll, describe, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { runProgram } from "../../src/cli/program";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { workspaceOf } from "../ops/planning";
import { lacks, repository } from "../support/ops";
import { program } from "../support/program";
import { writeFiles } from "../support/project";
import { expectRename, unmarked } from "../support/renames";

const files = {
  "store.h": program`
    #ifndef STORE_H
    #define STORE_H
    struct Store {
      virtual int §Get(int key) = 0;
    };
    struct §Table : Store {
      §Table();
      ~§Table();
      int §Get(int key) override;
      int Get(const char* name) { return §size; }
      int §size = 0;
    };
    struct Cached : §Table {
      int §Get(int key) override { return §Table::§Get(key); }
    };
    #define SIZE_OF(table) (table).¿size
    #endif
  `,
  "store.cc": program`
    #include "store.h"
    §Table::§Table() : §size(1) {}
    §Table::~§Table() {}
    /* Größe 📦 */ int §Table::§Get(int key) { int §spare = key; return §spare + §size; }
  `,
  "win32.cc": program`
    #include "store.h"
    struct Registry { int Get(int key); };
    int read(Store& store, Registry registry) { return store.§Get(1) + registry.Get(2); }
  `,
  "main.cc": program`
    #include "store.h"
    struct Other { int Get(int key) { return key; } };
    int main() {
      §Table table;
      Store* store = &table;
    #ifdef _WIN32
      store->¿Get(0);
    #endif
      return store->§Get(1) + table.Get("a") + Other().Get(2) + SIZE_OF(table);
    }
  `,
};

describe.skipIf(lacks("c++", "clangd"))("C++ with clangd", () => {
  const context = { workspace: workspaceOf(unmarked(files)), session: new Session() };
  afterAll(() => context.session.close());

  test.each([
    ["a virtual method with all that it overrides and that overrides it", "store.cc", "Get"],
    ["a class with its constructor and destructor", "store.h", "Table@6"],
    ["a field, and asks about a macro's body", "store.h", "size"],
    ["a local variable", "store.cc", "spare"],
  ])("renames %s", (_, file, symbol) => expectRename(context, files, { file, symbol }));

  test("renames a template with its explicit specialisations", () => {
    const own = {
      "main.cc": program`
        struct Value {
          template <typename T> T §as() const = delete;
        };
        template <> inline int Value::§as<int>() const { return 1; }
        template <> inline bool Value::§as<bool>() const { return true; }
        struct Other { template <typename T> T as() const { return T(); } };
        int main() { return Value().§as<int>() + Value().§as<bool>() + Other().as<int>(); }
      `,
    };
    return expectRename({ ...context, workspace: workspaceOf(unmarked(own)) }, own, {
      file: "main.cc",
      symbol: "as@4",
    });
  });

  test.each([
    ["spare", "size", "would capture"],
    ["spare", "class", "cannot be a name"],
  ])("refuses %s as %s", async (symbol, name, reason) => {
    await expect(renameSymbol.plan({ file: "store.cc", symbol, new: name }, context)).rejects.toThrow(reason);
  });

  const refs = async (dir, ...argv) =>
    JSON.parse((await runProgram(["refs", ...argv, "--format", "json"], dir)).output);

  test("refs leaves out overloads and namesakes, and lists overrides at any depth", async () => {
    const found = await refs(repository(unmarked(files)), "store.h", "Store.Get");
    expect(found.exact).toBe(true);
    expect(found.references.map(({ path, line }) => `${path}:${line}`)).toEqual(["main.cc:9"]);
    expect(found.implementations).toHaveLength(2);
  });

  test("refs follows a symbol in a file that only compiles where it is included", async () => {
    const dir = repository({
      "till.h": "struct Till { int total(); };\n",
      "till.inl": "int Till::total() { return 1; }\nint twice(Till till) { return 2 * till.total(); }\n",
      "till.cc": '#include "till.h"\n#include "till.inl"\nint main() { return Till().total(); }\n',
    });
    const { references } = await refs(dir, "till.inl", "total@1");
    expect(references.map(({ path, line }) => `${path}:${line}`)).toEqual(["till.cc:3", "till.inl:2"]);
  });

  test.each(["-std=c++17", ""])(
    "refs reads a header in the newest standard that the build uses: %j",
    async (flag) => {
      const dir = repository({
        "a.h":
          "int total();\n#if __cplusplus >= 201703L\ninline int twice() { return 2 * total(); }\n#endif\n",
        "old.cc": '#include "a.h"\nint total() { return 1; }\n',
        "new.cc": '#include "a.h"\n',
      });
      const commands = Object.entries({ "old.cc": "-std=c++11", "new.cc": flag }).map(([file, standard]) => ({
        directory: dir,
        file,
        command: `c++ ${standard} -c ${file}`,
      }));
      writeFiles(dir, { "compile_commands.json": JSON.stringify(commands) });
      const { references } = await refs(dir, "old.cc", "total");
      expect(references.map(({ path, line }) => `${path}:${line}`)).toEqual(["a.h:3"]);
    },
  );

  test("refs names a spelling under an #if that is off", async () => {
    const { output, messages } = await runProgram(
      ["refs", "store.h", "Store.Get"],
      repository(unmarked(files)),
    );
    expect([output, ...(messages ?? [])].join()).toContain("main.cc:7");
  });

  test("refs does not run a build for its flags, and says how to record them", async () => {
    const { output } = await runProgram(
      ["refs", "store.h", "Store.Get"],
      repository({ ...unmarked(files), "CMakeLists.txt": "" }),
    );
    expect(output).toMatch(/By name, not exact: .*CMAKE_EXPORT_COMPILE_COMMANDS/);
  });
});
