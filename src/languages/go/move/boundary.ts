// What cannot cross the line between two packages.

import { Refusal } from "../../../base/errors";
import { holds } from "../../../base/lines";
import { joined, pathText, say, type Wording } from "../../../base/message";
import { isExported } from "../tree";
import type { Declaration, Source } from "./facts";
import { acts, isInit, refuseIfReordered, startOrder, stepName } from "./init-order";
import { docOf, globalsOf, labelOf, listed, placeOf } from "./selection";

/** The split of one package into what moves and what stays. */
export class Boundary {
  readonly files: Source[];
  readonly names: Set<string>;
  /** Uses of what stays by what moves, and the reverse, each as `name (place)`. */
  readonly needed = new Map<string, Wording>();
  readonly wanted = new Map<string, Wording>();
  private readonly movedFrom = new Map<string, Declaration[]>();

  constructor(
    private readonly sources: Source[],
    private readonly origin: Source,
    private readonly moved: Set<Declaration>,
  ) {
    this.files = sources.filter((file) => file.package === origin.package);
    this.names = new Set([...moved].flatMap(globalsOf));
    for (const file of this.files) {
      this.movedFrom.set(
        file.path,
        file.declarations.filter((each) => moved.has(each)),
      );
      for (const { from, name, start } of file.uses)
        if (from === origin.package) this.note(name, this.names.has(name), file, start);
    }
  }

  private moves(path: string, offset: number): boolean {
    return Boolean(this.movedFrom.get(path)?.some((each) => holds(each, offset)));
  }

  private note(name: string, doesMove: boolean, user: Source, offset: number): void {
    const crossings = doesMove ? this.wanted : this.needed;
    if (this.moves(user.path, offset) !== doesMove && !crossings.has(name))
      crossings.set(name, say`${name} (${placeOf(user, offset)})`);
  }

  /** Whether importing what stays does something by itself. */
  get actsAtStart(): boolean {
    return this.files.some(
      ({ isTest, imports, declarations }) =>
        !isTest &&
        (imports.some(({ name, path }) => name === "_" && !/^(embed|unsafe)$/.test(path)) ||
          declarations.some((each) => !this.moved.has(each) && acts(each))),
    );
  }

  refuseUnexported(): void {
    for (const file of this.files)
      for (const { name, start, home, offset } of file.members) {
        const owner = this.files
          .find((each) => each.path === home)
          ?.declarations.find((each) => holds(each, offset));
        this.note(`${owner?.receiver ?? owner?.names[0]}.${name}`, this.moves(home, offset), file, start);
      }
    const hidden = (crossings: Map<string, Wording>): Wording | undefined => {
      const uses = [...crossings]
        .filter(([name]) => !isExported(name.replace(/.*\./, "")))
        .map(([, use]) => use);
      return uses.length ? listed(uses) : undefined;
    };
    const [needed, wanted] = [hidden(this.needed), hidden(this.wanted)];
    const reasons = [
      needed && say`the moved code uses unexported names that stay behind: ${needed}; move them too`,
      wanted &&
        say`code that stays behind uses unexported names that would move: ${wanted}; move that code too`,
    ].flatMap((reason) => reason || []);
    if (reasons.length)
      throw new Refusal(say`${joined(reasons, "; and ")}, or export them with rename-symbol first`);

    // This would compile where only a type assertion asks for the interface.
    const methods = this.files.flatMap((file) =>
      file.methods.map((method) => ({ ...method, file, moves: this.moves(file.path, method.start) })),
    );
    for (const { name, arity, moves, file, start } of methods.filter((each) => each.isAbstract))
      if (methods.some((each) => each.name === name && each.arity === arity && each.moves !== moves))
        throw new Refusal(
          say`the unexported method ${name} would no longer satisfy the interface at ${placeOf(file, start)}; move the interface and its types together, or export the method with rename-symbol first`,
        );
  }

  refuseRooted(): void {
    for (const each of this.moved) {
      const { file, receiver, names } = each;
      const isMain =
        !receiver && names[0] === (file.isTest ? "TestMain" : file.packageName === "main" && "main");
      const reason =
        ((isInit(each) || isMain) && "is run for its own package") ||
        (/\/\/go:embed\s/.test(docOf(each)) && "embeds files by paths within its folder") ||
        (each.lacksBody && "has its body elsewhere, in assembly or by a link name") ||
        (names.some((name) => file.text.includes(`//go:linkname ${name} `)) && "has a link name") ||
        (file.isTest &&
          /["`/]testdata\b/.test(file.text.slice(each.code, each.end)) &&
          "reads its folder's testdata");
      if (reason) throw new Refusal(`${labelOf(each)} ${reason}; leave it, or move it with edit`);
      if (!file.isTest) continue;
      const name = receiver ? `.${names[0]}` : names.find((one) => this.wanted.has(one));
      const mention = new RegExp(`\\.${names[0]}\\b`, "g");
      const isCalled = (user: Source): boolean =>
        user.isTest && [...user.text.matchAll(mention)].some(({ index }) => !this.moves(user.path, index));
      if (name && (!receiver || this.files.some(isCalled)))
        throw new Refusal(
          say`${labelOf(each)} is declared in ${pathText(file.path)}, which the tests that stay could not import; move them too`,
        );
    }
  }

  refuseClashes(residents: Source[]): void {
    const declared = new Set(residents.flatMap((file) => file.declarations.flatMap(globalsOf)));
    const theirs = residents.flatMap((file) => [
      ...file.imports.filter((each) => each.path !== this.origin.package),
      ...file.builtins,
    ]);
    const ours = this.files.flatMap((file) =>
      file.builtins.filter((each) => this.moves(file.path, each.start)),
    );
    const clashes = [
      ...[...declared, ...theirs.map((each) => each.name)].filter((name) => this.names.has(name)),
      ...ours.map((each) => each.name).filter((name) => declared.has(name)),
    ];
    if (clashes.length)
      throw new Refusal(
        say`${listed(clashes)} already means something else in ${residents[0]?.folder}; rename one with rename-symbol first`,
      );
  }

  /** `go test` fails on an example whose subject is neither in its package nor in one that it imports. */
  refuseOrphanedExamples(): void {
    const files = this.sources.filter((file) => file.folder === this.origin.folder);
    const usesMoved = (file: Source): boolean =>
      file.uses.some(
        ({ from, name, start }) =>
          from === this.origin.package && this.names.has(name) && !this.moves(file.path, start),
      );
    for (const each of files.filter((file) => file.isTest).flatMap((file) => file.declarations)) {
      const subject = /^Example([^_]+)/.exec(each.names[0] as string)?.[1];
      if (!subject || !this.names.has(subject) || this.moved.has(each)) continue;
      if (!files.some((file) => file.package === each.file.package && usesMoved(file)))
        throw new Refusal(
          say`${stepName(each)} would be the example of nothing, which go test rejects; rename it first`,
        );
    }
  }

  /** A package is initialised after those that it imports, and only if something imports it. */
  refuseChangedStart(isImported: boolean): void {
    const all = this.files.flatMap((file) => file.declarations);
    const moving = startOrder(all.filter((each) => this.moved.has(each)));
    const staying = startOrder(all.filter((each) => !this.moved.has(each)));
    const actor = moving.find(acts);
    if (actor && !isImported)
      throw new Refusal(
        say`initialising ${stepName(actor)} may have side effects, which users of package ${this.origin.packageName} would lose; leave it, or move it with edit`,
      );
    refuseIfReordered(startOrder(all), this.needed.size ? [...staying, ...moving] : [...moving, ...staying]);
  }
}
