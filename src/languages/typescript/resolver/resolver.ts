// Uses and declarations for questions: a name counts if the compiler resolves it to the symbol.
import * as ts from "typescript/ast";
import { type NodeHandle, TypeFlags } from "typescript/async";
import type { Context } from "../../../base/context";
import { remembered } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { relativeWithin } from "../../../base/project";
import { isUnsure } from "../../../refactor/renaming";
import type { Resolver, Usage } from "../../../semantics/resolver";
import { markupUses, realPathOf, withEmbeddedScripts } from "../components/embedded-scripts";
import { DECLARATIONS, SOURCE, stemOf } from "../file-names";
import { ancestorOf, isMemberDeclaration, isNameOfParent, spellingsOf } from "../nodes";
import { openFile, type Programs, programsOf, unitOf } from "../project/programs";
import { declarationsOf, keyOf, propertiesOf } from "../rename/meanings";
import { accessAt, declaresMember } from "../rename/untyped-members";
import { counterpartLinks } from "../rename/uses";
import { constructions } from "./constructions";
import { implementationsOf } from "./implementations";
import { isUntyped, memberAt } from "./instances";
import {
  accessOf,
  forwardedAs,
  handlesOf,
  isInComment,
  isWholeExport,
  type Lookup,
  type Spelling,
  spellingAt,
} from "./names";

