// Uses and declarations for questions: a name counts if rust-analyzer resolves it to the symbol.
import type * as Lsp from "vscode-languageserver-protocol";
import { MissingTool } from "../../base/errors";
import type { Workspace } from "../../base/workspace";
import { field } from "../../languages/rules";
import type { Context, Place, Resolver, Use } from "../toolchain";
import { type Analyzer, analyzerForAll } from "./analyzer";
import { expanded } from "./resolver-macros";
import { nodesAt, withTree, wordOffsets } from "./tree";

interface Mention extends Use {
  /** The `b` of `use a as b`. */
  alias?: string;
  /** For a member's declaration, the type or trait that has it. For a use, the `a` of `a::name`, or `.`. */
  owner?: string;
  isInTrait?: boolean;
}

const DECLARATION = /_(item|declaration|variant|definition)$/;

function mentionsIn(workspace: Workspace, path: string, name: string): Promise<Mention[]> {
  const text = workspace.read(path) ?? "";
  return withTree(text, (root) =>
    wordOffsets(text, name).flatMap((offset): Mention | [] => {
      const nodes = nodesAt(root, offset);
      const [node, parent] = nodes;
      if (nodes.some(({ type }) => type.endsWith("comment"))) return [];
      // A string can name a value to format, as in "{rate:width$}".
      const isFormatted = text[offset - 1] === "{" || text[offset + name.length] === "$";
      if (node?.type.includes("string") && !isFormatted) return [];
      const isImport = nodes.some(({ type }) => type === "use_declaration");
      const isDeclared = DECLARATION.test(parent?.type ?? "") && field(parent, "name")?.id === node?.id;
      const clause = nodes.find(({ type }) => type === "use_as_clause");
      const isRenamed = field(clause, "path")
        ?.text.match(/[^\s:]+$/)?.[0]
        .replace("r#", "");
      const alias = isRenamed === name || isRenamed === "self" ? field(clause, "alias")?.text : undefined;
      const before = text.slice(Math.max(0, offset - 80), offset);
      if (/[$']$/.test(before)) return [];
      const holder = nodes.slice(2).find(({ type }) => /^(impl|trait|struct|enum)_item$/.test(type));
      const [, qualifier, dot] = /(\w+)::(?:r#)?$|(?<!\.)(\.)\s*(?:r#)?$/.exec(before) ?? [];
      const owner = isDeclared
        ? (field(holder, "type") ?? field(holder, "name"))?.text.replace(/<.*/s, "")
        : (qualifier ?? dot);
      const role = isImport ? "import" : isDeclared ? "declaration" : "use";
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
  const next = workspace.read(use.path)?.substr(use.offset + use.name.length, 2) ?? "";
  return use.role === "import" || /^\p{Lu}/u.test(use.name) || /^(\(|::|![([{])/.test(next);
}

async function analyzerOf(context: Context): Promise<Analyzer> {
  const analyzer = await analyzerForAll(context);
  // Without them, it would leave out what stands in `println!` or in an iterator's closure.
  if (!analyzer.hasStandardLibrary) throw new MissingTool("rust-src", "run `rustup component add rust-src`");
  return analyzer;
}

async function locate(
  analyzer: Analyzer,
  workspace: Workspace,
  place: Place,
  question: string = "definition",
): Promise<Lsp.Location[]> {
  return [(await analyzer.ask<Lsp.Location[] | null>(question, workspace, place)) ?? []].flat();
}

const keyOf = (uri: string, { line, character }: Lsp.Position): string => `${line}:${character} ${uri}`;

export const resolver: Resolver = {
  async usesOf(context, place, name) {
    const { workspace } = context;
    const analyzer = await analyzerOf(context);
    const meaningsAt = async (
      at: Place,
      question?: string,
      within: Workspace = workspace,
    ): Promise<string[]> =>
      (await locate(analyzer, within, at, question)).map(({ uri, range }) => keyOf(uri, range.start));
    const { textDocument, position } = analyzer.server.at(workspace, place);
    // A method that implements a trait's is declared by the trait, so calls through the trait count for it.
    const reaching = new Set([
      keyOf(textDocument.uri, position),
      ...(await meaningsAt(place)),
      ...(await meaningsAt(place, "declaration")),
    ]);
    const uses: Use[] = [{ ...place, name, role: "declaration" }];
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
        const meanings = await meaningsAt(use, question);
        const copy = !meanings.length && (await expanded(analyzer, workspace, use, word));
        if (copy) {
          const all: string[] = [];
          for (const at of copy.places) all.push(...(await meaningsAt(at, question, copy.workspace)));
          // If they differ, it is not known which of them this one became.
          if (new Set(all).size === 1) meanings.push(...all);
        }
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
      const locations = await locate(analyzer, workspace, { path, offset });
      places.push(analyzer.server.placesOf(workspace, locations)[0]);
    }
    return places;
  },
};
