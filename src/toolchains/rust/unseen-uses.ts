// A rename is refused if the old name remains where neither the compiler nor rust-analyzer can tell its meaning.
import { filledRanges, mapOffset, sortedEdits, type TextEdit } from "../../base/edits";
import { Refusal } from "../../base/errors";
import { Lines, type Range } from "../../base/lines";
import type { Workspace } from "../../base/workspace";
import type { Node } from "../../languages/language";
import { field } from "../../languages/rules";
import { withEdits } from "../capture";
import type { Analyzer } from "./analyzer";
import { hostPlatform, isForOtherPlatform } from "./blind-spots";
import type { Rename } from "./missed-uses";
import { Packages } from "./packages";
import { nodesAt, withTree, wordOffsets } from "./tree";

const BY_HAND = "make this change with `batch`";
const LACKS_SOURCES =
  "rust-analyzer lacks the standard library's sources; run `rustup component add rust-src`";
const TOP_LEVEL = "top level";
const BINDING = /pattern$|^(let_\w+|parameter|closure_parameters|for_expression)$/;

/** The trait or type that a declaration belongs to. Its versions for other platforms have the same. */
function roleOf([name, declaration, ...outer]: Node[]): string | undefined {
  if (!declaration || field(declaration, "name")?.id !== name?.id) return undefined;
  if (!/_(item|declaration|variant|definition)$/.test(declaration.type)) return undefined;
  const owner = outer.find(({ type }) => /^(impl|trait|struct|enum)_item$/.test(type));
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
    return { role: roleOf(nodes), scope: owner && { start: owner.startIndex, end: owner.endIndex } };
  });
}

export async function refuseUnseenUses(
  workspace: Workspace,
  { place, from, to, edits }: Rename,
  analyzer: Analyzer,
  compiled: Set<string>,
): Promise<void> {
  const renamed = withEdits(workspace, edits);
  const editsOf = (path: string): TextEdit[] => sortedEdits(edits.get(path) ?? []);
  const [packages, platform] = await Promise.all([Packages.of(renamed), hostPlatform(workspace)]);
  const { role, scope } = await describeSymbol(
    renamed.text(place.path),
    mapOffset(place.offset, editsOf(place.path)).offset,
  );
  // Where the server is blind, a use of the new name may be captured too.
  const names = analyzer.hasStandardLibrary ? [from] : [from, to];
  const paths = scope
    ? [place.path]
    : (await Promise.all(names.map((name) => renamed.filesContaining(name)))).flat();
  const affected = packages.affectedBy([...edits.keys()]);

  const doubtAbout = (
    path: string,
    text: string,
    offset: number,
    name: string,
    nodes: Node[],
  ): string | undefined => {
    const isCode = nodes[0]?.type.endsWith("identifier");
    if (isCode && name === from) {
      if (!compiled.has(path)) return `no target that builds here includes it; ${BY_HAND}`;
      if (isForOtherPlatform(nodes, platform)) return `it is for another platform; ${BY_HAND}`;
      if (text.endsWith("$crate::", offset) && /(^|\/)lib\.rs$/.test(place.path) && role === TOP_LEVEL)
        return `it is in a macro that nothing here calls; ${BY_HAND}`;
    }
    const isFormatArgument = text.endsWith("{", offset) && !text.endsWith("{{", offset);
    return !analyzer.hasStandardLibrary && (isCode || isFormatArgument) ? LACKS_SOURCES : undefined;
  };

  for (const path of new Set(paths)) {
    if (!path.endsWith(".rs") || !affected.has(packages.ownerOf(path) ?? "")) continue;
    const text = renamed.read(path) ?? "";
    const written = filledRanges(editsOf(path));
    const holds =
      (offset: number) =>
      ({ start, end }: Range): boolean =>
        start <= offset && offset < end;
    const doubts = await withTree(text, (root) =>
      names.flatMap((name) =>
        wordOffsets(text, name)
          .filter((offset) => (!scope || holds(offset)(scope)) && !written.some(holds(offset)))
          .flatMap((offset) => {
            const nodes = nodesAt(root, offset);
            const why = doubtAbout(path, text, offset, name, nodes);
            return why ? [{ offset, why, ownRole: roleOf(nodes) }] : [];
          }),
      ),
    );
    for (const { offset, why, ownRole } of doubts) {
      const isTwin = why !== LACKS_SOURCES && ownRole === role;
      const isKnown = ownRole ? !isTwin : await analyzer.resolves(renamed, { path, offset });
      if (!isKnown)
        throw new Refusal(
          `cannot tell whether the name at ${path}:${new Lines(text).lineAt(offset)} is this symbol: ${why}`,
        );
    }
  }
}
