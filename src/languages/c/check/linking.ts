// The errors that only the linker would find: a use of something that no unit defines.
import { join } from "node:path";
import { attempt } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { inParallel } from "../../../base/parallel";
import { wordOffsets } from "../../../base/places";
import { requireTool, run } from "../../../base/processes";
import type { Workspace } from "../../../base/workspace";
import { withoutComments } from "../../../checking/changed-code";
import type { Diagnostic } from "../../../checking/checker";
import { mirror } from "../../../checking/mirror";
import { ENV } from "../../../checking/run-compiler";
import { readSymbols } from "../../../syntax/read-symbols";
import { type CodeSymbol, flatten, isDeclaration, isPrototype } from "../../../syntax/symbols";
import { c, cpp } from "../outline";
import { namesAnotherPlatform, type Project, unitsReaching } from "../project";
import { jobsIn } from "../project/settings";
import { C_SOURCES, HEADER } from "../tools";

const LINKED = /^(function|method|constructor|variable|constant)$/;
/** These may define a C symbol too. */
const OTHER_OBJECT_SOURCE = /\.([sS]|asm|mm?|cu|f\d*|rs|zig|go|[ly]y?)$/;
/** `nm`'s line: an address or spaces, the symbol's type, and its name. */
const NM_LINE = /^[\da-f ]+ ([A-Zu]) (.+)/gm;

/**
 * The names that may lack a definition. One was `removed` from a source file, or is `new` in a header, or has an
 * `altered` declaration there.
 */
export type Suspects = Map<string, "removed" | "new" | "altered">;

const wordOf = ({ name }: CodeSymbol): string =>
  name.replace(/.*(::|\.|~)/, "").replace(/^operator\b.*/, "operator");

async function linkedIn(workspace: Workspace, path: string): Promise<CodeSymbol[]> {
  const text = attempt(() => workspace.read(path)) ?? "";
  const { symbols } = await readSymbols(new Lines(text), path.endsWith(".c") ? c : cpp);
  const isWanted = (symbol: CodeSymbol): boolean => isPrototype(symbol, text) === HEADER.test(path);
  return flatten(symbols).filter((each) => LINKED.test(each.kind) && isDeclaration(each) && isWanted(each));
}

/** Most edits leave every signature as it was, and need no object file. */
export async function suspectsIn(workspace: Workspace, changed: string[]): Promise<Suspects> {
  const suspects: Suspects = new Map();
  const missingFrom = (some: CodeSymbol[], others: CodeSymbol[]): CodeSymbol[] => {
    const kept = new Set(others.map(({ signature }) => signature));
    return some.filter(({ signature }) => !kept.has(signature));
  };
  for (const path of changed.filter((each) => C_SOURCES.test(each))) {
    const [before, after] = [await linkedIn(workspace.original, path), await linkedIn(workspace, path)];
    if (HEADER.test(path)) {
      for (const word of missingFrom(after, before).map(wordOf))
        if (!suspects.has(word)) suspects.set(word, before.map(wordOf).includes(word) ? "altered" : "new");
    } else
      for (const symbol of missingFrom(before, after))
        if (!symbol.signature.startsWith("static ")) suspects.set(wordOf(symbol), "removed");
  }
  return suspects;
}

/** The last word before the parameters, as the `Get` of `db::Table::Get(int) const`. */
const baseNameOf = (symbol: string): string =>
  /\boperator\b/.test(symbol)
    ? "operator"
    : (/(\w+)(\[abi:\w+\])?(<.*>)?$/.exec(symbol.replace(/\(.*/, ""))?.[1] ?? "");

export async function linkErrors(
  project: Project,
  suspects: Suspects,
  scratch: string,
): Promise<Diagnostic[]> {
  const { workspace, database } = project;
  const names = new Set(suspects.keys());
  const spelling = new Set<string>();
  for (const name of names) {
    const paths = await workspace.filesContaining(name);
    const has = (path: string): boolean =>
      wordOffsets(withoutComments(workspace.read(path) ?? ""), name).length > 0;
    if (paths.some((path) => OTHER_OBJECT_SOURCE.test(path) && has(path))) names.delete(name);
    else for (const path of paths) if (C_SOURCES.test(path) && has(path)) spelling.add(path);
  }
  const isBuilt = (unit: string): boolean =>
    workspace.changed.includes(unit) || (database?.has(unit) ?? !namesAnotherPlatform(unit));
  const reaching = unitsReaching(project, [...spelling]);
  // A header's own inline code may be the only user, and one unit shows that as well as all.
  const units = new Set(
    [...reaching].flatMap(([path, all]) => all.filter(isBuilt).slice(0, HEADER.test(path) ? 1 : undefined)),
  );
  if (!units.size) return [];

  const [copy, jobFor, nm] = [
    join(scratch, "linked"),
    jobsIn(project),
    requireTool("nm", "install binutils"),
  ];
  mirror(workspace, project.sources, copy);
  const objects = await inParallel([...[...units].entries()], async ([index, unit]) => {
    const { program, flags } = await jobFor(unit);
    const object = join(scratch, `${index}.o`);
    const { code } = await run(program, ["-c", "-o", object, ...flags, "-O0", "-w", `./${unit}`], {
      cwd: copy,
      env: ENV,
    });
    const { stdout } =
      code === 0 ? await run(nm, ["-g", "-C", object], { cwd: copy, env: ENV }) : { stdout: "" };
    const symbols = Array.from(stdout.matchAll(NM_LINE), ([, type, name = ""]) => ({
      isDefined: type !== "U",
      name: process.platform === "darwin" ? name.replace(/^_/, "") : name,
    }));
    return { unit, symbols, hasFailed: code !== 0 };
  });
  const defined = new Set(
    objects.flatMap(({ symbols }) => symbols.flatMap(({ isDefined, name }) => (isDefined ? name : []))),
  );
  const failed = objects.find(({ hasFailed }) => hasFailed);
  return objects.flatMap(({ unit, symbols }) =>
    symbols.flatMap(({ name: symbol }): Diagnostic | [] => {
      const name = baseNameOf(symbol);
      if (defined.has(symbol) || !names.has(name) || /^(std|__\w+)::|^operator (new|delete)/.test(symbol))
        return [];
      // What the project never defined comes from a library.
      if (suspects.get(name) === "altered" && ![...defined].map(baseNameOf).includes(name)) return [];
      const text = workspace.read(unit) ?? "";
      const remedy = "define it in the same change";
      const gap = failed
        ? { cause: `${failed.unit} does not compile here, so it may or may not define ${symbol}`, remedy }
        : suspects.get(name) !== "new"
          ? undefined
          : { cause: `${unit} uses ${symbol}, which only a library could define`, remedy };
      const place = new Lines(text).positionOf(wordOffsets(withoutComments(text), name)[0] ?? 0);
      return {
        path: unit,
        ...place,
        code: "",
        message: `undefined reference to '${symbol}'`,
        origin: symbol,
        gap,
      };
    }),
  );
}
