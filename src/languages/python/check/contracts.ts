// The members that a protocol or an abstract class demands. Code can depend on one without spelling it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ripgrep } from "../../../base/ripgrep";
import { typeshedFolder } from "../project/layout";
import { wordsOf } from "./spelling";

/** For ripgrep and for `RegExp` alike. */
const DEMANDS = [
  String.raw`^[ \t]*class [^:]*\bProtocol\b[^:]*:.*\r?\n(?:(?:[ \t#].*)?(?:\r?\n|$))*`,
  String.raw`@[a-z.]*abstract[a-z]+\b[^:]*?\bdef [^(]+\(`,
  // Under another name, any class that follows may be one.
  String.raw`\bProtocol as [\s\S]*`,
].join("|");
const MEMBER = /\bdef\s+(\p{IDC}+)\s*((?:\[.*\])?\((?:[^()]|\([^()]*\))*\))?|^[ \t]+(\p{IDC}+)\s*[:=]/gmu;

/** Each member's name, with the words of its parameter lists. */
export type Contracts = ReadonlyMap<string, ReadonlySet<string>>;

function search(folder: string, ...filters: string[]): Promise<string> | string {
  const flags = [
    "--no-ignore",
    "--follow",
    "--multiline",
    "--only-matching",
    "--no-filename",
    "--no-unicode",
  ];
  return existsSync(join(folder, "/"))
    ? ripgrep(folder, [...flags, ...filters, "--regexp", DEMANDS, "./"])
    : "";
}

let standard: Promise<string> | string | undefined;

/** Of the project's `texts`, of the libraries in `folders`, and of the bundled stubs of the modules `imported`. */
export async function contractsIn(
  texts: string[],
  folders: string[],
  imported: string[],
): Promise<Contracts> {
  standard ??= search(join(typeshedFolder, "stdlib"));
  const stubs = imported.flatMap((name) => ["--glob", `*/${name}/**`, "--glob", `*/${name}.pyi`]);
  const libraries = await Promise.all([
    standard,
    stubs.length ? search(join(typeshedFolder, "stubs"), ...stubs) : "",
    ...folders.map((folder) => search(folder, "--type", "py")),
  ]);
  const own = texts.flatMap((text) =>
    /Protocol|abstract/.test(text) ? (text.match(new RegExp(DEMANDS, "gm")) ?? []) : [],
  );
  const contracts = new Map<string, Set<string>>();
  for (const [, method, list = "", field] of [...own, ...libraries].join("\n").matchAll(MEMBER)) {
    const name = (method ?? field) as string;
    contracts.set(name, new Set([...(contracts.get(name) ?? []), ...wordsOf(list)]));
  }
  return contracts;
}
