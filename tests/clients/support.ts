// What the client tests share: a sandbox with this checkout as its plugin, and checks on a Read's result.

import { expect } from "vitest";
import { checkout } from "../support/project";
import { type ClientVersion, claudeVariables, findBinary } from "./driver/claude-code";
import { shownText } from "./driver/claude-tools";
import { serveMessagesApi } from "./driver/messages-api";
import { openSandbox, type Sandbox } from "./driver/sandbox";
import type { Received } from "./driver/scripted-model";
import { BODY_WORD, type Source } from "./sources";

interface Options {
  hasPlugin?: boolean;
  version?: ClientVersion;
  env?: Record<string, string>;
  permissions?: { allow?: string[]; ask?: string[]; deny?: string[] };
  /** Hooks in the client's settings, which run as well as the plugin's. */
  hooks?: object;
}

export async function withClient<T>(options: Options, use: (box: Sandbox) => Promise<T>): Promise<T> {
  const { hasPlugin = true, version = "current", env, permissions, hooks } = options;
  const settings = JSON.stringify({ permissions: { allow: ["Edit", "Write"], ...permissions }, hooks });
  const always = ["--permission-mode", "default", "--settings", settings];
  if (hasPlugin) always.push("--plugin-dir", checkout);
  const box = await openSandbox({
    name: "claude",
    command: [findBinary(version)],
    configure: ({ home, apiUrl }) => ({ ...claudeVariables(home, apiUrl), ...env }),
    headless: (prompt, flags) => ["-p", prompt, ...always, ...flags],
    serve: serveMessagesApi,
  });
  try {
    return await use(box);
  } finally {
    box.close();
  }
}

export function spanIn(outline: string, name: string) {
  const match = new RegExp(`\\b${name}\\b.*?L(\\d+)–(\\d+)`).exec(outline);
  if (!match) throw new Error(`no span for ${name} in:\n${outline.slice(0, 500)}`);
  return { startLine: Number(match[1]), endLine: Number(match[2]) };
}

export function expectSpans(outline: string, source: Source) {
  expect(source.functions.map(({ name }) => ({ name, ...spanIn(outline, name) }))).toEqual(source.functions);
  expect(outline).not.toContain(BODY_WORD);
}

export function expectOutline(received: Received, source: Source) {
  expect(received.isError, received.text).toBe(false);
  expect(received.text.split("\n")[0]).toMatch(/\boutline\b/);
  expectSpans(received.text, source);
  // Text beside a result has the system's authority, so none of the file belongs there.
  expect(received.notices).not.toContain(source.functions[0].name);
}

export function expectWholeText(received: Received, source: Source) {
  expect(received.isError, received.text).toBe(false);
  expect(shownText(received).trimEnd()).toBe(source.text.trimEnd());
}
