// Which files of a tree an import stands for. Paths in here are absolute, so that a part of a project resolves too.
import { posix } from "node:path";
import { attempt } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { append, remembered } from "../base/maps";
import { folderHolding, foldersAbove } from "../base/project";
import { isTestPath } from "./left-out";
import type { IndexedFile, Tree } from "./tree-index";
import { familyOf } from "./uses";

const { basename, dirname, join } = posix;
const MAX_SUFFIX_PARTS = 8;

type Found = IndexedFile[] | undefined;

export const stemOf = (path: string): string => path.replace(/(\.d)?\.\w+$/, "");
/** Empty where it cannot be read. */
export const textOf = (path: string): string => attempt(() => decode(readUserFile(path))) ?? "";

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Files by a path that names them: their own without its extension, or their folder's. */
class Places {
  readonly files = new Map<string, IndexedFile[]>();
  private bySuffix?: Map<string, string[]>;

  /** The place nearest to `from` whose path ends in `suffix`. */
  ending(suffix: string, from: string, isRoot: (base: string) => boolean = () => true): Found {
    this.bySuffix ??= this.indexSuffixes();
    let best: string | undefined;
    for (const place of this.bySuffix.get(suffix) ?? [])
      if (
        (!best || sharedLength(place, from) > sharedLength(best, from)) &&
        isRoot(place.slice(0, -suffix.length - 1))
      )
        best = place;
    return this.files.get(best ?? "");
  }

  private indexSuffixes(): Map<string, string[]> {
    const index = new Map<string, string[]>();
    for (const place of this.files.keys()) {
      const parts = place.split("/");
      for (let count = 1; count < parts.length && count <= MAX_SUFFIX_PARTS; count++)
        append(index, parts.slice(-count).join("/"), place);
    }
    return index;
  }
}

export class ImportResolver {
  private readonly places = new Map<string, Places>();
  /** The folder of each npm package and Go module, by its name. */
  private readonly packages = new Map<string, string>();
  private readonly answers = new Map<string, IndexedFile[]>();

