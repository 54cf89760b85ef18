// A rename is refused if the old name remains where neither the compiler nor rust-analyzer can tell its meaning.

import { filledRanges, mapOffset, sortedEdits, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { holds, type Range } from "../../../base/lines";
import { say } from "../../../base/message";
import { pathAndLine, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { withEdits } from "../../../refactor/capture";
import { rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { field } from "../../../syntax/rules";
import type { Analyzer } from "../analyzer";
import type { Seen } from "../project/cargo";
import { Packages } from "../project/packages";
import { isForOtherPlatform, platformOf } from "../project/platforms";
import { INSTALL_SOURCES } from "../tools";
import { holderOf, isDeclared, nodesAt, withTree } from "../tree";
import type { Rename } from "./missed-uses";

const BY_HAND = "make this change with `batch`";
const LACKS_SOURCES = `rust-analyzer lacks the standard library's sources; ${INSTALL_SOURCES}`;
const TOP_LEVEL = "top level";
const BINDING = /pattern$|^(let_\w+|parameter|closure_parameters|for_expression)$/;

/** The trait or type that a declaration belongs to. Its versions for other platforms have the same. */
function roleOf(nodes: Node[]): string | undefined {
  if (!isDeclared(nodes)) return undefined;
  const owner = holderOf(nodes);
  const ownerName = field(owner, "trait") ?? field(owner, "type") ?? field(owner, "name");
  return ownerName ? ownerName.text.replace(/<.*/s, "").replace(/.*::/, "") : TOP_LEVEL;
}

/** `scope` is the function around a local or a parameter. */
function describeSymbol(text: string, offset: number): Promise<{ role?: string; scope?: Range }> {
  return withTree(text, (root) => {
    const nodes = nodesAt(root, offset);
    const owner = BINDING.test(nodes[1]?.type ?? "")
      ? nodes.find(({ type }) => type === "function_item")
      : undefined;
    return { role: roleOf(nodes), scope: owner && rangeOf(owner) };
  });
}

interface Sight {
  from: string;
  /** That which the file was compiled for, if it was. */
  platform: Set<string> | undefined;
  hasStandardLibrary: boolean;
  /** `$crate::name` would mean the symbol. */
  isAtCrateRoot: boolean;
}

/** Why the tools could have passed over the name at `offset`. */
function doubtAbout(
  offset: number,
  name: string,
  text: string,
  nodes: Node[],
  sight: Sight,
): string | undefined {
  const isCode = nodes[0]?.type.endsWith("identifier");
  if (isCode && name === sight.from) {
    if (!sight.platform) return `no target that builds here includes it; ${BY_HAND}`;
    if (isForOtherPlatform(text, offset, sight.platform)) return `it is for another platform; ${BY_HAND}`;
    if (sight.isAtCrateRoot && text.endsWith("$crate::", offset))
      return `it is in a macro that nothing here calls; ${BY_HAND}`;
  }
  const isFormatArgument = text.endsWith("{", offset) && !text.endsWith("{{", offset);
  return !sight.hasStandardLibrary && (isCode || isFormatArgument) ? LACKS_SOURCES : undefined;
}

export async function refuseUnseenUses(
  workspace: Workspace,
  { place, from, to, edits }: Rename,
  analyzer: Analyzer,
  compiled: Seen,
): Promise<void> {
  const renamed = withEdits(workspace, edits);
  const editsOf = (path: string): TextEdit[] => sortedEdits(edits.get(path) ?? []);
  const packages = await Packages.of(renamed);
  const moved = mapOffset(place.offset, editsOf(place.path)).offset;
  const { role, scope } = await describeSymbol(renamed.text(place.path), moved);
  const { hasStandardLibrary } = analyzer;
  const isAtCrateRoot = role === TOP_LEVEL && /(^|\/)lib\.rs$/.test(place.path);
  // Where the server is blind, a use of the new name may be captured too.
  const names = hasStandardLibrary ? [from] : [from, to];
  const paths = scope
    ? [place.path]
    : (await Promise.all(names.map((name) => renamed.filesContaining(name)))).flat();
  const affected = packages.affectedBy([...edits.keys()]);

  for (const path of new Set(paths)) {
    if (!path.endsWith(".rs") || !affected.has(packages.ownerOf(path) ?? "")) continue;
    const text = renamed.read(path) ?? "";
    const platform = compiled.has(path) ? await platformOf(workspace, compiled.get(path)) : undefined;
    const sight = { from, platform, hasStandardLibrary, isAtCrateRoot };
    const written = filledRanges(editsOf(path));
    const doubts = await withTree(text, (root) =>
      names.flatMap((name) =>
        wordOffsets(text, name).flatMap((offset) => {
          if ((scope && !holds(scope, offset)) || written.some((range) => holds(range, offset))) return [];
          const nodes = nodesAt(root, offset);
          const why = doubtAbout(offset, name, text, nodes, sight);
          return why ? { at: { path, offset }, why, ownRole: roleOf(nodes) } : [];
        }),
      ),
    );
    for (const { at, why, ownRole } of doubts) {
      const isTwin = why !== LACKS_SOURCES && ownRole === role;
      const isKnown = ownRole ? !isTwin : (await analyzer.locate(renamed, at)).length > 0;
      if (!isKnown)
        throw new Refusal(
          say`cannot tell whether the name at ${pathAndLine(renamed, at)} is this symbol: ${why}`,
        );
    }
  }
}
