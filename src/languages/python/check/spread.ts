// Follows changed names through a project: code that spells one may change the types of what it defines.
import { posix } from "node:path";
import { remembered } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { isPackageInit, modulePath } from "../file-names";
import { Bases } from "./bases";
import type { Contracts } from "./contracts";
import type { ImportGraph } from "./import-graph";
import { wordsOf } from "./spelling";
import { type Imported, isImplicit, type Part, type Statement, statementsOf } from "./statements";

interface ValueUse {
  user: string;
  module: string;
  spells(part: Part): boolean;
}

interface ModuleUses {
  values: ValueUse[];
  importers: string[];
}

/** How far types are followed that are only inferred from a change: this much source, and this many steps. */
const INFERRED_BYTES = 512 * 1024;
const INFERRED_STEPS = 3000;

/** Whether the project is more than inferred types are followed through. */
export const isLarge = (workspace: Workspace, sources: string[]): boolean =>
  sources.reduce((sum, path) => sum + workspace.sizeOnDisk(path), 0) > INFERRED_BYTES;

export class Spread {
  /** The files that spell a changed name. */
  readonly users = new Set<string>();
  /** Those in which anything may have changed. */
  readonly whollyChanged = new Set<string>();
  /** Those in which anything may have changed by inference. */
  readonly whollyInferred = new Set<string>();
  /** What is left of `INFERRED_BYTES`. Below 0, some inferred types were not followed. */
  room = INFERRED_BYTES;
  /** Set while what is added follows from an inferred type, and not from a declaration. */
  isInferring = false;
  private readonly steps = new Map<string, () => Promise<void>>();
  private readonly inferredSteps = new Map<string, () => Promise<void>>();
  private readonly paid = new Set<string>();
  private readonly words = new Map<string, Set<string>>();
  private readonly normalised = new Map<string, string>();
  private readonly spelling = new Map<string, string[]>();
  private readonly held = new Map<string, Promise<ValueUse[]>>();
  private readonly moduleUses = new Map<string, Promise<ModuleUses>>();
  private bases?: Bases;

  constructor(
    private readonly graph: ImportGraph,
    private readonly contracts: () => Promise<Contracts>,
  ) {}

  async run(): Promise<void> {
    this.isInferring = false;
    for (const step of this.steps.values()) await step();
    this.isInferring = true;
    let count = 0;
    for (const [key, step] of this.inferredSteps) {
      if (++count > INFERRED_STEPS) this.room = -1;
      if (this.room < 0) return;
      if (!this.steps.has(key)) await step();
    }
  }

  /** Whether there is room to take in one more file. */
  admits(path: string): boolean {
    if (!this.isInferring || this.paid.has(path) || this.users.has(path)) return true;
    this.room -= this.textOf(path).length;
    if (this.room >= 0) this.paid.add(path);
    return this.room >= 0;
  }

  /** A name of the module at `path` may have another type. With `keepsResult`, a call of it gives what it did. */
  addGlobal(path: string, name: string, keepsResult: boolean = false): void {
    this.once(["global", path, name, String(keepsResult)], async () => {
      this.inferring(() =>
        this.once(["held", path, name, String(keepsResult)], () => this.addHeld(path, name, keepsResult)),
      );
      await this.visit([path], name, ({ globals }) => globals.has(name), keepsResult);
      const stem = posix.basename(modulePath(path));
      for (const importer of this.graph.importersOf(path)) {
        const imported = this.importedBy(importer);
        for (const item of imported.has(name) || imported.has("*") ? await this.importsIn(importer) : []) {
          const isFromIt = item.module.endsWith(".") || item.module.split(".").at(-1) === stem;
          if (!isFromIt || (item.name !== name && item.name !== "*")) continue;
          this.users.add(importer);
          this.addGlobal(importer, item.name === name ? item.local : name, keepsResult);
        }
      }
      for (const module of this.namesOfModule(path))
        this.once(["attribute", module, name, String(keepsResult)], async () => {
          for (const user of this.filesWith(name).filter((each) => this.names(each, module)))
            await this.visit(
              [user],
              name,
              ({ chains }) =>
                chains.some(
                  (chain) =>
                    this.mayBeModule(user, chain[0] as string) &&
                    chain.some((word, i) => word === module && chain[i + 1] === name),
                ),
              keepsResult,
            );
        });
    });
  }

  /** A member of the class `owner` may have another type, or may have come or gone. */
  addMember(path: string, owner: string[], name: string, keepsResult: boolean = false): void {
    this.once(["contract", path, ...owner, name], async () => {
      if (await this.isDemanded(name)) for (const each of owner) this.addGlobal(path, each);
    });
    this.addSpeltMember(name, keepsResult);
    this.inferring(() => this.addMixers(owner));
  }

  private addMixers(owner: string[]): void {
    this.once(["bases", ...owner], async () => {
      this.bases ??= new Bases(this.graph);
      for (const each of this.bases.filesMixing(owner)) if (this.admits(each)) this.users.add(each);
    });
  }

  /** Through a module that is used as a value, a name is a member. Only a protocol can need it unspelt. */
  private async addHeld(path: string, name: string, keepsResult: boolean): Promise<void> {
    const modules = this.namesOfModule(path);
    const onValues = new RegExp(String.raw`(\p{IDC}*)\s*\.\s*${name}(?!\p{IDC})`, "gu");
    const isOnValue = (user: string): boolean =>
      [...this.normalisedText(user).matchAll(onValues)].some(
        ([, before = ""]) => !modules.has(before) || !this.mayBeModule(user, before),
      );
    // Finding the uses as a value reads most of a project.
    if (!this.filesWith(name).some(isOnValue) && !(await this.isDemanded(name))) return;
    const held = await remembered(this.held, path, () => this.usesAsValue(path));
    if (!held.length) return;
    this.addSpeltMember(name, keepsResult);
    if (!(await this.isDemanded(name))) return;
    for (const { user, module, spells } of held)
      this.once(["module", user, module], () => this.visit([user], module, spells));
  }

