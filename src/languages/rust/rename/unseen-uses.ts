// The uses that neither rust-analyzer nor the compiler sees: under other `cfg`s, in doc-tests and in doc links.
// rust-analyzer is asked about a copy in which those conditions are blank, and the doc-tests are functions.

import { posix } from "node:path";
import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { holds } from "../../../base/lines";
import { append, groupBy } from "../../../base/maps";
import { say } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf, linesOf, pathAndLine, wordOffsets } from "../../../base/places";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { isUnlikely } from "../../../refactor/likelihood";
import type { Edits, UnsureRename } from "../../../refactor/renaming";
import { editsAt } from "../../../refactor/renaming";
import { lineStart } from "../../../syntax/indentation";
import type { Analyzer } from "../analyzer";
import { conditionsAt, regionsIn } from "../check/conditions";
import { lex } from "../lexical";
import { parseManifest, tableOf } from "../project/manifest";
import type { Packages } from "../project/packages";
import { INSTALL_SOURCES } from "../tools";
import { docTestsIn } from "./doc-tests";
import { type Mention, mentionsIn, unconditional } from "./mentions";
import type { Rename } from "./missed-uses";

const LACKS_SOURCES = `rust-analyzer lacks the standard library's sources; ${INSTALL_SOURCES}`;

export class UnseenUses {
  readonly edits: Edits = new Map();
  readonly unsure: UnsureRename[] = [];
  /** The places that declare the symbol or use it. */
  private readonly known: Set<string>;
  private mentions: Mention[] = [];
  private declarations: Mention[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly analyzer: Analyzer,
    private readonly packages: Packages,
    private readonly rename: Rename,
  ) {
    this.known = new Set(
      [...rename.edits].flatMap(([path, edits]) =>
        edits.flatMap(({ start, end }) =>
          wordOffsets(this.textOf(path).slice(start, end), rename.from).map((at) =>
            keyOf({ path, offset: start + at }),
          ),
        ),
      ),
    );
  }

  private textOf(path: string): string {
    return linesOf(this.workspace, path).text;
  }