/** The names that a file gives to whole modules and to their default exports. */
const MODULE_BINDING =
  /\bimport\s+(?:type\s+)?([\p{ID_Continue}$]+)\s*(?:[,=]|from\b)|\*\s*as\s+([\p{ID_Continue}$]+)|(?<![\p{ID_Continue}$])([\p{ID_Continue}$]+)\s*=\s*require\s*\(/gu;

const isDefault = (node: ts.Node): ts.Node | undefined =>
  node.getModifiers()?.find(({ kind }) => kind === ts.SyntaxKind.DefaultKeyword);

class Names implements Lookup {
  private readonly inFile = new Map<string, Promise<Spelling[]>>();
  private readonly inProject = new Map<string, Promise<Spelling[]>>();

  constructor(private readonly programs: Programs) {}

  spellingsIn(path: string, name: string): Promise<Spelling[]> {
    return remembered(this.inFile, `${name} ${path}`, async () => {
      const opened = await openFile(this.programs, path);
      if (!opened) return [];
      const found = spellingsOf(opened.file, name).filter(({ node }) => !isInComment(node));
      return Promise.all(found.map((each) => spellingAt(opened.project.checker, path, each, name)));
    });
  }

  private isSource(path: string): boolean {
    return SOURCE.test(path) && !this.programs.packages.isOutput(path);
  }

  everywhere(name: string): Promise<Spelling[]> {
    return remembered(this.inProject, name, async () => {
      const paths = (await this.programs.workspace.filesContaining(name)).filter((p) => this.isSource(p));
      return (await Promise.all(paths.map((path) => this.spellingsIn(path, name)))).flat();
    });
  }

  async memberOf({ path, node }: Spelling, name: string): Promise<NodeHandle[]> {
    const checker = unitOf(this.programs, path)?.project.checker;
    return checker
      ? declarationsOf(await propertiesOf(checker, await checker.getTypeAtLocation(node), name))
      : [];
  }

  /** A default export can have any name, so each import that could be of one is looked at. */
  private moduleBindings(): Promise<Spelling[]> {
    return remembered(this.inProject, "", async () => {
      const { workspace } = this.programs;
      const paths = (await workspace.files()).filter((path) => this.isSource(path));
      const found = paths.map(async (path) => {
        const matches = [...(workspace.read(path) ?? "").matchAll(MODULE_BINDING)];
        const offsets = matches.map((match) => {
          const name = match[1] ?? match[2] ?? match[3] ?? "";
          return match.index + (match[3] ? 0 : match[0].replace(/from$/, "").lastIndexOf(name));
        });
        return this.spellingsAt(path, offsets);
      });
      const bindings = (await Promise.all(found)).flat().filter((each) => each?.role === "import");
      return [...(bindings as Spelling[]), ...(await this.everywhere("default"))];
    });
  }

  async spellingsAt(path: string, offsets: number[]): Promise<(Spelling | undefined)[]> {
    const opened = offsets.length ? await openFile(this.programs, path) : undefined;
    return Promise.all(
      offsets.map((offset) => {
        const node = opened && ts.getTouchingPropertyName(opened.file, offset);
        if (!node || ts.isSourceFile(node)) return undefined;
        const name = (node as Partial<ts.Identifier>).text ?? node.getText();
        return spellingAt(opened.project.checker, path, { node, offset }, name);
      }),
    );
  }

  /** The declarations of what a module exports as `default`, or in place of itself. */
  private async wholeExport(path: string): Promise<NodeHandle[]> {
    const opened = await openFile(this.programs, path);
    const exports = await (await opened?.project.checker.getSymbolAtLocation(opened.file))?.getExports();
    const symbols = [...(exports?.values() ?? [])].filter(({ name }) => /^(default|export=)$/.test(name));
    return opened ? handlesOf(opened.project.checker, symbols) : [];
  }

  /** The members that a declaration overrides or implements, at any distance, and its counterpart in a .d.ts. */
  private async servedBy(start: Spelling): Promise<Set<string>> {
    const all = await this.everywhere(start.name);
    const [counterpart] = counterpartLinks(start.path, start.node);
    const isCounterpart = ({ path, node, role }: Spelling): boolean =>
      role === "declaration" &&
      DECLARATIONS.test(path) !== DECLARATIONS.test(start.path) &&
      stemOf(path) === stemOf(start.path) &&
      counterpartLinks(path, node)[0] === counterpart;
    const served = new Set(
      [start, ...(counterpart ? all.filter(isCounterpart) : [])].flatMap((each) =>
        [...each.own, ...each.serves].map(keyOf),
      ),
    );
    for (const key of served)
      for (const { role, means, serves } of all)
        if (role === "declaration" && means.some((handle) => keyOf(handle) === key))
          for (const handle of serves) served.add(keyOf(handle));
    return served;
  }

  private async isOnAny({ path, node, means }: Spelling): Promise<boolean> {
    const receiver = means.length ? undefined : accessAt(node)?.expression;
    const type = receiver && (await unitOf(this.programs, path)?.project.checker.getTypeAtLocation(receiver));
    return Boolean(type && type.flags & TypeFlags.Any);
  }

  /** `start` is the symbol's name, or any part of a statement that exports something without a name. */
  async usesOf(path: string, start: Spelling): Promise<Spelling[]> {
    const isNamed = isNameOfParent(start.node) && !isWholeExport(start.node.parent.parent);
    const own = new Set((isNamed ? start.own : await this.wholeExport(path)).map(keyOf));
    const served = isNamed ? await this.servedBy(start) : own;
    const candidates = new Set<Spelling>();
    const consider = async (...lists: Promise<Spelling[]>[]): Promise<void> => {
      for (const each of (await Promise.all(lists)).flat()) candidates.add(each);
    };
    if (isNamed) await consider(this.spellingsIn(path, start.name), this.everywhere(start.name));
    const isAssigned = ts.isBinaryExpression(start.node.parent.parent ?? start.node);
    if (!isNamed || isDefault(start.node.parent) || isAssigned) {
      await consider(this.moduleBindings());
      if (isAssigned && isWholeExport(start.node.parent.parent))
        for (const handle of await this.wholeExport(path)) own.add(keyOf(handle));
    }

    const isUse = ({ means, node, role }: Spelling): boolean => {
      // Neither `super.m()` nor the key of another object ever reaches an override.
      const isKey = ts.isObjectLiteralExpression(node.parent.parent ?? node) && isNameOfParent(node);
      const isDirect = role === "declaration" || isKey || /^super\b/.test(accessOf(node).getText());
      return means.map(keyOf).some((key) => own.has(key) || (!isDirect && served.has(key)));
    };
    const found = new Set<Spelling>();
    for (let known = -1; known < found.size; ) {
      known = found.size;
      for (const each of candidates) {
        if (found.has(each) || !isUse(each)) continue;
        found.add(each);
        // `const { load } = namespace` is as good as an import.
        const isUnpacked = ts.isBindingElement(each.node.parent) && !isMemberDeclaration(start.node.parent);
        const alias =
          forwardedAs(each.node) ?? (isUnpacked ? (each.node.parent as ts.BindingElement).name : undefined);
        if (!alias) continue;
        if (isWholeExport(alias) || alias.getText() === "default") {
          for (const handle of await this.wholeExport(each.path)) own.add(keyOf(handle));
          await consider(this.moduleBindings());
          continue;
        }
        const [named] = await this.spellingsAt(each.path, [alias.getStart()]);
        if (!named) continue;
        for (const handle of named.own) own.add(keyOf(handle));
        const isLocal = ancestorOf(alias, ts.isImportDeclaration) ?? ts.isBindingElement(alias.parent);
        await consider(isLocal ? this.spellingsIn(each.path, named.name) : this.everywhere(named.name));
      }
    }
    for (const each of isNamed && declaresMember(start.node) ? candidates : []) {
      if (each.name !== start.name || !(isUntyped(each) || (await this.isOnAny(each)))) continue;
      const member = isUntyped(each) ? await memberAt(this, each.path, each.node) : undefined;
      if (member?.node === start.node) found.add(each);
      else if (!member && each.role === "use") found.add({ ...each, isUnknown: true });
    }
    return [...found];
  }

  /** Follows what the compiler takes for a variable of its own, such as `exports.get = load`. */
  async declarationOf(use: Spelling, seen: Set<string> = new Set()): Promise<Place | undefined> {
    if (isUntyped(use)) {
      const member = await memberAt(this, use.path, use.node);
      return member && { path: member.path, offset: member.offset };
    }
    const project = unitOf(this.programs, use.path)?.project;
    const resolved = await Promise.all(use.means.map((handle) => handle.resolve(project)));
    const nodes = resolved.filter((node) => node !== undefined);
    const [first] = nodes;
    // Of a function's overloads, the one with the body.
    const node =
      nodes.find((each) => each.kind === first?.kind && (each as { body?: ts.Node }).body) ?? first;
    if (!node || ts.isSourceFile(node)) return undefined;
    const path = relativeWithin(this.programs.workspace.root, node.getSourceFile().fileName);
    if (!path || /(^|\/)node_modules\//.test(path)) return undefined;
    const assigned = ts.isBinaryExpression(node) && (isWholeExport(node) ? node.right : node.left);
    const named = assigned || node;
    const name = (named as { name?: ts.Node }).name;
    const keyword = /^export\s+(?=default)/.exec(node.getText())?.[0].length ?? 0;
    const place = { path, offset: name?.getStart() ?? node.getStart() + keyword };
    if (!name || !forwardedAs(name) || isWholeExport(node)) return place;
    if (seen.has(`${place.offset} ${path}`)) return undefined;
    seen.add(`${place.offset} ${path}`);
    const { initializer, right, propertyName } = node as Partial<
      Record<"initializer" | "right" | "propertyName", ts.Node>
    >;
    const source = propertyName ?? initializer ?? right ?? name;
    const last = ts.isPropertyAccessExpression(source) ? source.name : source;
    const [next] = await this.spellingsAt(path, [last.getStart()]);
    const others = next?.means.filter((handle) => !use.own.some((own) => keyOf(own) === keyOf(handle)));
    return next && this.declarationOf({ ...next, means: others ?? [] }, seen);
  }
}

const namesByPrograms = new WeakMap<Programs, Names>();

async function namesOf(context: Context, path: string): Promise<Names> {
  const programs = await programsOf(context, [path]);
  return remembered(namesByPrograms, programs, () => new Names(programs));
}

/** `context` has the scripts of components as files of their own. */
async function usesInScripts(context: Context, { path, offset }: Place, name: string): Promise<Usage[]> {
  const names = await namesOf(context, path);
  const [start] = await names.spellingsAt(path, [offset]);
  if (!start) return [];
  const member = name === "constructor" ? ancestorOf(start.node, ts.isConstructorDeclaration) : undefined;
  const uses: Usage[] = member
    ? await constructions(names, path, member.parent as ts.ClassLikeDeclaration, new Set())
    : await names.usesOf(path, start);
  const all: Usage[] = [...uses, { path, offset, name, role: "declaration" }];
  const byPlace = new Map(all.map((use) => [`${use.offset} ${use.path}`, use]));
  return [...byPlace.values()].map(({ path, offset, name, role, isUnknown }) => ({
    path: realPathOf(path),
    offset,
    name,
    role,
    isUnknown,
  }));
}

export const resolver: Resolver = {
  async usesOf(context, place, name) {
    const workspace = await withEmbeddedScripts(context.workspace, name);
    const uses = await usesInScripts({ ...context, workspace }, place, name);
    const importers = new Set(
      uses.filter((use) => use.role === "import" && use.name === name).map(({ path }) => path),
    );
    const marked = await markupUses(
      context.workspace,
      name,
      importers,
      !uses.some(({ role }) => role === "import"),
    );
    return [
      ...uses,
      ...marked.map(
        (each): Usage => ({
          path: each.path,
          offset: each.offset,
          name,
          role: "use",
          isUnknown: isUnsure(each),
        }),
      ),
    ];
  },

  async declarationsOf(context, path, offsets) {
    const names = await namesOf(context, path);
    const spellings = await names.spellingsAt(path, offsets);
    return Promise.all(spellings.map((each) => each && names.declarationOf(each)));
  },

  async implementationsOf(context, { path, offset }) {
    const names = await namesOf(context, path);
    const [start] = await names.spellingsAt(path, [offset]);
    return start ? implementationsOf(names, start) : [];
  },
};
