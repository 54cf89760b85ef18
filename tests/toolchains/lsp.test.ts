import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { LanguageServer } from "../../src/lsp/client";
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
