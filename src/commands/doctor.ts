import { accessSync, constants } from "node:fs";
import { attempt, Exit, messageOf } from "../base/errors";
import { cacheFolder, makePrivateFolder, stateFolder } from "../base/folders";
import { bullets } from "../base/markdown";
import { cityFindings } from "../install/doctor/city";
import type { Finding } from "../install/doctor/finding";
import { hookFindings } from "../install/doctor/hooks";
import { gateFindings, grammarFinding, unusedLanguages } from "../install/doctor/languages";
import { skipWasmOptimiser } from "../syntax/parser";
import { type Command, jsonResult } from "./command";

function folderFinding(name: string, path: string, variable: string): Finding {
  return attempt(() => accessSync(makePrivateFolder(path), constants.W_OK) ?? true)
    ? { name, status: "ok", detail: path }
    : {
        name,
        status: "problem",
        detail: `${path} cannot be written`,
        fix: `point ${variable} at a folder that can`,
      };
}

async function examine(cwd: string): Promise<Finding[]> {
  return [
    await grammarFinding(),
    folderFinding("cache", cacheFolder(), "AST_LENS_CACHE_DIR"),
    folderFinding("state", stateFolder(), "AST_LENS_STATE_DIR"),
    ...(await gateFindings(cwd)),
    ...(await cityFindings(cwd)),
    ...(await hookFindings(cwd)),
  ];
}

export const doctor: Command<{ fix?: boolean }> = {
  name: "doctor",
  summary: "Test the grammars, the toolchains and each installed hook, and say how to fix what is wrong",
  example: "--fix",
  parameters: [{ name: "fix", type: "flag", help: "rebuild or reinstall what is broken" }],
  async run({ fix: shouldFix }, { cwd, format }) {
    skipWasmOptimiser();
    let findings = await examine(cwd);
    const messages: string[] = [];
    const fixes = new Map(findings.flatMap(({ fix, apply }) => (shouldFix && apply ? [[fix, apply]] : [])));
    for (const [fix, apply] of fixes) messages.push(await apply().then(() => `did this: ${fix}`, messageOf));
    if (fixes.size) findings = await examine(cwd);

    const exitCode = findings.some(({ status }) => status === "problem") ? Exit.rejected : Exit.done;
    if (format === "json") return { ...jsonResult({ findings }), messages, exitCode };
    const unused = await unusedLanguages(cwd);
    const lines = findings
      .filter(({ name }) => !unused.includes(name))
      .map(({ name, status, detail, fix }) => `${status}: ${name}: ${detail}${fix ? `. Fix: ${fix}` : ""}`);
    if (unused.length)
      lines.push(`${unused.length} languages are not in this project; --format json has them too`);
    return { output: `${bullets(lines)}\n`, messages, exitCode };
  },
};
