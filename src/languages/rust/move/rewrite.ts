// The changes of one move, gathered against the files as they are: paths, imports, visibilities and modules.

import { posix } from "node:path";
import { applyEdits, editedRange, editsBetween, lineEndingOf, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { append, groupBy, remembered } from "../../../base/maps";
import { pathText, say, someOf, type Wording } from "../../../base/message";
import { isUnder } from "../../../base/project";
import type { Changes } from "../../../refactor/changes";
import type { Moves } from "../../../refactor/moving";
import { Access, type ModulePath, startsWith } from "./access";
import { type Crate, conditionsOf, type Module, type ModuleDeclaration } from "./crates";
import { type Address, isPrivate, type Names, type Reference } from "./names";
import { namesOf, type Segment, type Use } from "./paths";
import { appended, declared } from "./placement";
import type { Item, RustFile } from "./source-file";
import {
  cutting,
  type Entry,
  entryOf,
  fitsAmong,
  insertedUses,
  isNested,
  type NewEntry,
  rewrittenUse,
  withoutCuts,
} from "./use-edits";

const { basename, dirname } = posix;
const MAX_LISTED = 8;

/** An import that a module needs. */
export interface Want {
  address: Address;
  local: string;
  /** `cfg` attributes. */
  conditions: string[];
  visibility?: string;
  /** Only the compiler can tell whether it is used. */
  isDoubtful?: boolean;
  /** The import that it copies, whose style it keeps. */
  like?: Reference;
}

/** Code that goes from one module to another. */
export interface Transfer {
  source: Module;
  dest: Module;
  pieces: Range[];
}

export const isModuleName = (name: string): boolean =>
  /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name) &&
  !/^(_|abstract|as|async|await|become|box|break|const|continue|crate|do|dyn|else|enum|extern|false|final|fn|for|if|impl|in|let|loop|macro|match|mod|move|mut|override|priv|pub|ref|return|[sS]elf|static|struct|super|trait|true|try|type|typeof|unsafe|unsized|use|virtual|where|while|yield)$/.test(
    name,
  );

/** The module whose file is `path`, without the extension or `/mod.rs`. */
export function folderOfModule(path: string): string {
  const folder = path.replace(/(\/mod)?\.rs$/, "");
  if (!isModuleName(basename(folder)))
    throw new Refusal(
      say`"${basename(folder)}" cannot name a Rust module; choose another path than ${pathText(path)}`,
    );
  return folder;
}

export class Rewrite {
  readonly access = new Access();
  /** The modules that get another parent or name. */
  readonly places = new Map<Module, { parent: Module; name: string }>();
  /** By file, the imports that may be unused afterwards, as `path local`. */
  readonly doubts = new Map<string, string[]>();
  private readonly edits = new Map<RustFile, Map<string, TextEdit>>();
  private readonly entries = new Map<Use, { file: RustFile; list: (Entry | undefined)[] }>();
  private readonly wants = new Map<Module, Map<string, Want>>();
  private readonly doubted = new Set<Reference>();
  /** The modules that need a declaration, each with the lines that go above it. */
  private readonly undeclared = new Map<Module, string>();

  constructor(readonly names: Names) {}

  private placeOf(module: Module): { parent?: Module; name: string } {
    return this.places.get(module) ?? module;
  }

  /** Its path after the move. */
  pathOf(module: Module): ModulePath {
    const { parent, name } = this.placeOf(module);
    return parent ? [...this.pathOf(parent), name] : [];
  }

  edit(file: RustFile, ...edits: TextEdit[]): void {
    // A file of several crates is visited once for each.
    for (const edit of edits)
      remembered(this.edits, file, () => new Map()).set(
        `${edit.start} ${edit.end} ${edit.start === edit.end && edit.text}`,
        edit,
      );
  }

  private entriesOf(file: RustFile, use: Use): (Entry | undefined)[] {
    return remembered(this.entries, use, () => ({ file, list: use.leaves.map((leaf) => entryOf(leaf)) }))
      .list;
  }

  private indexOf = ({ use, segments }: Reference): number =>
    (use as Use).leaves.findIndex((leaf) => leaf.segments === segments);

  /** Gives a path other names, or with none, removes an import. */
  respell(
    reference: Reference,
    names: string[] | undefined,
    alias: string | undefined = reference.alias,
  ): void {
    const { use, segments, module, isImplied } = reference;
    if (isImplied || (String(names) === String(namesOf(reference)) && alias === reference.alias)) return;
    const [first, last] = [segments[0], segments.at(-1)] as [Segment, Segment];
    if (use)
      this.entriesOf(module.file, use)[this.indexOf(reference)] = names && {
        ...entryOf(reference, names),
        alias,
      };
    else this.edit(module.file, { start: first.start, end: last.end, text: (names as string[]).join("::") });
  }

  doubt(leaf: Reference): void {
    this.doubted.add(leaf);
  }

