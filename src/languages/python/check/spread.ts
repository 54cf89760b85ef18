// Follows changed names through a project: code that spells one may change the types of what it defines.
import { remembered } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import { isPackageInit, modulePath } from "../file-names";
import type { Contracts } from "./contracts";
import type { ImportGraph } from "./import-graph";
import { wordsOf } from "./spelling";
import { type Imported, isImplicit, type Part, type Statement, statementsOf } from "./statements";

/** Two bases can disagree on a member that their subclass never spells. */
const SEVERAL_BASES = /^[ \t]*class [^:]*?\((?:[^:()[\]]|\[[^:]*?\])*,(?!\s*(\)|\w+=|(\w+\.)?(Generic|Protocol|ABC)\b))/m;

export class Spread {
  /** The files that spell a changed name. */
  readonly users = new Set<string>();
  /** Those in which anything may have changed. */
  readonly whollyChanged = new Set<string>();
  private readonly steps = new Map<string, () => Promise<void>>();
  private readonly words = new Map<string, Set<string>>();

  constructor(
    private readonly graph: ImportGraph,
    private readonly contracts: () => Promise<Contracts>,
  ) {}

  async run(): Promise<void> {
    for (const step of this.steps.values()) await step();
  }

  /** A name of the module at `path` may have another type. */
  addGlobal(path: string, name: string): void {
    this.addHolder(path);
    this.once(["global", path, name], async () => {
      await this.visit([path], name, ({ globals }) => globals.has(name));
      for (const importer of this.graph.importersOf(path))
        if (this.wordsIn(importer).has(name) || this.hasStar(importer))
          for (const item of await this.importsIn(importer))
            if (item.name === name || item.name === "*") {
              this.users.add(importer);
              this.addGlobal(importer, item.name === name ? item.local : name);
            }
      for (const module of this.namesOfModule(path))
        this.once(["attribute", module, name], () =>
          this.visit(this.filesWith(name, module), name, ({ chains }) =>
            chains.some((chain) => chain.some((word, i) => word === module && chain[i + 1] === name)),
          ),
        );
    });
  }

  /** A member of the class `owner` may have another type, or may have come or gone. */
  addMember(path: string, owner: string[], name: string): void {
    this.addHolder(path);
    this.once(["contract", path, ...owner, name], async () => {
      if (isImplicit(name) || (await this.contracts()).has(name))
        for (const each of owner) this.addGlobal(path, each);
    });
    this.once(["member", name], () =>
      this.visit(this.filesWith(name), name, ({ members }) => members.has(name)),
    );
    this.once(["bases"], async () => {
      for (const each of this.graph.sources) if (SEVERAL_BASES.test(this.textOf(each))) this.users.add(each);
    });
  }

  /** A module that is used as a value may have to fit a protocol, so that counts as spelling all of its names. */
  private addHolder(path: string): void {
    this.once(["holder", path], async () => {
      for (const module of this.namesOfModule(path))
        this.once(["module", module], async () => {
          for (const user of this.filesWith(module)) {
            // Parsing is slow, and a word that no import gives cannot stand for a module.
            if (!this.mayHoldModule(user, module)) continue;
            const locals = new Set((await this.importsIn(user)).map(({ local }) => local));
            const isOpen = locals.has("*") || isPackageInit(user);
            if (locals.has(module)) this.addHolder(user);
            await this.visit([user], module, ({ values }) =>
              values.some(([first, last]) => last === module && (isOpen || locals.has(first))),
            );
          }
        });
    });
  }

  private mayHoldModule(path: string, word: string): boolean {
    const imported = String.raw`\bimport\b(\s*\([^)]*|(.|\\\r?\n)*)\b${word}\b`;
    const qualified = String.raw`(?<!\bself|\bfrom [\w.]*)\.${word}\b`;
    const isAscii = /^\w+$/.test(word);
    return (
      !isAscii ||
      isPackageInit(path) ||
      this.hasStar(path) ||
      new RegExp(`${imported}|${qualified}`).test(this.textOf(path))
    );
  }

  /** The words of its path, and every alias that an import gives one of them. */
  private namesOfModule(path: string): Set<string> {
    const names = new Set(wordsOf(modulePath(path)));
    for (const name of names) for (const alias of this.aliases().get(name) ?? []) names.add(alias);
    return names;
  }

  private aliasMap: Map<string, string[]> | undefined;

  private aliases(): Map<string, string[]> {
    if (this.aliasMap) return this.aliasMap;
    this.aliasMap = new Map();
    for (const path of this.graph.sources)
      for (const [, list = ""] of this.textOf(path).matchAll(/\bimport\b(\s*\([^)]*|(?:\\\r?\n|.)*)/g))
        for (const [, name = "", alias = ""] of list.normalize("NFKC").matchAll(/(\p{IDC}+)[\s\\]+as[\s\\]+(\p{IDC}+)/gu))
          remembered(this.aliasMap, name, () => []).push(alias);
    return this.aliasMap;
  }

  private async visit(paths: string[], word: string, spells: (part: Part) => boolean): Promise<void> {
    for (const path of paths)
      for (const statement of await this.statementsIn(path))
        for (const { binds, sets } of statement.parts.filter(spells)) {
          this.users.add(path);
          const names = binds?.filter((name) => name !== "__all__");
          if (!names || statement.called.has(word) || names.some(isImplicit)) this.whollyChanged.add(path);
          else for (const name of names) this.addGlobal(path, name);
          for (const name of sets) this.addMember(path, statement.binds ?? [], name);
        }
  }

  private once(key: string[], step: () => Promise<void>): void {
    remembered(this.steps, key.join("\0"), () => step);
  }

  private textOf(path: string): string {
    return linesOf(this.graph.workspace, path).text;
  }

  private hasStar(path: string): boolean {
    return /\bimport[\s\\]*\*/.test(this.textOf(path));
  }

  private wordsIn(path: string): Set<string> {
    return remembered(this.words, path, () => new Set(wordsOf(this.textOf(path))));
  }

  private filesWith(...words: string[]): string[] {
    return this.graph.sources.filter((path) => words.every((word) => this.wordsIn(path).has(word)));
  }

  private async statementsIn(path: string): Promise<Statement[]> {
    const statements = await statementsOf(this.textOf(path));
    if (!statements) this.whollyChanged.add(path);
    return statements ?? [];
  }

  private async importsIn(path: string): Promise<Imported[]> {
    return (await this.statementsIn(path)).flatMap(({ imports }) => imports);
  }
}
