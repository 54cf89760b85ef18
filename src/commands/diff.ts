import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure, MissingPath } from "../base/errors";
import { bareSpan } from "../base/lines";
import { groupBy } from "../base/maps";
import { isInRoots } from "../base/project";
import { settingsFor } from "../base/settings";
import { plural } from "../base/text";
import type { Entry, FileChange } from "../navigate/diff";
import type { Change } from "../navigate/diff/compare";
import { codeSpan, flag, inline, MAX_ITEM_LENGTH } from "../outline/sanitise";
import { type Command, jsonResult } from "./command";
import { limitOption, locate, notShown } from "./scope";

const DEFAULT_LIMIT = 30;
const LEAD = 40;
const FILE_WORDS: Partial<Record<FileChange["change"], string>> = {
  outside: "changed outside declarations",
  unparsed: "changed, with lines that cannot be parsed:",
  reordered: "declarations reordered",
  mode: "mode changed",
};

/** Long signatures are cut so that the difference shows. */
function beforeAndAfter(before: string, after: string): string {
  if (before === after) return "";
  let same = 0;
  while (before[same] === after[same]) same++;
  const cut = (text: string): string =>
    same > MAX_ITEM_LENGTH - LEAD ? `…${text.slice(same - LEAD)}` : text;
  return `: ${codeSpan(cut(before))} → ${codeSpan(cut(after))}`;
}

function describeRename({
  change,
  path,
  name,
  oldName,
  before,
  after,
  edited,
  nowPublic,
  ...span
}: Change): string {
  const visibility = nowPublic === undefined ? "" : nowPublic ? ", now public" : ", now private";
  const names = `${inline(oldName as string)} → ${inline(name)}${visibility}`;
  const edit = before && after ? beforeAndAfter(before, after) : edited ? ", and edited" : "";
  return `${change} ${inline(path)}:${bareSpan(span)} ${names}${edit}`;
}

function describeDeclaration({ change, path, name, before, after, nowPublic, ...span }: Change): string {
  const word = change === "visibility" ? (nowPublic ? "now public" : "now private") : change;
  const place = `${word} ${inline(path)}:${bareSpan(span)}`;
  if (before !== undefined && after !== undefined)
    return `${place} ${inline(name)}${beforeAndAfter(before, after)}`;
  const signature = before ?? after;
  if (!signature) return `${place} ${inline(name)}`;
  return signature.includes(name)
    ? `${place} ${codeSpan(signature)}`
    : `${place} ${inline(name)}: ${codeSpan(signature)}`;
}

function describe(entry: Entry): string {
  const from = entry.from === undefined ? "" : ` (from ${inline(entry.from)})`;
  if ("name" in entry) return (entry.oldName ? describeRename(entry) : describeDeclaration(entry)) + from;
  return `${FILE_WORDS[entry.change] ?? entry.change} ${inline(entry.path)}${entry.line ? `:${entry.line}` : ""}${from}`;
}

export const diff: Command<{ rev?: string; path?: string; limit?: number }> = {
  name: "diff",
  summary: "List the declarations added, removed or changed since a git revision, the public API first",
  example: "main...HEAD --path src",
  parameters: [
    {
      name: "rev",
      positional: true,
      optional: true,
      help: "compared with the working tree; or A..B, or A...B (default: HEAD)",
    },
    { name: "path", isPath: true, help: "only this file or folder (default: the whole repository)" },
    limitOption("changes", DEFAULT_LIMIT),
  ],
  async run({ rev = "HEAD", path, limit = DEFAULT_LIMIT }, { cwd, format, session }) {
    const { openRepository } = await import("../base/revisions");
    const { changesApi, diffOf } = await import("../navigate/diff");
    const { root, inside, shown } = locate(path ?? ".", cwd);
    const git = await openRepository(root);
    const isAllowed = (file: string): boolean => isInRoots(session?.roots, file, git.root);
    // `REV:FOLDER` would show another folder's files under this one's names.
    if (rev.includes(":") && !isAllowed("."))
      throw new Failure(`${rev} may lie outside the folders that the client allows; name a commit`);
    const found = await diffOf(git, rev, path === undefined && isAllowed(".") ? "." : inside);
    const allowed = found.filter((entry) => isAllowed(entry.path) && isAllowed(entry.from ?? entry.path));
    // In text, what only follows a rename is counted in the rename's row.
    const renamed = new Set(allowed.flatMap((entry) => ("oldName" in entry ? entry.name : [])));
    const all = allowed.filter(({ follows }) => format === "json" || !follows || !renamed.has(follows));
    const followers = groupBy(allowed, ({ follows }) => follows);
    const row = (entry: Entry): string => {
      const count = "oldName" in entry && followers.get(entry.name)?.length;
      return describe(entry) + (count ? ` (updated in ${plural(count, "place")})` : "");
    };
    if (!all.length && !existsSync(join(root, inside))) throw new MissingPath(path ?? ".", "file or folder");
    const sections = { api: [] as Entry[], declarations: [] as Entry[], files: [] as Entry[] };
    for (const entry of all.slice(0, limit || undefined))
      sections[changesApi(entry) ? "api" : "name" in entry ? "declarations" : "files"].push({
        ...entry,
        path: shown(entry.path),
        from: entry.from && shown(entry.from),
      });
    const omitted = limit && Math.max(0, all.length - limit);
    if (format === "json") return jsonResult({ ...sections, total: all.length, omitted });
    if (!all.length) return { output: "No changes.\n" };
    const { sanitise } = await settingsFor(root);
    const section = (title: string, entries: Entry[]): string =>
      entries.length
        ? `${title}:\n${entries.map((entry) => `- ${flag(row(entry), sanitise)}\n`).join("")}\n`
        : "";
    const lists =
      section("Public API", sections.api) +
      section("Other declarations", sections.declarations) +
      section("Files", sections.files);
    const count = `${plural(all.length, "change")}, ${all.filter(changesApi).length} to the public API`;
    return { output: `${lists}${count}${notShown(omitted)}.\n` };
  },
};