  /** Makes a module and those above it visible in `user`, which is undefined for another crate. */
  expose(module: Module, user: Module | undefined): void {
    const { parent } = this.placeOf(module);
    if (!parent) return;
    this.access.require(
      module.declaration as ModuleDeclaration,
      this.pathOf(parent),
      user && this.pathOf(user),
    );
    this.expose(parent, user);
  }

  /** How code in `home` names an address, in the manner of `like`. */
  spell(home: Module, { module, names }: Address, like?: Reference): string[] {
    if (!module) return names;
    const first = like?.segments[0]?.name ?? this.habitOf(home);
    const [here, path] = [this.pathOf(home), [...this.pathOf(module), ...names]];
    const start = like && this.names.resolve(like, "prefix")[0];
    const byCrateName = start?.module && !start.module.parent && !/^(self|super|\$?crate)$/.test(first);
    const isForeign = home.crate !== module.crate || (like?.isDoc && byCrateName);
    this.expose(module, isForeign ? undefined : home);
    if (isForeign)
      return [
        byCrateName && start.module?.crate === module.crate ? first : (module.crate.name as string),
        ...path,
      ];
    const isBelow = startsWith(path, here) && path.length > here.length;
    const rest = path.slice(here.length);
    if (first === "$crate") return [first, ...path];
    if (isBelow && first === "self") return ["self", ...rest];
    const isBare =
      first !== "crate" && like && rest.length > 1 && (home.crate.edition !== "2015" || !like.use);
    if (isBelow && isBare) return rest;
    const isBeside = here.length > 0 && !isBelow && startsWith(path, here.slice(0, -1));
    return first === "super" && isBeside ? ["super", ...path.slice(here.length - 1)] : ["crate", ...path];
  }

  private habitOf(module: Module): string {
    const firsts = this.names.importsOf(module).map(({ segments }) => segments[0]?.name);
    return ["crate", "super", "self"].find((name) => firsts.includes(name)) ?? "crate";
  }

  /** An import that several places want has only the conditions that they share. */
  want(module: Module, want: Want): void {
    const wants = remembered(this.wants, module, () => new Map());
    const { address, local } = want;
    const key = `${address.module && this.pathOf(address.module)} ${address.names} ${local}`;
    const known: Want = wants.get(key) ?? want;
    const given = conditionsOf(module);
    wants.set(key, {
      ...known,
      conditions: [...new Set(want.conditions)].filter(
        (each) => known.conditions.includes(each) && !given.includes(each),
      ),
      visibility: known.visibility ?? want.visibility,
      isDoubtful: known.isDoubtful && want.isDoubtful,
    });
  }

  declare(module: Module, above: string): void {
    this.undeclared.set(module, above);
  }

  /** The module whose children lie in `folder`. It is made if there is none, with those above it. */
  moduleOf(crate: Crate, folder: string, path?: string, header?: string): Module {
    const known = crate.modules.filter((each) => each.folder === folder);
    const found = known.find(({ isPinned }) => !isPinned) ?? known[0];
    if (found && !path) return found;
    const { crates } = this.names;
    const [root] = crate.modules as [Module];
    if (
      found ||
      !isUnder(root.folder, folder) ||
      crates.all.some((other) => other !== crate && other.modules[0]?.folder === folder)
    )
      throw new Refusal(
        say`${pathText(path ?? folder)} cannot be a module of the crate at ${pathText(root.file.path)}; choose another path in ${pathText(root.folder)}`,
      );
    const name = basename(folderOfModule(`${folder}.rs`));
    const parent = this.moduleOf(crate, dirname(folder));
    this.refuseIfTaken(parent, name);
    const usesModFiles = crate.modules.some(({ file }) => basename(file.path) === "mod.rs");
    const file = crates.file(path ?? (usesModFiles ? `${folder}/mod.rs` : `${folder}.rs`), header);
    const declaration = { file: parent.file, start: 0, end: 0, nameStart: 0, visibility: "" };
    const module = crates.load({ crate, name, parent, folder, declaration }, file.path);
    this.declare(module, "");
    return module;
  }

  isTaken(module: Module, name: string): boolean {
    const step = this.names.lookUp(module, name, "prefix");
    return (step !== undefined && !step.globs.length) || this.names.usesUnbound(module, name, "prefix");
  }

  refuseIfTaken(module: Module, name: string): void {
    if (this.isTaken(module, name))
      throw new Refusal(
        say`${name} already means something else in ${pathText(module.file.path)}; choose another name`,
      );
  }

