// Where a missing name could be imported from.
import { posix } from "node:path";
import * as ts from "typescript/ast";
import { ModuleKind, type Project, SymbolFlags, type Symbol as TsSymbol } from "typescript/async";
import { relativeWithin } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import { DECLARATIONS, JAVASCRIPT, stemOf } from "../file-names";
import { openFile, type Programs, unitOf } from "../project/programs";
import { keyOf } from "../rename/meanings";
import { bindingsOf, specifierOf } from "./import-list";

export interface Source {
  specifier: string;
  form: "named" | "default" | "namespace";
  isType: boolean;
}

/** Sources of one and the same thing share a key, and the first is the best. */
type Candidates = Map<string, Source>;

function relativeSpecifier(project: Project, file: ts.SourceFile, path: string, target: string): string {
  const relative = posix.relative(posix.dirname(path), target);
  const dotted = relative.startsWith("../") ? relative : `./${relative}`;
  const habit = [...file.imports]
    .map((node) => node.getText().slice(1, -1))
    .find((each) => /^\..*\/[^./]+(\.[cm]?[jt]sx?)?$/.test(each));
  const { module = 0 } = project.program.getCompilerOptions();
  const needsEnding =
    (module >= ModuleKind.Node16 && module <= ModuleKind.NodeNext) ||
    (JAVASCRIPT.test(path) && !file.commonJsModuleIndicator);
  if (habit && /\.[cm]?tsx?$/.test(habit) && !DECLARATIONS.test(target)) return dotted;
  const kind = /\.([cm])[jt]s$/.exec(target)?.[1] ?? "";
  if (kind || (habit ? /\.[cm]?jsx?$/.test(habit) : needsEnding))
    return JAVASCRIPT.test(target) ? dotted : `${stemOf(dotted)}.${kind}js`;
  return stemOf(dotted).replace(/\/index$/, "");
}

async function add(
  found: Candidates,
  { checker }: Project,
  symbol: TsSymbol | undefined,
  source: Omit<Source, "isType">,
): Promise<void> {
  if (!symbol) return;
  const target = symbol.flags & SymbolFlags.Alias ? await checker.getAliasedSymbol(symbol) : symbol;
  const [declaration] = target.declarations;
  const key = declaration ? keyOf(declaration) : source.specifier;
  if (!found.has(key))
    found.set(key, { ...source, isType: Boolean(declaration) && !(target.flags & SymbolFlags.Value) });
}

async function exported(
  { checker }: Project,
  module: TsSymbol | undefined,
  name: string,
): Promise<TsSymbol | undefined> {
  if (!module) return undefined;
  const symbol = await checker.getMemberInModuleExports(module, name);
  const assigned = symbol ? undefined : await checker.getMemberInModuleExports(module, "export=");
  const whole = assigned ?? (symbol ? undefined : (await module.getExports()).get("export=" as ts.__String));
  const isObject =
    whole &&
    !(
      whole.flags & SymbolFlags.Alias &&
      (await checker.getAliasedSymbol(whole)).flags & (SymbolFlags.Function | SymbolFlags.Class)
    );
  return isObject ? checker.getPropertyOfType(await checker.getTypeOfSymbol(whole), name) : symbol;
}

/** The exports of the file's own package, and what its other files import from packages under this name. */
async function inPackage(
  programs: Programs,
  file: ts.SourceFile,
  path: string,
  name: string,
): Promise<Candidates> {
  const { workspace, packages } = programs;
  const home = unitOf(programs, path)?.project as Project;
  const [declared, passedOn]: [Candidates, Candidates] = [new Map(), new Map()];
  for (const other of await workspace.filesContaining(name)) {
    if (other === path || packages.folderOf(other) !== packages.folderOf(path)) continue;
    const opened = await openFile(programs, other);
    if (!opened) continue;
    const { project, file: source } = opened;
    const module = await project.checker.getSymbolOfSourceFile(source.fileName);
    const specifier = relativeSpecifier(home, file, path, other);
    const symbol = await exported(project, module, name);
    const isOwn = symbol?.declarations.some(
      (each) => each.path === source.path && each.kind !== ts.SyntaxKind.ExportSpecifier,
    );
    await add(isOwn ? declared : passedOn, project, symbol, { specifier, form: "named" });
    if (
      new RegExp(
        `^export default (async |abstract )?(function\\*? |class )?${escapeRegExp(name)}\\b`,
        "m",
      ).test(source.text)
    )
      await add(declared, project, await exported(project, module, "default"), {
        specifier,
        form: "default",
      });
    for (const node of [...source.statements].filter(ts.isImportDeclaration)) {
      const binding = bindingsOf(node).find(({ text }) => text === name);
      if (
        !binding ||
        specifierOf(node).startsWith(".") ||
        (binding.parent as Partial<ts.ImportSpecifier>).propertyName
      )
        continue;
      const form = ts.isImportSpecifier(binding.parent)
        ? "named"
        : ts.isNamespaceImport(binding.parent)
          ? "namespace"
          : "default";
      await add(passedOn, project, await project.checker.getSymbolAtLocation(binding), {
        specifier: specifierOf(node),
        form,
      });
    }
  }
  return new Map([...passedOn, ...declared]);
}

/** The exports of the packages that the file imports, else of Node's own modules. */
async function inLibraries(project: Project, file: ts.SourceFile, name: string): Promise<Candidates> {
  const found: Candidates = new Map();
  for (const node of file.imports) {
    const module = await project.checker.getSymbolAtLocation(node);
    await add(found, project, await exported(project, module, name), {
      specifier: node.getText().slice(1, -1),
      form: "named",
    });
  }
  if (found.size) return found;
  for (const module of await project.checker.getAmbientModules()) {
    const specifier = module.name.slice(1, -1);
    if (/^node:(?!path\/|sys$|constants$)/.test(specifier))
      await add(found, project, await exported(project, module, name), { specifier, form: "named" });
  }
  return found;
}

export async function sourcesOf(
  programs: Programs,
  project: Project,
  file: ts.SourceFile,
  name: string,
): Promise<Source[]> {
  const path = relativeWithin(programs.workspace.root, file.fileName) as string;
  const near = await inPackage(programs, file, path, name);
  return [...(near.size ? near : await inLibraries(project, file, name)).values()];
}