  constructor(private readonly tree: Tree) {
    for (const file of tree.files.filter(({ language, isData }) => language && !isData)) {
      const family = familyOf(file.language);
      const stem = stemOf(`${tree.root}/${file.path}`);
      const { files } = this.placesOf(family);
      if (family !== "go") append(files, stem, file);
      else if (!file.path.endsWith("_test.go")) append(files, dirname(stem), file);
      if (family !== "go" && /\/(index|__init__|mod|init)$/.test(stem)) append(files, dirname(stem), file);
      else if (family === "other" && !isTestPath(file.path))
        append(this.placesOf("folders").files, dirname(stem), file);
    }
    const manifests = [...tree.others, ...tree.files.map(({ path }) => path)]
      .filter((path) => /(^|\/)(go\.mod|package\.json|Cargo\.toml)$/.test(path))
      .map((path) => join(tree.root, path));
    const module = folderHolding(tree.root, ["go.mod"]);
    for (const path of module ? [join(module, "go.mod"), ...manifests] : manifests) {
      const name = /(?:^module\s+"?|"name"\s*:\s*"|^name\s*=\s*")([^\s"]+)/m.exec(textOf(path))?.[1];
      if (name) this.packages.set(path.endsWith(".toml") ? name.replaceAll("-", "_") : name, dirname(path));
    }
  }

  /** Several files for a package, and none for what lies outside the tree. */
  resolve(file: IndexedFile, specifier: string): IndexedFile[] {
    const family = familyOf(file.language);
    const path = `${this.tree.root}/${file.path}`;
    const folder = dirname(path);
    const key = `${family}\0${family === "go" ? "" : family === "rust" ? path : folder}\0${specifier}`;
    return remembered(this.answers, key, () => this.find(family, specifier, path) ?? []);
  }

  private find(family: string, specifier: string, path: string): Found {
    if (family === "ecma") return this.ecma(specifier, dirname(path));
    if (family === "go") return this.go(specifier);
    if (family === "python") return this.python(specifier, dirname(path));
    return family === "rust" ? this.rust(specifier, path) : this.bySuffix(specifier, dirname(path));
  }

  private placesOf(family: string): Places {
    return remembered(this.places, family, () => new Places());
  }

  /** The folder of the package that `specifier` starts with, and the rest of it. */
  private inPackage(specifier: string): [folder: string, rest: string] | undefined {
    const name = [specifier, ...foldersAbove(specifier)].find((prefix) => this.packages.has(prefix));
    return name === undefined ? undefined : [this.packages.get(name) as string, specifier.slice(name.length)];
  }

  private ecma(specifier: string, folder: string): Found {
    const places = this.placesOf("ecma");
    const bare = specifier.replace(/\.([cm]?[jt]sx?|vue)$|\/$/, "");
    if (bare.startsWith(".")) return places.files.get(join(folder, bare));
    const [home, rest] = this.inPackage(bare) ?? [];
    if (home) return places.files.get(`${home}/src${rest}`) ?? places.files.get(home + rest);
    // An alias or a base URL. A single word is a package, whatever the files here are called.
    if (!bare.includes("/")) return undefined;
    return places.ending(bare.replace(/^([@~#$]\/?|\/)/, ""), folder);
  }

  private go(specifier: string): Found {
    const places = this.placesOf("go");
    const [home, rest] = this.inPackage(specifier) ?? this.inPackage(`std/${specifier}`) ?? [];
    if (home) return places.files.get(home + rest);
    const parts = specifier.split("/");
    if (folderHolding(this.tree.root, ["go.mod"])) return undefined;
    return parts.map((_, at) => places.ending(parts.slice(at).join("/"), "")).find(Boolean);
  }

  private python(specifier: string, folder: string): Found {
    const places = this.placesOf("python");
    const dots = specifier.search(/[^.]|$/);
    const path = specifier.slice(dots).replaceAll(".", "/");
    if (dots) {
      const base = join(folder, "../".repeat(dots - 1), ".");
      return places.files.get(join(base, path)) ?? places.files.get(`${base}/__init__`);
    }
    return places.ending(path, folder, (base) => !places.files.has(`${base}/__init__`));
  }

  private rust(specifier: string, path: string): Found {
    const { files } = this.placesOf("rust");
    const rootOf = (folder: string): Found => files.get(`${folder}/lib`) ?? files.get(`${folder}/main`);
    const parts = specifier.split("::");
    const own = stemOf(path).replace(/\/(mod|lib|main)$/, "");
    const other = this.packages.get(parts[0] as string);
    let base = own;
    if (parts[0] === "crate") base = foldersAbove(path).find(rootOf) ?? this.tree.root;
    else if (other) base = `${other}/src`;
    const isAnchored = other !== undefined || /^(crate|self|super)$/.test(parts[0] as string);
    if (isAnchored && parts[0] !== "super") parts.shift();
    for (; parts[0] === "super"; parts.shift()) base = dirname(base);
    // The last parts may be items, not modules.
    for (; parts.length; parts.pop()) {
      const found = files.get(join(base, ...parts));
      if (found) return found;
    }
    return isAnchored ? (files.get(base) ?? rootOf(base)) : undefined;
  }

  /** A path, as in `#include`, or a qualified name of a file, of something in it, or of its folder. */
  private bySuffix(specifier: string, folder: string): Found {
    const places = this.placesOf("other");
    const written = specifier.replace(/^[<"']|[>"']$/g, "");
    const named = (found: Found): Found => {
      const exact = found?.filter(({ path }) => basename(path) === basename(written));
      return exact?.length ? exact : found;
    };
    const name = written.replace(/::|[.\\]/g, "/").replace(/^\/+|\/[*_{].*$/g, "");
    return (
      named(places.files.get(join(folder, stemOf(written)))) ??
      places.ending(name, folder) ??
      this.placesOf("folders").ending(name, folder) ??
      named(places.ending(written.includes("/") ? stemOf(written) : dirname(name), folder)) ??
      // A namespace's first part is often mapped to a folder of another name.
      (name.split("/").length > 2 ? places.ending(name.slice(name.indexOf("/") + 1), folder) : undefined)
    );
  }
}
