// The strings in code and settings by which a running program finds a module, or a name in it.

import { posix } from "node:path";
import { attempt, Refusal } from "../../../base/errors";
import { Lines, type Range } from "../../../base/lines";
import { pathText, say, type Wording } from "../../../base/message";
import { codeIn } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withParser } from "../../../syntax/parser";
import { field } from "../../../syntax/rules";
import { isPackageInit, isSource, modulePath } from "../file-names";
import { dottedName, dottedPattern } from "./mentions";
import { itemsOf, type Module } from "./module";
import type { Project } from "./project";

/** The range is that of the module's name. */
export interface Naming extends Range {
  path: string;
  place: Wording;
  /** An `unknown` one may or may not mean the module. Another name there would not mend an `indirect` one. */
  kind: "lookup" | "patch" | "unknown" | "indirect";
  member?: string;
  /** The `"f"` of `getattr(m, "f")` or the like, where the module itself is code. */
  isOnObject?: boolean;
}

const LOADS =
  /(^|\.)(import_module|find_spec|run_module|resolve_name|importorskip)$|^sys\.modules(\.(get|pop))?$/;
const PATCHES = /(^|\.)(patch(\.(dict|multiple|object))?|setattr|delattr)$/;
const MANIFEST = /(^|\/)(pyproject\.toml|setup\.(cfg|py))$/;
const SETTINGS = /\.(toml|cfg|ini|conf|ya?ml|json|sh|service)$|(^|\/)(Dockerfile|Procfile|Makefile)[^/]*$/;
const ENTRY_POINTS = /^\s*\[[^\]]*\b(scripts|entry[-_]points|plugins)\b/;
const MEMBER = /^[.:](\p{ID_Continue}+)/u;

/** What a string is handed to: the callee, or the table that it is a key of. */
function takerOf(string: Node): string {
  const holder = (string.parent?.type === "keyword_argument" ? string.parent : string).parent as Node;
  if (holder.type === "subscript") return field(holder, "value")?.text ?? "";
  return holder.type === "argument_list" ? (field(holder.parent, "function")?.text ?? "") : "";
}

type Found = Omit<Naming, "path" | "place">;