  private writeImports(module: Module, wants: Want[], model: Module): TextEdit[] {
    const { file } = module;
    const usesOf = (owner: Module): Use[] =>
      [...new Set(this.names.importsOf(owner).map(({ use }) => use as Use))]
        .filter((use) => !use.isExternCrate)
        .sort((a, b) => a.start - b.start);
    const uses = usesOf(module);
    const plain = uses.filter((use) => isPrivate(use.visibility));
    const fresh: NewEntry[] = [];
    for (const { address, local, conditions, visibility, isDoubtful, like } of wants) {
      const names = [...this.spell(module, address, like), ...(local === "*" ? ["*"] : [])];
      const entry = { names, alias: names.at(-1) === local ? undefined : local };
      if (isDoubtful) append(this.doubts, file.path, `${names.join("::")} ${local}`);
      const head = conditions.map((each) => `${each}\n`).join("") + (visibility ? `${visibility} ` : "");
      const fits = (use: Use): boolean =>
        !file.attributesAt(use.start).length &&
        fitsAmong(
          entry,
          this.entriesOf(file, use).filter((each) => !!each),
          isNested(file, use),
        );
      const host = head ? undefined : plain.find(fits);
      if (host) this.entriesOf(file, host).push(entry);
      else fresh.push({ ...entry, head });
    }
    const nests = usesOf(model).some((use) => isNested(model.file, use));
    return fresh.length ? insertedUses(module, plain.length ? plain : uses, fresh, nests) : [];
  }

  private declarationOf(module: Module, above: string): TextEdit {
    const { parent, name } = this.placeOf(module) as { parent: Module; name: string };
    const visibility = this.access.visibilityOf(module.declaration as ModuleDeclaration);
    const line = `${above}${visibility && `${visibility} `}mod ${name};`;
    return declared(parent, name, line, this.names, (sibling) => !this.undeclared.has(sibling));
  }

  /** Turns all that was gathered into edits. New imports are laid out as those of `model` are. */
  private settle(model?: Module): void {
    for (const [module, wants] of this.wants)
      this.edit(module.file, ...this.writeImports(module, [...wants.values()], model ?? module));
    for (const leaf of this.doubted) {
      const entry = this.entriesOf(leaf.module.file, leaf.use as Use)[this.indexOf(leaf)];
      if (entry)
        append(
          this.doubts,
          leaf.module.file.path,
          `${entry.names.join("::")} ${entry.alias ?? entry.names.at(-1)}`,
        );
    }
    for (const [use, { file, list }] of this.entries) this.edit(file, ...rewrittenUse(file, use, list));
    for (const [module, above] of this.undeclared)
      this.edit((this.placeOf(module).parent as Module).file, this.declarationOf(module, above));
    const written = new Set<unknown>([...this.undeclared.keys()].map(({ declaration }) => declaration));
    for (const [widened, text] of this.access.widened) {
      const { file, start, visibility } = widened;
      if (!written.has(widened))
        this.edit(file, { start, end: start + visibility.length, text: visibility ? text : `${text} ` });
    }
  }

  /** The new text of each file that changes, by its old path. */
  texts(transfer?: Transfer): Map<string, string> {
    this.settle(transfer?.source);
    const editsOf = (file: RustFile): TextEdit[] => [...(this.edits.get(file)?.values() ?? [])];
    const all = new Map(
      [...this.edits.keys(), ...[...this.undeclared.keys()].map(({ file }) => file)].map((file) => [
        file,
        editsOf(file),
      ]),
    );
    if (transfer) {
      const { source, dest, pieces } = transfer;
      const { file } = source;
      const cuts = pieces.map((piece) => cutting(file, piece));
      const isInside = ({ start, end, text }: TextEdit): boolean =>
        pieces.some(
          (piece) =>
            (start > piece.start || (start === piece.start && !text.endsWith("\n"))) && end <= piece.end,
        );
      const { true: inner = [], false: outer = [] } = Object.fromEntries(
        groupBy(editsOf(file), (edit) => String(isInside(edit))),
      );
      const code = pieces.map((piece, i) => {
        const gap = i ? (cuts[i - 1]?.end === cuts[i]?.start ? "\n" : "\n\n") : "";
        return gap + editedRange(file.text, piece, inner);
      });
      all.set(file, [...outer, ...cuts]);
      all.set(dest.file, [...editsOf(dest.file), appended(dest, code.join(""), editsOf(dest.file))]);
    }
    return new Map([...all].map(([file, edits]) => [file.path, withoutCuts(applyEdits(file.text, edits))]));
  }

  warnings(): Wording[] {
    const names = [...this.access.widened.keys()].flatMap((each) => {
      const { name, owner } = each as Partial<Item>;
      return name ? (owner ? `${owner}::${name}` : name) : [];
    });
    return names.length
      ? [say`these are now visible outside their module: ${someOf(names, MAX_LISTED)}`]
      : [];
  }

  /** `like` is the file whose line endings a new one gets. */
  changes(texts: Map<string, string>, like: string, moves: Moves = new Map()): Changes["files"] {
    const { workspace } = this.names.crates;
    const files: Changes["files"] = new Map();
    for (const [path, text] of texts) {
      const [moved, old] = [moves.get(path), workspace.exists(path) ? workspace.text(path) : undefined];
      const create = text.replaceAll("\n", lineEndingOf(old ?? workspace.read(like) ?? ""));
      if (moved) files.set(moved, { create, movedFrom: path });
      else files.set(path, old === undefined ? { create } : { edits: editsBetween(old, text) });
    }
    return files;
  }
}