  private editOf({ path, offset, isShorthand }: Place & { isShorthand?: boolean }): Edits {
    const { from, to } = this.rename;
    const isField = this.declarations.some(({ role }) => role?.startsWith("field"));
    // `from: to` becomes shorthand again.
    const long = `${from}: ${to}`;
    const text = this.textOf(path);
    const isLong = text.startsWith(long, offset) && /^\s*[,}]/.test(text.substr(offset + long.length, 80));
    if (
      isField &&
      isLong &&
      !this.mentions.some((each) => each.role && keyOf(each) === keyOf({ path, offset }))
    )
      return editsAt([{ path, offset }], long, to);
    return editsAt(
      [{ path, offset }],
      from,
      !isShorthand ? to : isField ? `${to}: ${from}` : `${from}: ${to}`,
    );
  }

  private take(mention: Place & { isShorthand?: boolean }): void {
    this.known.add(keyOf(mention));
    for (const [path, [edit]] of this.editOf(mention)) append(this.edits, path, edit as TextEdit);
  }

  private get open(): Mention[] {
    return this.mentions.filter((mention) => !this.known.has(keyOf(mention)));
  }

  /** For a name that does not resolve. If nothing else in reach has it, it can only be the symbol. */
  private guess(mention: Place & { isShorthand?: boolean }, reason: string, mayBeCertain: boolean): void {
    const { path, offset } = mention;
    const text = this.textOf(path);
    const before = text.slice(Math.max(0, offset - 80), offset);
    const after = text.substr(offset + this.rename.from.length, 20);
    const owners = this.declarations.flatMap(({ owner }) => owner || []);
    const isField = this.declarations.some(({ role }) => role?.startsWith("field"));
    const [isDotted, isCalled] = [/(?<!\.)\.\s*$/.test(before), /^\s*(\(|::<)/.test(after)];
    const isKey = mention.isShorthand || /^\s*:(?!:)/.test(after);
    const isMethod = this.declarations.some(({ role, owner }) => owner && role?.startsWith("function"));
    const canBe = isField
      ? (isDotted && !isCalled) || isKey
      : isMethod
        ? (isDotted && isCalled) || before.endsWith("::")
        : !isDotted;
    if (!canBe) return;
    const rivals = this.open.filter(
      ({ role, scope }) => role !== undefined || (scope && !owners.length && holds(scope, offset)),
    );
    const qualifier = /(\w+)(::<[^>]*>)?::$/.exec(before)?.[1];
    const isOurs = qualifier !== undefined && ["Self", "crate", "super", ...owners].includes(qualifier);
    // Only a trait's member can be reached through another type's name, unless that is an alias.
    const isAlias = new RegExp(`\\b(type|as) ${qualifier}\\b`).test(text);
    const isOtherType = !isOurs && !isAlias && /^\p{Lu}/u.test(qualifier ?? "");
    if (isOtherType && !this.declarations.some(({ isInTrait }) => isInTrait)) return;
    // The standard library's names are mostly one short word.
    const isInLibrary =
      (isDotted || qualifier !== undefined) && !isOurs && !/_|\p{Ll}\p{Lu}/u.test(this.rename.from);
    if (mayBeCertain && !rivals.length && (isOurs || (!isDotted && !qualifier && !isField))) {
      this.take(mention);
      return;
    }
    const namesakes = { owners, rivals: rivals.map(({ owner }) => owner ?? ""), isInLibrary };
    const fits = qualifier && owners.length ? isOurs : undefined;
    this.unsure.push({
      path,
      offset,
      reason,
      isUnlikely: isUnlikely(namesakes, { receiver: before, text, fits }),
      edits: this.editOf(mention),
    });
  }

  /** Whether a name in `probed` means the symbol. Undefined if it does not resolve. */
  private async means(probed: Workspace, place: Place, local?: Range): Promise<boolean | undefined> {
    const { analyzer } = this;
    const found = await analyzer.locate(probed, place);
    if (!found.length) return undefined;
    const places = analyzer.server.placesOf(probed, found);
    const isOurs = (each: Place): boolean => this.known.has(keyOf(each));
    if (places.some(isOurs)) return true;
    // An implementation leads to itself, and its declaration is the trait's.
    const isItself = places.some(
      (each) =>
        each.path === place.path && (each.offset === place.offset || (local && holds(local, each.offset))),
    );
    return (
      isItself &&
      analyzer.server.placesOf(probed, await analyzer.locate(probed, place, "declaration")).some(isOurs)
    );
  }

  private probed(texts: Map<string, string>): Workspace {
    const allowed = [...texts].filter(([path]) => this.workspace.mayQuote(path));
    return this.workspace.withStates(allowed.map(([path, text]) => [path, { bytes: Buffer.from(text) }]));
  }

  /** The `mod` items that lead to a file. */
  private async modulesOver(path: string): Promise<Place[]> {
    const folder = this.packages.ownerOf(path) ?? ".";
    const names = posix
      .relative(folder, path)
      .replace(/(\/mod)?\.rs$/, "")
      .split("/")
      .map(escapeRegExp);
    const pattern = new RegExp(
      `\\bmod\\s+(${names.join("|")})\\s*;|\\bpath\\s*=\\s*"[^"]*\\b${names.at(-1)}\\.rs"`,
      "g",
    );
    return this.packages
      .sourcesOf(folder)
      .flatMap((source) =>
        Array.from(this.textOf(source).matchAll(pattern), ({ index }) => ({ path: source, offset: index })),
      );
  }

  private async isInConditionalModule(path: string): Promise<boolean> {
    const isConditional = ({ path: file, offset }: Place): boolean => {
      const text = this.textOf(file);
      return (
        conditionsAt(regionsIn(lex(text)), offset).length > 0 ||
        text.slice(lineStart(text, offset), offset).includes("cfg_attr")
      );
    };
    return (await this.modulesOver(path)).some(isConditional);
  }

  /** The declarations that stand for the symbol where it is not compiled. */
  private async takeVariants(unresolved: Set<Mention>): Promise<void> {
    for (const mention of this.open.filter(({ role }) => role)) {
      const { path, role, nesting } = mention;
      const alike = this.declarations.filter((each) => each.role === role);
      const isBeside = (each: Mention): boolean =>
        each.path === path && each.nesting === nesting && each.isConditional;
      if (mention.isConditional && alike.some(isBeside)) this.take(mention);
      else if (unresolved.has(mention))
        for (const each of alike) {
          const isSibling =
            posix.dirname(each.path.replace(/\/mod\.rs$/, "")) ===
            posix.dirname(path.replace(/\/mod\.rs$/, ""));
          const isAlternative =
            each.path === path
              ? each.isConditional && !/\btests?\b/.test(nesting)
              : await this.isInConditionalModule(each.path);
          if (isSibling && isAlternative && !this.known.has(keyOf(mention))) this.take(mention);
        }
    }
  }

  private async sortCode(): Promise<void> {
    const { workspace, analyzer } = this;
    const unresolved = new Set<Mention>();
    for (const mention of this.open.filter(({ kind }) => kind !== "text" && kind !== "path")) {
      const answer = await this.means(workspace, mention);
      if (answer === undefined && mention.kind !== "link") unresolved.add(mention);
      else if (answer && mention.kind === "link") this.take(mention);
    }
    await this.takeVariants(unresolved);
    const hidden: Mention[] = [];
    const switches: Place[] = [];
    for (const mention of this.open.filter((each) => unresolved.has(each))) {
      const { path, offset, kind, isConditional, role, binder } = mention;
      if (binder !== undefined && !this.known.has(keyOf({ path, offset: binder }))) continue;
      const text = this.textOf(path);
      const modules = await this.modulesOver(path);
      const isLoose = !modules.length && /(^|\/)src\/(?!bin\/|(lib|main)\.rs$)/.test(path);
      if (isConditional || (await this.isInConditionalModule(path))) {
        hidden.push(mention);
        switches.push(mention, ...modules);
      } else if (role) continue;
      else if (/\$crate::(\w+::)*$/.test(text.slice(Math.max(0, offset - 80), offset)))
        this.guess(mention, "in a macro that nothing here calls", true);
      else if (isLoose && kind === "code") this.guess(mention, "no target includes this file", true);
      else if (!analyzer.hasStandardLibrary && !this.isCompiled) this.guess(mention, LACKS_SOURCES, false);
    }
    const texts = [...groupBy(switches, ({ path }) => path)].map(([path, here]): [string, string] => [
      path,
      unconditional(
        this.textOf(path),
        here.map(({ offset }) => offset),
      ),
    ]);
    const probed = this.probed(new Map(texts));
    for (const mention of hidden) {
      const answer = await this.means(probed, mention);
      if (answer) this.take(mention);
      // The compiler has seen the tests.
      else if (
        answer === undefined &&
        mention.kind === "code" &&
        !mention.role &&
        !this.isOnlyInTests(mention)
      )
        this.guess(mention, "under a cfg that is off here", true);
    }
    for (const mention of this.open.filter(({ kind }) => kind === "path")) {
      const text = this.textOf(mention.path);
      const isOff =
        mention.isConditional &&
        /cfg_attr\([^\]]*$/.test(text.slice(Math.max(0, mention.offset - 300), mention.offset));
      if (isOff) this.guess(mention, "a path in an attribute that is off here", true);
    }
  }

  /** A local's lost use may still compile, as one of a variable that it shadowed. No other's does. */
  private get isCompiled(): boolean {
    return !this.mentions.some((mention) => mention.scope && this.known.has(keyOf(mention)));
  }

  private isOnlyInTests({ path, offset }: Place): boolean {
    const conditions = conditionsAt(regionsIn(lex(this.textOf(path))), offset);
    return conditions.length > 0 && conditions.every((condition) => condition === "test");
  }

  private async sortDocTests(paths: string[]): Promise<void> {
    const { from } = this.rename;
    const texts = new Map<string, string>();
    const copies: { place: Place; copy: Place; range: Range }[] = [];
    for (const path of paths) {
      const folder = this.packages.ownerOf(path) ?? ".";
      const manifest = parseManifest(this.workspace.read(posix.join(folder, "Cargo.toml")));
      const root = posix.join(folder, String(tableOf(manifest.lib).path ?? "src/lib.rs"));
      const crate = String(tableOf(manifest.lib).name ?? tableOf(manifest.package).name).replaceAll("-", "_");
      const isTested =
        path.endsWith(".rs") ||
        this.packages
          .sourcesOf(folder)
          .some((source) => this.textOf(source).includes(`${posix.basename(path)}"`));
      for (const { start, code } of isTested && this.workspace.exists(root)
        ? docTestsIn(path, this.textOf(path))
        : []) {
        const offsets = wordOffsets(lex(code).bare, from);
        if (!offsets.length) continue;
        const text = `${texts.get(root) ?? `${this.textOf(root)}\nextern crate self as ${crate};`}\nmod doc_test_${copies.length} { fn main() {\n`;
        texts.set(root, `${text}${code}}}`);
        const range = { start: text.length, end: text.length + code.length };
        for (const offset of offsets)
          copies.push({
            place: { path, offset: start + offset },
            copy: { path: root, offset: text.length + offset },
            range,
          });
      }
    }
    const probed = this.probed(texts);
    const spelt = new Map<string, Mention>();
    for (const [path, text] of texts)
      for (const each of await mentionsIn(path, text, from)) spelt.set(keyOf(each), each);
    for (const { place, copy, range } of copies.filter((each) => !this.known.has(keyOf(each.place)))) {
      const { isShorthand, binder } = spelt.get(keyOf(copy)) ?? {};
      if (binder !== undefined) continue;
      const mention = { ...place, isShorthand };
      const answer = await this.means(probed, copy, range);
      if (answer) this.take(mention);
      else if (answer === undefined) this.guess(mention, "in a doc-test, where its type is not known", true);
    }
  }

  /** Where the server is blind, a local's new name may capture a use that nothing reports. */
  private async refuseUnseenCapture(locals: Mention[]): Promise<void> {
    const { to } = this.rename;
    for (const { path, scope } of locals)
      for (const mention of await mentionsIn(path, this.textOf(path), to)) {
        const mayBeUse = /code|format/.test(mention.kind) && holds(scope as Range, mention.offset);
        if (mayBeUse && (await this.means(this.workspace, mention)) === undefined)
          throw new Refusal(
            say`the "${to}" at ${pathAndLine(this.workspace, mention)} may be captured: ${LACKS_SOURCES}`,
          );
      }
  }

  async find(): Promise<this> {
    const { workspace, packages } = this;
    const { places, from, edits } = this.rename;
    const affected = packages.affectedBy([...edits.keys()]);
    const paths = (await workspace.filesContaining(from)).filter(
      (path) => /\.(rs|md)$/.test(path) && affected.has(packages.ownerOf(path) ?? ""),
    );
    for (const path of paths.filter((each) => each.endsWith(".rs")))
      this.mentions.push(...(await mentionsIn(path, this.textOf(path), from)));
    const own = this.mentions.filter((mention) => this.known.has(keyOf(mention)));
    this.declarations = own.filter(({ role }) => role);
    const locals = this.declarations.length ? [] : own.filter(({ scope }) => scope);
    const isInScope = ({ path, offset }: Place): boolean =>
      locals.length
        ? locals.some((local) => local.path === path && holds(local.scope as Range, offset))
        : this.declarations.length > 0 || places.some((place) => place.path === path);
    // A local variable is no use of an item or a member, so the server need not be asked.
    const mayBeUse = (mention: Mention): boolean =>
      mention.binder === undefined || !this.declarations.length || own.includes(mention);
    this.mentions = this.mentions.filter((mention) => isInScope(mention) && mayBeUse(mention));
    if (!this.analyzer.hasStandardLibrary) await this.refuseUnseenCapture(locals);
    await this.sortCode();
    if (this.declarations.length) await this.sortDocTests(paths);
    return this;
  }
}
