// Under which conditions a piece of source is compiled. rustc says which files it read, but not why it left one out.
import { dirname, join } from "node:path";
import { attempt } from "../../../base/errors";
import { holds } from "../../../base/lines";
import { append, remembered } from "../../../base/maps";
import type { Workspace } from "../../../base/workspace";
import { endOfAttributes, endOfGroup, type Lexed, lex } from "../lexical";
import type { Package } from "../project/cargo";
import {
  all,
  any,
  type Condition,
  conditionAt,
  conditionsAt,
  not,
  type Region,
  regionsIn,
} from "./conditions";
import { embeddingsIn } from "./embedded";
import { featureAtoms, IN_TESTS, ON_HOST } from "./settings";

const DECLARATION = /(?:\bpub\s*(?:\([^)]*\))?\s*)?\bmod\s+(?:r#)?(\w+)\s*([;{])/g;
const PATH_ATTRIBUTE = /#\s*\[\s*(cfg_attr\s*\([^\]]*?)?\bpath\s*=\s*"([^"]*)"/g;

export interface Inclusion {
  owner: Package;
  condition: Condition;
}

/** Where a file is declared as a module, or included. */
interface Parent {
  path: string;
  conditions: Condition[];
}

export class Modules {
  private readonly texts = new Map<string, string>();
  private readonly lexed = new Map<string, Lexed>();
  private readonly regions = new Map<string, Region[]>();
  private readonly roots = new Map<string, Inclusion[]>();
  private wrappers: Map<string, Condition> | undefined;
  private parents: Map<string, Parent[]> | undefined;

  /** `sources` are root-relative. `pathOf` makes one of a path that cargo gave, or that may lead through a link. */
  constructor(
    private readonly workspace: Workspace,
    readonly sources: Map<string, Package>,
    private readonly pathOf: (path: string) => string | undefined,
  ) {
    for (const owner of new Set(sources.values()))
      for (const { kind, src_path, "required-features": required = [] } of owner.targets) {
        const atoms = featureAtoms(required.filter((feature) => feature in owner.features));
        if (/^(test|bench|example)$/.test(kind.join())) atoms.push(IN_TESTS);
        if (/^(custom-build|proc-macro)$/.test(kind.join())) atoms.push(ON_HOST);
        append(this.roots, pathOf(src_path) ?? "", { owner, condition: all(...atoms) });
      }
  }

  textOf(path: string): string {
    return remembered(this.texts, path, () => attempt(() => this.workspace.read(path)) ?? "");
  }

  lexedOf(path: string): Lexed {
    return remembered(this.lexed, path, () => lex(this.textOf(path)));
  }

  regionsOf(path: string): Region[] {
    return remembered(this.regions, path, () => {
      this.wrappers ??= this.findWrappers();
      return this.wrappers.size || this.textOf(path).includes("cfg")
        ? this.regionsIn(this.lexedOf(path))
        : [];
    });
  }

  /** Those of `cfg` attributes, and of calls to macros that put one on each item. */
  regionsIn(lexed: Lexed): Region[] {
    this.wrappers ??= this.findWrappers();
    const calls = this.wrappers.size ? [...lexed.bare.matchAll(/\b(\w+)!\s*[({[]/g)] : [];
    const wrapped = calls.flatMap(({ index, 1: name = "" }) => {
      const condition = this.wrappers?.get(name);
      return condition ? { start: index, end: endOfGroup(lexed.bare, index), condition } : [];
    });
    return [...regionsIn(lexed), ...wrapped];
  }

  /** Undefined for a file that no target leads to. */
  inclusionOf(path: string, below: string[] = []): Inclusion | undefined {
    this.parents ??= this.findParents();
    const ways = [...(this.roots.get(path) ?? [])];
    for (const { path: parent, conditions } of below.includes(path) ? [] : (this.parents.get(path) ?? [])) {
      const outer = this.inclusionOf(parent, [...below, path]);
      if (outer) ways.push({ owner: outer.owner, condition: all(outer.condition, ...conditions) });
    }
    const owner = ways[0]?.owner;
    return (
      owner && { owner, condition: any(...ways.flatMap((way) => (way.owner === owner ? way.condition : []))) }
    );
  }

  /** That the package's `compile_error!` guards allow the settings. */
  supportedBy(owner: Package): Condition {
    const roots = [...this.roots].filter(([, ways]) => ways.some((way) => way.owner === owner));
    const guards = roots.flatMap(([path]) => {
      const regions = this.regionsOf(path);
      return regions
        .filter(({ isGuard }) => isGuard)
        .map(({ start }) => all(...conditionsAt(regions, start)));
    });
    return all(...guards.map(not));
  }

  private findWrappers(): Map<string, Condition> {
    const wrappers = new Map<string, Condition>();
    for (const path of this.sources.keys()) {
      if (!/\]\s*\$\w+\s*\)/.test(this.textOf(path))) continue;
      const lexed = this.lexedOf(path);
      const { bare } = lexed;
      const passing = regionsIn(lexed).filter(({ start, end }) =>
        /^\s*\$\w+\s*$/.test(bare.slice(endOfAttributes(bare, start), end)),
      );
      for (const { index, 1: name = "" } of bare.matchAll(/\bmacro_rules!\s*(\w+)/g)) {
        const body = { start: index, end: endOfGroup(bare, index) };
        const own = passing.filter(({ start }) => holds(body, start));
        if (own.length && own.every(({ start }) => start === own[0]?.start))
          wrappers.set(name, all(...own.map(({ condition }) => condition)));
      }
    }
    return wrappers;
  }

  private findParents(): Map<string, Parent[]> {
    const parents = new Map<string, Parent[]>();
    for (const [path, owner] of this.sources) {
      const text = this.textOf(path);
      const add = (candidates: string[], offset: number, ...more: Condition[]): void => {
        const child = candidates.find((candidate) => this.workspace.exists(candidate));
        const conditions = [...conditionsAt(this.regionsOf(path), offset), ...more];
        if (child) append(parents, this.pathOf(child) ?? child, { path, conditions });
      };
      const folder = this.pathOf(dirname(owner.manifest_path)) ?? ".";
      for (const { path: child, offset, kind } of embeddingsIn(text, path, folder))
        if (kind === "code") add([child], offset);
      if (!/\bmod\s+[\w#]+\s*;/.test(text)) continue;

      const { code, bare } = this.lexedOf(path);
      const attributes = [...code.matchAll(PATH_ATTRIBUTE)];
      const inline: { name: string; end: number }[] = [];
      for (const { index, 1: name = "", 2: mark } of bare.matchAll(DECLARATION)) {
        const own = attributes.filter((attribute) => {
          const end = endOfAttributes(bare, attribute.index);
          return end <= index && !bare.slice(end, index).trim();
        });
        const outer = inline.filter(({ end }) => end > index).map((module) => module.name);
        if (mark === "{") {
          inline.push({
            name: own[0]?.[2] ?? name,
            end: endOfGroup(bare, index + bare.slice(index).indexOf("{")),
          });
          continue;
        }
        // Which of the two it is depends on how this file was itself declared.
        const bases = [join(path.slice(0, -3), ...outer), join(dirname(path), ...outer)];
        const otherwise: Condition[] = [];
        for (const { index: at, 0: whole, 1: isConditional, 2: written = "" } of own) {
          const condition = (isConditional && conditionAt(code, at + whole.indexOf("(") + 1)) || all();
          add(
            (outer.length ? bases : [dirname(path)]).map((base) => join(base, written)),
            index,
            condition,
          );
          otherwise.push(not(condition));
        }
        add(
          bases.flatMap((base) => [join(base, `${name}.rs`), join(base, name, "mod.rs")]),
          index,
          ...otherwise,
        );
      }
    }
    return parents;
  }
}
