import { dirname, isAbsolute, relative } from "node:path";
import { append } from "../base/maps";
import { refuseIfOutside } from "../base/project";
import { settingsFor } from "../base/settings";
import { plural } from "../base/text";
import { filesAt } from "../navigate/files";
import { codeSpan, flag, inline } from "../outline/sanitise";
import { type Command, jsonResult } from "./command";
import { limitOption, locateExisting, notShown, PATH } from "./scope";

const DEFAULT_LIMIT = 100;

/** A glob that leads out of the current folder says itself where to look. */
function startOf(glob: string, cwd: string): [glob: string, path: string] {
  const fromHere = isAbsolute(glob) ? relative(cwd, glob) : glob;
  const up = /^(\.\.(\/|$))*/.exec(fromHere)?.[0] as string;
  if (!up) return [isAbsolute(glob) ? `./${fromHere}` : glob, "."];
  const folder = fromHere.slice(0, fromHere.replace(/[*?[{].*/s, "").lastIndexOf("/") + 1) || up;
  return [`./${fromHere.slice(folder.length)}`, folder];
}

function byFolder(paths: string[]): string[] {
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const name = path.slice(path.lastIndexOf("/") + 1);
    append(folders, dirname(path), name.includes(",") ? codeSpan(name) : inline(name));
  }
  return [...folders].map(([folder, names]) => `${inline(`${folder}/`)}: ${names.join(", ")}`);
}

export const files: Command<{ glob: string; path?: string; limit?: number }> = {
  name: "files",
  summary: "List the files that match a glob, by folder",
  example: "'*.test.ts'",
  parameters: [
    { name: "glob", positional: true, help: "quoted; without a slash it matches at any depth" },
    PATH,
    limitOption("files", DEFAULT_LIMIT),
  ],
  async run({ glob, path, limit = DEFAULT_LIMIT }, { cwd, format, session }) {
    const [pattern, folder] = path === undefined ? startOf(glob, cwd) : [glob, path];
    refuseIfOutside(session?.roots, folder, cwd);
    const scope = locateExisting(folder, cwd);
    const found = await filesAt(scope, [pattern]);
    const paths = found.slice(0, limit || undefined).map(scope.shown);
    const omitted = found.length - paths.length;
    if (format === "json") return jsonResult({ files: paths, total: found.length, omitted });
    if (!found.length) return { output: "No files match.\n" };
    const { sanitise } = await settingsFor(scope.root);
    const lines = byFolder(paths).map((line) => `- ${flag(line, sanitise)}\n`);
    return { output: `${lines.join("")}\n${plural(found.length, "file")}${notShown(omitted)}.\n` };
  },
};
