// Uses and declarations for questions: a name counts if rust-analyzer resolves it to the symbol.
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import { MissingTool } from "../../../base/errors";
import type { Place } from "../../../base/places";
import { linesOf, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import type { Resolver, Usage } from "../../../semantics/resolver";
import { field } from "../../../syntax/rules";
import { type Analyzer, analyzerForAll, type Question } from "../analyzer";
import { INSTALL_SOURCES } from "../tools";
import { holderOf, isDeclared, nodesAt, withTree } from "../tree";
import { expanded } from "./macros";

interface Mention extends Usage {
  /** The `b` of `use a as b`. */
  alias?: string;
  /** For a member's declaration, the type or trait that has it. For a use, the `a` of `a::name`, or `.`. */
  owner?: string;
  isInTrait?: boolean;
}

function mentionsIn(workspace: Workspace, path: string, name: string): Promise<Mention[]> {
  const { text } = linesOf(workspace, path);
  return withTree(text, (root) =>
    wordOffsets(text, name).flatMap((offset): Mention | [] => {
      const nodes = nodesAt(root, offset);
      const [node] = nodes;
      if (nodes.some(({ type }) => type.endsWith("comment"))) return [];
      // A string can name a value to format, as in "{rate:width$}".
      const isFormatted = text[offset - 1] === "{" || text[offset + name.length] === "$";
      if (node?.type.includes("string") && !isFormatted) return [];
      const isImport = nodes.some(({ type }) => type === "use_declaration");
      const clause = nodes.find(({ type }) => type === "use_as_clause");
      const isRenamed = field(clause, "path")
        ?.text.match(/[^\s:]+$/)?.[0]
        .replace("r#", "");
      const alias = isRenamed === name || isRenamed === "self" ? field(clause, "alias")?.text : undefined;
      const before = text.slice(Math.max(0, offset - 80), offset);
      if (/[$']$/.test(before)) return [];
      const holder = holderOf(nodes);
      const [, qualifier, dot] = /(\w+)::(?:r#)?$|(?<!\.)(\.)\s*(?:r#)?$/.exec(before) ?? [];
      const owner = isDeclared(nodes)
        ? (field(holder, "type") ?? field(holder, "name"))?.text.replace(/<.*/s, "")
        : (qualifier ?? dot);
      const role = isImport ? "import" : isDeclared(nodes) ? "declaration" : "use";
      const raw = before.endsWith("r#") ? "r#" : "";
      return {
        path,
        offset: offset - raw.length,
        name: raw + name,
        role,
        alias,
        owner,
        isInTrait: holder?.type === "trait_item",
      };
    }),
  );
}

/** For a name that rust-analyzer does not resolve: in a macro's rules, or in code for another platform. */
function canMean(workspace: Workspace, use: Mention, declaration: Mention): boolean {
  if (declaration.owner) return [".", "Self", declaration.owner].includes(use.owner ?? "");
  if (use.owner) return !/^(\.|std|core|alloc|\p{Lu}.*)$/u.test(use.owner);
  // A bare lower-case name that is not called is most often a local.
  const next = linesOf(workspace, use.path).text.substr(use.offset + use.name.length, 2);
  return use.role === "import" || /^\p{Lu}/u.test(use.name) || /^(\(|::|![([{])/.test(next);
}

async function analyzerOf(context: Context): Promise<Analyzer> {
  const analyzer = await analyzerForAll(context);
  // Without them, it would leave out what stands in `println!` or in an iterator's closure.
  if (!analyzer.hasStandardLibrary) throw new MissingTool("rust-src", INSTALL_SOURCES);
  return analyzer;
}

const keyOf = (uri: string, { line, character }: Lsp.Position): string => `${line}:${character} ${uri}`;

async function meaningsAt(
  analyzer: Analyzer,
  workspace: Workspace,
  place: Place,
  question: Question,
): Promise<string[]> {
  return (await analyzer.locate(workspace, place, question)).map(({ uri, range }) => keyOf(uri, range.start));
}

/** Also for a name in a macro's rules. */
async function meaningsOf(
  analyzer: Analyzer,
  workspace: Workspace,
  place: Place,
  word: string,
  question: Question,
): Promise<string[]> {
  const meanings = await meaningsAt(analyzer, workspace, place, question);
  const copy = !meanings.length && (await expanded(analyzer, workspace, place, word));
  if (!copy) return meanings;
  for (const at of copy.places) meanings.push(...(await meaningsAt(analyzer, copy.workspace, at, question)));
  // If they differ, it is not known which of them this one became.
  return new Set(meanings).size === 1 ? meanings : [];
}

export const resolver: Resolver = {
  async usesOf(context, place, name) {
    const { workspace } = context;
    const analyzer = await analyzerOf(context);
    const { textDocument, position } = analyzer.server.at(workspace, place);
    // A method that implements a trait's is declared by the trait, so calls through the trait count for it.
    const reaching = new Set([
      keyOf(textDocument.uri, position),
      ...(await meaningsAt(analyzer, workspace, place, "definition")),
      ...(await meaningsAt(analyzer, workspace, place, "declaration")),
    ]);
    const uses: Usage[] = [{ ...place, name, role: "declaration" }];
    const words = new Set([name.replace("r#", "")]);
    for (const word of words) {
      const paths = new Set([place.path, ...(await workspace.filesContaining(word))]);
      const mentions: Mention[] = [];
      for (const path of paths)
        if (path.endsWith(".rs")) mentions.push(...(await mentionsIn(workspace, path, word)));
      const isStart = ({ path, offset }: Place): boolean => path === place.path && offset === place.offset;
      const declarations = mentions.filter(({ role }) => role === "declaration");
      // A call on a known type is defined by that type's `impl`, but it still names the trait's method.
      const question = declarations.find(isStart)?.isInTrait ? "declaration" : "definition";
      for (const mention of mentions.filter((each) => each.role !== "declaration" && !isStart(each))) {
        const { path, offset, role, alias } = mention;
        const use = { path, offset, name: mention.name, role };
        const meanings = await meaningsOf(analyzer, workspace, use, word, question);
        if (meanings.length && !meanings.some((key) => reaching.has(key))) continue;
        const matches = meanings.length
          ? []
          : declarations.filter((each) => canMean(workspace, mention, each));
        if (!meanings.length && !matches.some(isStart)) continue;
        const isUnknown = !meanings.length && (matches.length > 1 || mention.owner === ".");
        uses.push({ ...use, isUnknown });
        if (alias && alias !== "_" && !isUnknown) words.add(alias.replace("r#", ""));
      }
    }
    return uses;
  },

  async declarationsOf(context, path, offsets) {
    const { workspace } = context;
    const analyzer = await analyzerOf(context);
    const places: (Place | undefined)[] = [];
    for (const offset of offsets) {
      const locations = await analyzer.locate(workspace, { path, offset });
      places.push(analyzer.server.placesOf(workspace, locations)[0]);
    }
    return places;
  },

  async implementationsOf(context, place) {
    const { workspace } = context;
    // Of a struct, rust-analyzer would list its own `impl` blocks.
    const isOfTrait = await withTree(linesOf(workspace, place.path).text, (root) => {
      const nodes = nodesAt(root, place.offset);
      return nodes[1]?.type === "trait_item" || holderOf(nodes)?.type === "trait_item";
    });
    if (!isOfTrait) return [];
    const analyzer = await analyzerOf(context);
    return analyzer.server.placesOf(workspace, await analyzer.locate(workspace, place, "implementation"));
  },
};
