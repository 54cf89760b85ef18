// The project's files as modules: what each one declares, imports and exports.

import { posix } from "node:path";
import * as ts from "typescript/ast";
import type { CompilerOptions } from "typescript/async";
import type { Range } from "../../../base/lines";
import { append } from "../../../base/maps";
import { isUnder, relativeWithin } from "../../../base/project";
import { compareText } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { SOURCE, stemOf } from "../file-names";
import { type Binding, type Loading, loadingsOf } from "../imports/bound-names";
import { bindingsIn } from "../imports/edit-imports";
import { isCommonJs } from "../imports/new-imports";
import { isRelative } from "../modules";
import { type Programs, unitOf } from "../project/programs";
import { type Export, exportsOf, starOf } from "./exports";
import { namesOf, prepareScopes } from "./references";
import { literalsOf, resolved } from "./specifiers";

/** A specifier. The range leaves out its quotes. */
export interface Written extends Range {
  specifier: string;
  /** Unset for what is not the project's. */
  target?: string;
}

export interface Link extends Written {
  node: ts.Node;
}

export interface Module {
  workspace: Workspace;
  path: string;
  file: ts.SourceFile;
  options: CompilerOptions;
  isCommonJs: boolean;
  statements: ts.Node[];
  links: Link[];
  loadings: Loading[];
  imports: Map<string, { binding: Binding; loading: Loading }>;
  /** Several for overloads and merged declarations. */
  declarations: Map<string, ts.Node[]>;
  exports: Export[];
}

export interface Origin {
  module: Module;
  /** `*` for the module itself. */
  name: string;
}

export const linkOf = ({ links }: Module, specifier: string | undefined): Link | undefined =>
  links.find((link) => link.specifier === specifier);

export const loadingOf = ({ loadings }: Module, link: Link): Loading | undefined =>
  loadings.find(({ start, end }) => start < link.end && link.end < end);

/** `import defer` loads nothing until the module is used, and `import source` never runs it. */
export const phaseOf = ({ file }: Module, { start, end }: Loading): string | undefined =>
  /^import\s+(defer(?=\s*\*)|source(?=\s+(?!from\s*["'])[^\s,]))/.exec(file.text.slice(start, end))?.[1];

export const holds = (outer: ts.Node, { end }: Pick<Range, "end">): boolean =>
  outer.pos < end && end <= outer.end;

export class Modules {
  readonly loaded = new Map<string, Module>();

  constructor(readonly programs: Programs) {}

  /** Loads these files and all that they import. */
  async load(paths: string[]): Promise<void> {
    const seen = new Set(this.loaded.keys());
    for (let next = paths; next.length; ) {
      const fresh = [...new Set(next)].filter((path) => !seen.has(path) && seen.add(path));
      const modules = (await Promise.all(fresh.map((path) => this.read(path)))).filter((each) => !!each);
      for (const module of modules) this.loaded.set(module.path, module);
      next = modules.flatMap(({ links }) => links.flatMap(({ target }) => target ?? []));
    }
  }

  async loadAll(): Promise<void> {
    await this.load(this.programs.units.flatMap(({ owns }) => [...owns]));
  }

  async importersOf(path: string): Promise<Module[]> {
    const { workspace, packages, units } = this.programs;
    const absolute = workspace.absolute(path);
    const isAliased = units.some(({ project }) =>
      Object.values(project.program.getCompilerOptions().paths ?? {}).some((targets) =>
        targets?.includes(absolute),
      ),
    );
    const [name, folder] = [posix.basename(stemOf(path)), posix.dirname(path)];
    // These can be imported by a specifier that has no part of their path in it.
    if (isAliased || packages.isEntryPoint(path)) await this.loadAll();
    await this.load(await workspace.filesContaining(name));
    if (name === "index") {
      await this.load((await workspace.files()).filter((each) => isUnder(folder, each)));
      await this.load(await workspace.filesContaining(posix.basename(folder)));
    }
    return [...this.loaded.values()]
      .filter(({ links }) => links.some(({ target }) => target === path))
      .sort((a, b) => compareText(a.path, b.path));
  }

  behind(module: Module, specifier: string | undefined): Module | undefined {
    return this.loaded.get(linkOf(module, specifier)?.target ?? "");
  }

  /** Where a top-level name of `module` is declared, through any barrels. */
  originOf(module: Module, name: string, seen = new Set<string>()): Origin | undefined {
    const { binding, loading } = module.imports.get(name) ?? {};
    if (!binding) return module.declarations.has(name) ? { module, name } : undefined;
    return this.exportedBy(this.behind(module, loading?.module), binding.imported, seen);
  }

  private exportedBy(module: Module | undefined, name: string, seen: Set<string>): Origin | undefined {
    const key = `${name} ${module?.path}`;
    if (!module || seen.has(key)) return undefined;
    seen.add(key);
    const { local, specifier, statement } = module.exports.find((each) => each.name === name) ?? {};
    if (local && specifier) return this.exportedBy(this.behind(module, specifier), local, seen);
    if (local) return this.originOf(module, local, seen);
    if (statement || name === "*") return { module, name };
    for (const star of module.statements.flatMap((each) => starOf(each) ?? [])) {
      const origin = this.exportedBy(this.behind(module, star), name, seen);
      if (origin) return origin;
    }
    return undefined;
  }

  private async read(path: string): Promise<Module | undefined> {
    const { workspace } = this.programs;
    const program = SOURCE.test(path) ? unitOf(this.programs, path)?.project.program : undefined;
    const file = await program?.getSourceFile(workspace.absolute(path));
    if (!program || !file) return undefined;
    const options = program.getCompilerOptions();
    await prepareScopes(path, file, options);
    const imported = new Set([...file.imports].map(({ end }) => end));
    const links = literalsOf(file).map(async (node): Promise<Link> => {
      const specifier = (node as ts.StringLiteral).text;
      let target = resolved(workspace, options, path, specifier);
      if (!target && !isRelative(specifier) && imported.has(node.end)) {
        const found = await program.getResolvedModuleFromModuleSpecifier(
          node as ts.StringLiteral,
          file.fileName,
        );
        if (found?.resolvedFileName && !found.resolvedFileName.includes("/node_modules/"))
          target = relativeWithin(workspace.root, found.resolvedFileName);
      }
      const start = file.text.lastIndexOf(file.text.charAt(node.end - 1), node.end - 2) + 1;
      return { node, specifier, target, start, end: node.end - 1 };
    });
    // The parser makes statements of JSDoc tags.
    const statements = [...file.statements].filter(({ flags }) => !(flags & ts.NodeFlags.Reparsed));
    const loadings = loadingsOf(file);
    const imports = new Map(
      loadings.flatMap((loading) =>
        bindingsIn(loading).map((binding) => [binding.local, { binding, loading }]),
      ),
    );
    const declarations = new Map<string, ts.Node[]>();
    for (const statement of statements)
      for (const name of namesOf(statement)) if (!imports.has(name)) append(declarations, name, statement);
    const exports = statements.flatMap(exportsOf);
    const parts = { statements, loadings, imports, declarations, exports, links: await Promise.all(links) };
    return { workspace, path, file, options, isCommonJs: isCommonJs(file), ...parts };
  }
}
