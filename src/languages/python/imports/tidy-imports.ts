// Removes unused imports and sorts the rest. Both builds of ruff get the same settings and nothing else.

import { posix } from "node:path";
import { stringify } from "smol-toml";
import { applyEdits, type TextEdit } from "../../../base/edits";
import { Lines } from "../../../base/lines";
import { groupBy } from "../../../base/maps";
import type { Wording } from "../../../base/message";
import { pathText, say } from "../../../base/message";
import { findTools, run } from "../../../base/processes";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { isPackageInit } from "../file-names";
import { type Item, isStar, itemsOf } from "../move/module";
import { readModule } from "../move/read-module";
import { layoutOf, standardModules, topLevelNames } from "../project/layout";
import { stringsIn, type Table, tableAt } from "../project/settings-files";
import {
  badSettings,
  layoutSettings,
  matches,
  type Ruff,
  type RuffConfig,
  ruffConfigFor,
  withRuff,
} from "../ruff";
import { loadsOf, projectOf } from "./loads";
import { isMarkedAsKept, neededAmong, unusedItems } from "./needed";
import { sortedSafely } from "./order";

const [UNUSED, UNSORTED] = ["F401", "I001"];
const MAX_PASSES = 100;

function rulesFor(config: RuffConfig, lint: Table, path: string): string[] {
  const ignored = ["per-file-ignores", "extend-per-file-ignores"]
    .flatMap((key) => Object.entries(tableAt(lint, key) ?? {}))
    .flatMap(([pattern, rules]) => (matches(config, pattern, path) ? stringsIn(rules) : []));
  // What these two import is there for others: re-exports, and fixtures.
  const rules =
    isPackageInit(path) || posix.basename(path) === "conftest.py" ? [UNSORTED] : [UNUSED, UNSORTED];
  return rules.filter((rule) => !ignored.some((prefix) => prefix === "ALL" || rule.startsWith(prefix)));
}

async function settingsFor(
  workspace: Workspace,
  path: string,
): Promise<Table & { lint: Table & { select: string[] } }> {
  const { sources, projects } = await layoutOf(workspace);
  const project = foldersAbove(path).find((folder) => projects.has(folder)) as string;
  const config = ruffConfigFor(workspace, path) ?? { folder: project, table: {} };
  const lint = { ...config.table, ...tableAt(config.table, "lint") };
  const isort = tableAt(lint, "isort") ?? {};
  const roots = stringsIn(config.table.src ?? [".", "src"]).map((root) =>
    posix.join(config.folder, root, "."),
  );
  const ownPackage = foldersAbove(path).findLast((folder) => workspace.exists(`${folder}/__init__.py`));
  const placed = [
    isort["known-third-party"],
    isort["known-local-folder"],
    Object.values(tableAt(isort, "sections") ?? {}),
  ];
  const elsewhere = new Set([...standardModules, ...stringsIn(placed.flat(2))]);
  const firstParty = [...topLevelNames(sources, roots), posix.basename(ownPackage ?? ".")].filter(
    (name) => /^\p{ID_Continue}+$/u.test(name) && !elsewhere.has(name),
  );
  return {
    ...layoutSettings(workspace, path, config.table),
    src: [],
    lint: {
      select: rulesFor(config, lint, path),
      pyflakes: tableAt(lint, "pyflakes") ?? {},
      isort: {
        ...isort,
        "detect-same-package": false,
        "known-first-party": [...new Set([...stringsIn(isort["known-first-party"]), ...firstParty])],
      },
    },
  };
}

/** Applies fixes that do not touch each other, until none is left. */
function fixInProcess(ruff: Ruff, text: string, passes: number = MAX_PASSES): string {
  const lines = new Lines(text);
  const found = ruff.check(text).filter(({ fix }) => fix);
  const unused = found.filter(({ code }) => code === UNUSED);
  const edits: TextEdit[] = [];
  for (const { fix } of unused.length ? unused : found) {
    const next = (fix?.edits ?? []).map(({ content, location, end_location }) => ({
      start: lines.offsetOf(location.row, location.column),
      end: lines.offsetOf(end_location.row, end_location.column),
      text: content ?? "",
    }));
    // Removing two statements at once could leave their block empty.
    const isNested = next.some(({ start }) => /^\s/.test(lines.slice(lines.lineAt(start))));
    if (edits.length && (isNested || next.some(({ start }) => start < (edits.at(-1) as TextEdit).end)))
      continue;
    edits.push(...next);
  }
  return edits.length && passes ? fixInProcess(ruff, applyEdits(text, edits), passes - 1) : text;
}

async function fix(workspace: Workspace, settings: Table, text: string): Promise<string> {
  const [program] = findTools("ruff");
  if (!program) return withRuff(settings, (ruff) => fixInProcess(ruff, text));
  const { code, stdout, stderr } = await run(
    program,
    ["check", "--isolated", "--no-cache", "--fix-only", "--config", stringify(settings), "-"],
    { cwd: workspace.root, input: text },
  );
  if (code !== 0) throw badSettings(stderr);
  return stdout;
}

const KEPT = /; \[__kept__, [^\]]*\]/g;

/** The text with a use after each statement, of those of its items that are to stay. */
function withUses(text: string, kept: Item[]): string {
  const edits = [...groupBy(kept, ({ statement }) => statement)].map(([{ end }, items]) => ({
    start: end,
    end,
    text: `; [__kept__, ${items.map(({ name, alias }) => alias ?? name).join()}]`,
  }));
  return applyEdits(text, edits);
}

export async function tidyImports(
  workspace: Workspace,
  path: string,
  text: string,
): Promise<{ text: string; warnings: Wording[] }> {
  const settings = await settingsFor(workspace, path);
  const { select } = settings.lint;
  const fixing = async (rule: string, given: string): Promise<string> =>
    select.includes(rule)
      ? fix(workspace, { ...settings, lint: { ...settings.lint, select: [rule] } }, given)
      : given;
  const project = await projectOf(workspace);
  const module = await readModule(path, text);
  const loadOf = await loadsOf(project, module);
  const unused = select.includes(UNUSED)
    ? unusedItems(module).filter((item) => !isMarkedAsKept(module, item))
    : [];
  const { byName, forEffect } = await neededAmong(project, module, unused, loadOf);
  // Ruff may find more to be unused, such as one of a package's submodules.
  const acting = itemsOf(module).filter(
    (item) => !isStar(item) && !unused.includes(item) && loadOf(item).acting.length,
  );
  const used = await fixing(UNUSED, withUses(text, [...byName, ...forEffect.keys(), ...acting]));
  const isModule = (item: Item): boolean => project.moduleBoundBy(path, item) !== undefined;
  const tidied = await sortedSafely(path, used.replace(KEPT, ""), loadOf, isModule, (given) =>
    fixing(UNSORTED, given),
  );
  return {
    text: /^\s/.test(text) ? tidied : tidied.trimStart(),
    warnings: [...forEffect].map(
      ([{ name }, cause]) =>
        say`${pathText(path)}: the unused import of ${name} stays, as it matters that ${cause.replaceAll("/", ".")} loads there`,
    ),
  };
}
