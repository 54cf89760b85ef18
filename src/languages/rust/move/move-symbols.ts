// Moves items to another module of their crate. Paths and imports follow, and what was private is widened.

import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { holds, Lines } from "../../../base/lines";
import { pathText, say, type Wording } from "../../../base/message";
import { withLf } from "../../../base/text";
import type { Changes } from "../../../refactor/changes";
import type { SymbolMove } from "../../../refactor/moving";
import { selectIn, withFileIn } from "../../../refactor/select";
import type { Syntax } from "../../../syntax/tree";
import { outline } from "../outline";
import { Crates, conditionsOf, type Module } from "./crates";
import { embeddedEdits } from "./embedded-paths";
import { ItemMove } from "./item-move";
import { keepAccess } from "./keep-access";
import { Names } from "./names";
import { folderOfModule, Rewrite } from "./rewrite";
import { implementedType, type RustFile, TYPES } from "./source-file";
import { withoutUnusedImports } from "./unused-imports";

/** The named items, their twins under other `cfg`s, and the `impl` blocks of the types among them. */
async function selected({ workspace }: Context, file: RustFile, selectors: string[]): Promise<Syntax[]> {
  const chosen = await withFileIn(outline, workspace, file.path, (parsed) =>
    selectors.map((selector) => {
      const { symbol, description } = selectIn(parsed, file.path, selector);
      return { description, line: symbol.endLine, name: symbol.name, isTop: parsed.symbols.includes(symbol) };
    }),
  );
  const { children } = file.root;
  const lines = new Lines(file.text);
  const nameOf = (node: Syntax): string | undefined =>
    node.is("impl_item") ? implementedType(node) : node.get("name")?.text;
  const nodes = chosen.map(({ description, line, name, isTop }) => {
    const node =
      isTop && children.find((each) => lines.lineAt(each.end - 1) === line && nameOf(each) === name);
    if (!node) throw new Refusal(say`${description} is not a top-level item; move what holds it`);
    if (node.is("mod_item")) throw new Refusal(say`${description} is a module; use move-file on its file`);
    if (node.is("macro_definition"))
      throw new Refusal(
        say`${description} is a macro, which is found by the order of the text; move it with edit`,
      );
    if (name === "main" && /(^|\/)(main|build)\.rs$/.test(file.path))
      throw new Refusal(say`${description} is where its program starts, so it cannot move`);
    return node;
  });
  const goesWith = (each: Syntax, node: Syntax): boolean =>
    each === node ||
    (!node.is("impl_item") &&
      nameOf(each) === nameOf(node) &&
      !each.is("mod_item macro_definition") &&
      (!each.is("impl_item") || node.is(TYPES)));
  return children.filter((each) => nodes.some((node) => goesWith(each, node)));
}

/** A new file keeps the licence and the lint settings of the old one. */
function headerOf({ text, root }: RustFile, isRoot: boolean): string {
  const comment = /^(\/\/(?![/!]).*\n)+|^\/\*(?![*!])[\s\S]*?\*\/\n/.exec(text)?.[0] ?? "";
  const attributes = root.children
    .filter((node) => !isRoot && /^#!\[(allow|cfg)\(/.test(node.text))
    .map((node) => `${node.text}\n`);
  return [/copyright|licen[cs]e/i.test(comment) ? comment : "", attributes.join("")]
    .filter(Boolean)
    .join("\n");
}

function destinationOf(rewrite: Rewrite, source: Module, to: string): Module {
  const { crates } = rewrite.names;
  const found = crates.modulesAt(to);
  const known = found.find(({ crate }) => crate === source.crate);
  if (found.length > (known ? 1 : 0))
    throw new Refusal(
      say`${pathText(to)} is in another crate than ${pathText(source.file.path)}; choose a file of the same crate`,
    );
  const dest =
    known ?? rewrite.moduleOf(source.crate, folderOfModule(to), to, headerOf(source.file, !source.parent));
  const [ours, theirs] = [conditionsOf(source), conditionsOf(known ?? (dest.parent as Module))];
  const lacking = ours.filter((each) => !theirs.includes(each));
  const odd =
    theirs.find((each) => !ours.includes(each) && each !== "#[cfg(test)]") ??
    (known && lacking.find((each) => each !== "#[cfg(test)]"));
  if (odd)
    throw new Refusal(
      say`only one of ${pathText(source.file.path)} and ${pathText(to)} is under ${odd}; choose a file that is built alike`,
    );
  if (!known) rewrite.declare(dest, lacking.map((each) => `${each}\n`).join(""));
  return dest;
}

export async function moveSymbols(
  context: Context,
  { from, selectors, to, mayReexport }: SymbolMove,
): Promise<Changes> {
  const { workspace } = context;
  const crates = await Crates.around(workspace, [from]);
  const [source, twin] = crates.modulesAt(from);
  if (!source)
    throw new Refusal(say`no Cargo target has ${pathText(from)} as a module; declare it with mod first`);
  if (twin)
    throw new Refusal(say`several crates or modules compile ${pathText(from)}; move the code with edit`);
  const { file } = source;
  const nodes = await selected(context, file, selectors);
  const rewrite = new Rewrite(new Names(crates));
  const transfer = {
    source,
    dest: destinationOf(rewrite, source, to),
    pieces: nodes.map((node) => file.extentOf(node)),
  };
  const reexported = new ItemMove(rewrite, transfer, mayReexport).run();
  rewrite.edit(
    file,
    ...embeddedEdits(file, to, (path) => path).filter(({ start }) =>
      transfer.pieces.some((piece) => holds(piece, start)),
    ),
  );
  keepAccess(rewrite, source.crate, transfer);

  const texts = rewrite.texts(transfer);
  const draft = workspace.with({ files: rewrite.changes(texts, from), isMechanical: true });
  const tidy = await withoutUnusedImports(draft, rewrite.doubts);
  for (const path of rewrite.doubts.keys()) texts.set(path, withLf(tidy.text(path)));

  const warnings: Wording[] = rewrite.warnings();
  if (reexported.length)
    warnings.push(
      say`${pathText(from)} still exports ${reexported.join(", ")}, because other crates can use it there`,
    );
  const located = nodes.flatMap(
    (node) => /\b(module_path|file)!/.exec(file.bare.slice(node.start, node.end))?.[0] ?? [],
  );
  if (located[0]) warnings.push(`the moved code uses ${located[0]}(), whose value changes`);
  return { files: rewrite.changes(texts, from), warnings };
}