  /** Where the module at `path` is used as a value, or one that has it as an attribute. */
  private async usesAsValue(path: string): Promise<ValueUse[]> {
    const modules = this.namesOfModule(path);
    const uses: ValueUse[] = [];
    for (const module of modules) {
      if (this.room < 0) break;
      const { values, importers } = await remembered(this.moduleUses, module, () => this.usesOf(module));
      uses.push(...values);
      for (const importer of importers) for (const each of this.namesOfModule(importer)) modules.add(each);
    }
    return uses;
  }

  private async usesOf(module: string): Promise<ModuleUses> {
    const uses: ModuleUses = { values: [], importers: [] };
    for (const user of this.graph.sources) {
      if (this.room < 0) break;
      if (!this.normalisedText(user).includes(module) || !this.names(user, module)) continue;
      const locals = new Set((await this.importsIn(user)).map(({ local }) => local));
      const isOpen = locals.has("*") || isPackageInit(user);
      if (locals.has(module)) uses.importers.push(user);
      const spells = ({ values }: Part): boolean =>
        values.some(([first, last]) => last === module && (isOpen || locals.has(first)));
      if ((await this.statementsIn(user)).some(({ parts }) => parts.some(spells)))
        uses.values.push({ user, module, spells });
    }
    return uses;
  }

  private addSpeltMember(name: string, keepsResult: boolean): void {
    this.once(["member", name, String(keepsResult)], () =>
      this.visit(this.filesWith(name), name, ({ members }) => members.has(name), keepsResult),
    );
  }

  private async isDemanded(name: string): Promise<boolean> {
    return isImplicit(name) || (await this.contracts()).has(name);
  }

  /** Only an import gives a module a name. Any other name got it from a use as a value. */
  private mayBeModule(path: string, word: string): boolean {
    const imported = this.importedBy(path);
    return imported.has(word) || imported.has("*") || isPackageInit(path);
  }

  /** Whether `word` may stand for a module in the file. */
  private names(path: string, word: string): boolean {
    if (this.mayBeModule(path, word)) return this.wordsIn(path).has(word);
    const text = this.normalisedText(path);
    for (let at = text.indexOf(`.${word}`); at >= 0; at = text.indexOf(`.${word}`, at + 1)) {
      const first = /(?<![.\p{IDC}])(\p{IDC}+)[.\p{IDC}]*$/u.exec(text.slice(Math.max(0, at - 200), at))?.[1];
      if (first && this.mayBeModule(path, first) && !/^\p{IDC}/u.test(text.substr(at + word.length + 1, 2)))
        return true;
    }
    return false;
  }

  private normalisedText(path: string): string {
    return remembered(this.normalised, path, () => this.textOf(path).normalize("NFKC"));
  }

  /** The words of its path, and every alias that an import gives one of them. */
  private namesOfModule(path: string): Set<string> {
    const names = new Set(wordsOf(modulePath(path)));
    for (const name of names) for (const alias of this.graph.aliases.get(name) ?? []) names.add(alias);
    return names;
  }

  private async visit(
    paths: string[],
    word: string,
    spells: (part: Part) => boolean,
    keepsResult: boolean = false,
  ): Promise<void> {
    for (const path of paths)
      for (const statement of await this.statementsIn(path))
        for (const { binds, sets, uncalled } of statement.parts.filter(spells)) {
          this.users.add(path);
          if (keepsResult && !uncalled.has(word)) continue;
          const names = binds?.filter((name) => name !== "__all__");
          this.inferring(() => {
            if (!names || statement.called.has(word) || names.some(isImplicit)) this.whollyInferred.add(path);
            else for (const name of names) this.addGlobal(path, name);
            for (const name of sets) this.addMember(path, statement.binds ?? [], name);
          });
        }
  }

  private once(key: string[], step: () => Promise<void>): void {
    remembered(this.isInferring ? this.inferredSteps : this.steps, key.join("\0"), () => step);
  }

  private inferring(add: () => void): void {
    const was = this.isInferring;
    this.isInferring = true;
    add();
    this.isInferring = was;
  }

  private textOf(path: string): string {
    return linesOf(this.graph.workspace, path).text;
  }

  private importedBy(path: string): ReadonlySet<string> {
    return this.graph.imports.get(path) ?? new Set();
  }

  private wordsIn(path: string): Set<string> {
    return remembered(this.words, path, () => new Set(wordsOf(this.textOf(path))));
  }

  private filesWith(word: string): string[] {
    // Splitting every file into words would take longer than all the rest.
    return remembered(this.spelling, word, () =>
      this.graph.sources.filter(
        (path) => this.normalisedText(path).includes(word) && this.wordsIn(path).has(word),
      ),
    );
  }

  private async statementsIn(path: string): Promise<Statement[]> {
    if (!this.admits(path)) return [];
    const statements = await statementsOf(this.textOf(path));
    if (!statements) this.whollyInferred.add(path);
    return statements ?? [];
  }

  private async importsIn(path: string): Promise<Imported[]> {
    return (await this.statementsIn(path)).flatMap(({ imports, innerImports }) => [
      ...imports,
      ...innerImports,
    ]);
  }
}
