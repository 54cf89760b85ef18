// Whether the changed lines of C and assembly under `#if` are compiled here. The preprocessor is asked.
import { editsBetween, filledRanges } from "../../../base/edits";
import { Lines } from "../../../base/lines";
import type { Build } from "../project/builds";
import type { Go } from "../project/command";
import type { Layout } from "../project/layout";
import { list } from "./listing";

const DIRECTIVE = /^([ \t]*\/\/)?[ \t]*#[ \t]*(if|el|endif)(?:.*\\\r?\n)*.*\n?/gm;
const GUARD = /^#ifndef (\w+)\s+#define \1\b/;
const NO_CODE = /^(\s|\/\/(?! *\S)|\/\*[\s\S]*?\*\/|extern "C" \{|\})*$/;
const PROBE = "ast-lens-probe.h";

/** For each branch that holds changed code, its first line and the text with a probe in that branch. */
function probes(before: string, after: string): Map<number, string> {
  const edits = editsBetween(before, after);
  const ranges = filledRanges(edits);
  const directives = [...after.matchAll(DIRECTIVE)];
  const lines = new Lines(after);
  const found = new Map<number, string>();
  const open: RegExpExecArray[] = [];
  for (const [index, directive] of directives.entries()) {
    if (directive[2] !== "if") open.pop();
    if (directive[2] !== "endif") open.push(directive);
    const branch = open.at(-1);
    if (!branch || GUARD.test(after.slice(branch.index))) continue;
    const [start, end] = [
      directive.index + directive[0].length,
      directives[index + 1]?.index ?? after.length,
    ];
    const isChanged = ranges.some((range) =>
      range.start === range.end
        ? start <= range.start && range.start <= end
        : !NO_CODE.test(after.slice(Math.max(start, range.start), Math.min(end, range.end))),
    );
    const at = branch.index + branch[0].length;
    if (isChanged)
      found.set(
        lines.lineAt(at),
        `${after.slice(0, at)}${branch[1] ?? ""}#include "${PROBE}"\n${after.slice(at)}`,
      );
  }
  return found;
}

/** The first line of a changed branch of `path` that none of `builds` compiles. They must have no errors. */
export async function inactiveLine(
  go: Go,
  layout: Layout,
  builds: Build[],
  path: string,
  hasHeaders: boolean,
): Promise<number | undefined> {
  const { workspace } = layout;
  const [before, after] = [workspace.original, workspace].map((each) => {
    const text = each.read(path) ?? "";
    return path.endsWith(".go") ? text.slice(0, text.lastIndexOf('"C"')) : text;
  }) as [string, string];
  const rest = workspace.read(path)?.slice(after.length) ?? "";
  for (const [line, probed] of probes(before, after)) {
    let isActive = false;
    for (const build of builds) {
      if (isActive) break;
      const { packages } = await list(go, layout, build, {
        hasTests: false,
        hasHeaders,
        texts: { [path]: probed + rest },
      });
      isActive = packages.some((listed) => listed.Error?.Err.includes(PROBE));
    }
    if (!isActive) return line;
  }
  return undefined;
}
