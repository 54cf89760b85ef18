// A report as text.

import { someOf } from "../../base/message";
import { plural } from "../../base/text";
import { codeSpan, flag, inline } from "../../outline/sanitise";
import type { Items, Place, Report, Section } from "./sections";

const MAX_COPIES = 4;

function at({ path, line, symbol, endLine }: Place & { endLine?: number }): string {
  return `${inline(path)}:${line}${endLine ? `–${endLine}` : ""}${symbol ? ` ${inline(symbol)}` : ""}`;
}

const FORMS: { [S in Section]: [title: string, describe: (item: Items[S]) => string] } = {
  sizes: [
    "Sizes",
    ({ language, files, lines }) => `${language}: ${plural(files, "file")}, ${plural(lines, "line")}`,
  ],
  files: ["Largest files (lines)", ({ path, lines }) => `${inline(path)} ${lines}`],
  largest: ["Largest functions (lines)", (item) => `${at(item)} ${item.lines}`],
  complex: [
    "Most complex (1 + branches, loops, cases, catches, and/or)",
    (item) => `${at(item)} ${item.complexity}`,
  ],
  todos: ["TODOs", (item) => `${at(item)} ${codeSpan(item.text)}`],
  dead: [
    "Never used (by name; check before deleting)",
    (item) => `${at(item)} (${item.exported ? "exported " : ""}${item.kind}, ${plural(item.lines, "line")})`,
  ],
  exports: ["Exported, but used only in its own file (by name)", at],
  cycles: [
    "Import cycles",
    ({ modules, steps }) =>
      [...steps.map(at), inline((steps[0] as Place).path)].join(" → ") +
      (modules > steps.length ? ` (the shortest among ${modules} modules)` : ""),
  ],
  duplicates: [
    "Duplicates",
    ({ lines, copies }) => `${lines} lines: ${someOf(copies.map(at), MAX_COPIES, " = ")}`,
  ],
};

function sectionText<S extends Section>(report: Report, section: S, phrases: readonly string[]): string {
  const { total, items } = report[section] as { total: number; items: Items[S][] };
  const [title, describe] = FORMS[section];
  if (!total) return `## ${title}: none\n`;
  const lines = items.map((item) => `- ${flag(describe(item), phrases)}\n`);
  return `## ${title}\n${lines.join("")}${total > items.length ? `- … ${total - items.length} more\n` : ""}`;
}

export function renderReport(report: Report, phrases: readonly string[]): string {
  const sections = Object.keys(report) as Section[];
  const isCut = sections.some((section) => report[section]?.total !== report[section]?.items.length);
  const text = sections.map((section) => sectionText(report, section, phrases)).join("");
  return isCut ? `${text}\n--limit 0 shows all.\n` : text;
}