function inCode(project: Project, source: Module, user: Module, root: Node): Found[] {
  const [dotted, key] = [dottedName(project, source.path), modulePath(source.path)];
  const isModule = (text: string): boolean =>
    text === dotted ||
    itemsOf(user).some((item) => item.local === text && project.moduleBoundBy(user.path, item) === key);
  return root.descendantsOfType("string_content").flatMap((content): Found | [] => {
    const string = content.parent as Node;
    const { text, startIndex, endIndex } = content;
    const taker = takerOf(string);
    const kind = PATCHES.test(taker) ? "patch" : LOADS.test(taker) ? "lookup" : "unknown";
    const [first, second] = codeIn(string.parent);
    const isSecond = string.parent?.type === "argument_list" && second?.id === string.id;
    if (isSecond && (kind === "patch" || /^(get|has)attr$/.test(taker)))
      return isModule(first?.text ?? "")
        ? { start: startIndex, end: endIndex, kind, member: text, isOnObject: true }
        : [];
    // Such as `import_module(".m", __package__)`.
    if (kind === "lookup" && text.startsWith(".") && second) {
      const anchor = /["']([^"']*)/.exec(second.text)?.[1];
      const base = anchor ? project.resolve(user.path, anchor) : posix.dirname(user.path);
      const isOurs = base && project.resolve(posix.join(base, "__init__.py"), text) === key;
      const isCertain = anchor || /__package__$/.test(second.text);
      return isOurs ? { start: startIndex, end: endIndex, kind: isCertain ? kind : "unknown" } : [];
    }
    // The start of a computed name, as in `import_module(f"pkg.{name}")`.
    const isComputed =
      string.parent?.type === "binary_operator" || content.nextNamedSibling?.type === "interpolation";
    if (
      isComputed &&
      text === dotted.replace(/[^.]+$/, "") &&
      LOADS.test(taker || takerOf(string.parent as Node))
    )
      return { start: startIndex, end: endIndex, kind: "indirect" };
    const prefix = (MANIFEST.test(user.path) && /^[\w.-]+\s*=\s*/.exec(text)?.[0]) || "";
    const rest = text.slice(prefix.length + dotted.length);
    if (!text.startsWith(dotted, prefix.length) || !/^([.:][\p{ID_Continue}.]*)?$/u.test(rest)) return [];
    const member = MEMBER.exec(rest)?.[1];
    const start = startIndex + prefix.length;
    const found = { start, end: start + dotted.length, member };
    if (prefix) return { ...found, kind: "lookup" };
    if (kind !== "unknown")
      return {
        ...found,
        kind: isSecond && !(kind === "lookup" && isPackageInit(source.path)) ? "unknown" : kind,
      };
    // A lone word, a file name such as "m.py", or a logger's name that the module does not share.
    const isPart = member && project.has(`${key}/${member}`);
    if (isPart && (dotted.includes(".") || /^\.\w+[.:]\w/.test(rest))) return { ...found, kind: "lookup" };
    const isOther = member
      ? !source.bindings.has(member) && !isPart
      : taker.endsWith("getLogger")
        ? !source.words.has("__name__")
        : !dotted.includes(".") && taker !== "__import__";
    return isOther ? [] : { ...found, kind: taker === "__import__" ? "indirect" : kind };
  });
}

function inSettings(project: Project, source: Module, path: string, text: string): Found[] {
  const dotted = dottedPattern(project, source.path);
  const pattern = new RegExp(`(?<![./\\p{ID_Continue}-])${dotted}(?![/\\p{ID_Continue}-])`, "gu");
  return [...text.matchAll(pattern)].flatMap(({ 0: name, index: start }): Found | [] => {
    const end = start + name.length;
    const [above, rest] = [text.slice(0, start), text.slice(end)];
    const line = above.slice(above.lastIndexOf("\n") + 1);
    const member = MEMBER.exec(rest)?.[1];
    const table = above.match(/^\s*\[.*/gm)?.at(-1) ?? "";
    if (/^\s*#/.test(line)) return [];
    if (member && project.has(`${modulePath(source.path)}/${member}`))
      return { start, end, member, kind: "lookup" };
    const isValue = /=\s*["']?$/.test(line) && !/^\./.test(rest);
    if (
      MANIFEST.test(path) &&
      isValue &&
      (ENTRY_POINTS.test(table) || (member && source.bindings.has(member)))
    )
      return { start, end, member, kind: "lookup" };
    const isRun = member ? source.bindings.has(member) : / -m +$/.test(line);
    return isRun ? { start, end, member, kind: "unknown" } : [];
  });
}

export async function stringsNaming(project: Project, from: string, modules: Module[]): Promise<Naming[]> {
  const source = await project.read(from);
  const name = posix.basename(modulePath(from));
  const namings: Naming[] = [];
  const add = (path: string, text: string, found: Found[]): void => {
    const lines = found.length ? new Lines(text) : undefined;
    for (const each of found)
      namings.push({ ...each, path, place: say`${pathText(path)}:${lines?.lineAt(each.start)}` });
  };
  const isWorthParsing = new RegExp(
    `["'](\\.|[^"'\\n]*${dottedPattern(project, from)})|attr\\(|patch|import_module`,
    "u",
  );
  for (const user of [...new Set([...modules, ...(await project.mentioning("import_module"))])].filter(
    ({ text }) => isWorthParsing.test(text),
  ))
    add(
      user.path,
      user.text,
      await withParser("python", (parse) => inCode(project, source, user, parse(user.text))),
    );
  for (const path of await project.workspace.filesContaining(name)) {
    const text = SETTINGS.test(path) && attempt(() => project.workspace.read(path));
    if (text) add(path, text, inSettings(project, source, path, text));
  }
  return namings;
}

/** A patch replaces a name in one module only, and the moved code would look in another. */
export function refuseIfPatched(strings: Naming[], names: string[], from: string): void {
  const patch = strings.find(({ kind, member = "" }) => kind === "patch" && names.includes(member));
  if (patch)
    throw new Refusal(
      say`${patch.place} patches ${patch.member} in ${pathText(from)}, which would no longer reach the same code; change that patch first`,
    );
}

/** A place that may get `name` from the module without an import statement. */
export function lookupOf(strings: Naming[], { workspace }: Project, name: string): Wording | undefined {
  return strings.find(({ member, path }) =>
    member ? member === name : !isSource(path) || workspace.read(path)?.includes(name),
  )?.place;
}
