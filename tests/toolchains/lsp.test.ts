import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Session } from "../../src/base/session";
import { Workspace } from "../../src/base/workspace";
import { LanguageServer } from "../../src/lsp/client";
import { defaultRenamer, defaultResolver, serverOnPath } from "../../src/lsp/defaults";
import { checkout, project } from "../support/project";

test("a server that lives on holds no answer, and one that has stopped fails every wait", async () => {
  const root = project();
  const server = await LanguageServer.start({
    name: "TypeScript",
    command: process.execPath,
    args: [`${checkout}/node_modules/typescript/bin/tsc`, "--lsp", "--stdio"],
    cwd: root,
    root,
    languageId: () => "typescript",
  });
  const answer = await server.wait(Promise.resolve({})).then((value) => new WeakRef(value));
  await setImmediate();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  expect(answer.deref()).toBeUndefined();

  const waiting = expect(server.wait(new Promise(() => {}))).rejects.toThrow("TypeScript stopped");
  await server.close();
  await waiting;
  await expect(server.wait(new Promise(() => {}))).rejects.toThrow("TypeScript stopped");
});

describe("a language that has only a server", () => {
  const serverFor = serverOnPath({
    name: "tsc",
    args: ["--lsp", "--stdio"],
    howToInstall: "install TypeScript",
    languageId: "typescript",
    sources: /\.ts$/,
  });
  const files = {
    "tsconfig.json": "{}",
    "a.ts": "export class Box {\n  size = 1;\n}\n",
    "b.ts":
      'import { Box } from "./a";\nconst limit = 2;\nexport const f = (n: number) => new Box().size + n + limit;\n',
  };
  const place = (path, word) => ({ path, offset: files[path].indexOf(word) });

  function open() {
    vi.stubEnv("PATH", `${checkout}/node_modules/typescript/bin:${process.env.PATH}`);
    const context = { workspace: Workspace.open(project(files)), session: new Session() };
    onTestFinished(() => context.session.close());
    return context;
  }

  test("gets uses and declarations", async () => {
    const [context, resolver] = [open(), defaultResolver(serverFor)];
    expect(await resolver.usesOf(context, place("a.ts", "size"), "size")).toMatchObject([
      { ...place("a.ts", "size"), role: "declaration" },
      { ...place("b.ts", "size"), role: "use" },
    ]);
    const { offset } = place("b.ts", "size");
    expect(await resolver.declarationsOf(context, "b.ts", [offset])).toEqual([place("a.ts", "size")]);
  });

  test("gets a rename, which refuses a name that would capture another", async () => {
    const [context, { rename }] = [open(), defaultRenamer(serverFor)];
    const { edits } = await rename(context, place("a.ts", "size"), "size", "count");
    expect([...edits.keys()].sort()).toEqual(["a.ts", "b.ts"]);
    await expect(rename(context, place("b.ts", "n: number"), "n", "limit")).rejects.toThrow("would capture");
  });
});
