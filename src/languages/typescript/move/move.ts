// One move of top-level declarations, and what the source and the destination then need from each other.

import * as ts from "typescript/ast";
import { remembered } from "../../../base/maps";
import type { Wording } from "../../../base/message";
import { JAVASCRIPT, SOURCE } from "../file-names";
import { isRelative } from "../modules";
import { Draft, type Wanted } from "./draft";
import { type Export, starOf } from "./exports";
import type { Link, Module, Modules } from "./modules";
import { hasModifier, isTypeDeclaration, namesOf, type Reference, referencesIn } from "./references";
import { specifierFor } from "./specifiers";

export class Move {
  readonly names: Set<string>;
  readonly references: Reference[];
  /** The source's other statements. */
  readonly staying: ts.Node[];
  /** The source's exports of what moves. */
  readonly exports: Export[];
  readonly dest: Module | undefined;
  readonly drafts = new Map<string, Draft>();
  readonly warnings: Wording[] = [];

  constructor(
    readonly modules: Modules,
    readonly source: Module,
    readonly statements: ts.Node[],
    readonly to: string,
    readonly mayReexport: boolean,
  ) {
    this.dest = modules.loaded.get(to);
    this.names = new Set(statements.flatMap(namesOf));
    this.references = statements.flatMap(referencesIn);
    this.staying = source.statements.filter((each) => !statements.includes(each));
    const exports = source.exports.filter(
      ({ statement, local = "", specifier }) =>
        statements.includes(statement) || (!specifier && this.names.has(local)),
    );
    // Overloads export one name several times.
    this.exports = [...new Map(exports.map((each) => [each.name, each])).values()];
  }

  draftOf(module: Module): Draft {
    return remembered(this.drafts, module.path, () => new Draft(module, this.modules));
  }

  /** A default export stays one, unless the destination has its own. */
  get staysDefault(): boolean {
    const isDefault = (each: ts.Node): boolean =>
      hasModifier(each, ts.SyntaxKind.DefaultKeyword) || ts.isExportAssignment(each);
    return this.statements.some(isDefault) && !this.dest?.exports.some(({ name }) => name === "default");
  }

  /** The name under which the destination exports it. */
  exportedAs(name: string): string {
    const isDefault = this.source.declarations
      .get(name)
      ?.some((each) => hasModifier(each, ts.SyntaxKind.DefaultKeyword));
    return isDefault && this.staysDefault ? "default" : name;
  }

  /** What an export of the source is called in the destination. */
  successorOf({ local, name }: Export): string {
    return this.exportedAs(local ?? name);
  }

  /** Whether all that it exports is part of its package's API. */
  isPublic(module: Module): boolean {
    const reached = new Set([module]);
    for (const each of reached)
      for (const barrel of this.modules.loaded.values())
        if (
          barrel.statements.some(
            (statement) => starOf(statement) && this.modules.behind(barrel, starOf(statement)) === each,
          )
        )
          reached.add(barrel);
    return [...reached].some(({ path }) => this.modules.programs.packages.isEntryPoint(path));
  }

  isType(name: string | undefined): boolean {
    return this.source.declarations.get(name ?? "")?.every(isTypeDeclaration) ?? false;
  }

  /** Whether `module` would import a name that has these uses with `import type`. */
  importsAsType(module: Module, uses: Reference[]): boolean {
    if (JAVASCRIPT.test(module.path) || module.options.emitDecoratorMetadata) return false;
    const marksTypes = [...this.modules.loaded.values()].some(({ imports }) =>
      [...imports.values()].some(({ binding }) => binding.isType),
    );
    const isWanted = marksTypes || Boolean(module.options.verbatimModuleSyntax);
    return isWanted && uses.every(({ name, isType }) => isType || this.isType(name));
  }

  /** How `importer` names `target`, going by the habits of `home` and else of the files around it. */
  specifier(home: Module, importer: string, target: string, like?: Link): string {
    const isOwn = ({ target = "", specifier }: Link): boolean =>
      SOURCE.test(target) && !/^[./]+$/.test(specifier);
    const isNear = (link: Link): boolean => isOwn(link) && isRelative(link.specifier);
    const peers = [...this.modules.loaded.values()].filter(
      ({ path, isCommonJs }) =>
        isCommonJs === home.isCommonJs && JAVASCRIPT.test(path) === JAVASCRIPT.test(home.path),
    );
    const others = peers.flatMap(({ links }) => links).filter(isOwn);
    const habit =
      like ?? home.links.find(isNear) ?? home.links.find(isOwn) ?? others.find(isNear) ?? others[0];
    const specifier = specifierFor(home, importer, target, habit);
    // Some projects write an alias wherever a path would climb.
    const climbs = others.some((link) => link.specifier.startsWith("../"));
    const alias =
      specifier.startsWith("../") && !climbs && others.find((link) => !isRelative(link.specifier));
    const aliased = alias ? specifierFor(home, importer, target, alias) : specifier;
    return isRelative(aliased) ? specifier : aliased;
  }

  /** The entry that passes on an export of the source from the destination. */
  passedOn(each: Export, specifier: string, local = each.name): Wanted {
    return { specifier, imported: this.successorOf(each), local, isType: this.isType(each.local) };
  }
}
