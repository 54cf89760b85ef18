// Where a Java name is spelt out of javac's sight: in strings, in resources and in the JVM's other languages.
import { posix } from "node:path";
import { linesOf, type Place, wordOffsets } from "../../base/places";
import { escapeRegExp } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import { type Edits, editsAt } from "../../refactor/renaming";
import type { UnsureUse } from "../../refactor/unsure";
import { type Occurrence, placeOf } from "./names";
import { javaFile } from "./project";

const OTHER_SOURCE = /\.(kt|scala|groovy|clj)$/;
const PROSE = /\.(md|adoc|rst|txt|html?)$/;
/** Calls and annotations that take a member's name as a string. */
const BY_NAME =
  /(\bget(Declared)?(Method|Field)|\bvalueOf|\bfind(Virtual|Static|\w*VarHandle|[GS]etter)|\bnewUpdater|@(Method|Field)Source|@\w+abledIf)\s*\([^;()"]*"$/;

export interface OutsideUses {
  edits: Edits;
  moves: Map<string, string>;
  unsure: UnsureUse[];
}

/** Where a file spells this qualified name. Each place is where the name starts. */
export async function qualifiedMentions(workspace: Workspace, qualified: string): Promise<Place[]> {
  const pattern = new RegExp(`(?<![\\w.$])${escapeRegExp(qualified)}(?![\\w])`, "g");
  const paths = (await workspace.filesContaining(qualified)).filter((path) => !PROSE.test(path));
  return paths.flatMap((path) =>
    Array.from(linesOf(workspace, path).text.matchAll(pattern), ({ index }) => ({ path, offset: index })),
  );
}

/** A service's providers are listed in a file that has its qualified name. */
export async function serviceMoves(
  workspace: Workspace,
  from: string,
  to: string,
): Promise<[string, string][]> {
  const lists = (await workspace.files()).filter((path) => `/${path}`.endsWith(`/META-INF/services/${from}`));
  return lists.map((path) => [path, posix.join(posix.dirname(path), to)]);
}

export async function outsideUses(
  workspace: Workspace,
  chosen: Occurrence[],
  isType: boolean,
  to: string,
): Promise<OutsideUses> {
  const { name, symbol } = chosen[0] as Occurrence;
  const { className } = javaFile(workspace, placeOf(symbol)?.path ?? "");
  const isOutermost = className.replace(/.*\./, "") === name;
  // At run time, a nested class is `Outer$Inner`.
  const qualified = isOutermost ? className : `${className}$${name}`;
  const mentions = isType && className.includes(".") ? await qualifiedMentions(workspace, qualified) : [];
  const certain = mentions.map(({ path, offset }) => ({
    path,
    offset: offset + qualified.length - name.length,
  }));
  const unsure = (await workspace.filesContaining(name)).flatMap((path) => {
    const isOther = OTHER_SOURCE.test(path);
    if (!isOther && (isType || !path.endsWith(".java"))) return [];
    const { text } = linesOf(workspace, path);
    const isNamed = (offset: number): boolean =>
      text[offset + name.length] === '"' && BY_NAME.test(text.slice(Math.max(0, offset - 200), offset));
    const isUnlikely = !text.includes(className.replace(/.*\./, ""));
    return wordOffsets(text, name)
      .filter(
        (offset) =>
          (isOther || isNamed(offset)) &&
          !certain.some((each) => each.path === path && each.offset === offset),
      )
      .map((offset) => ({
        path,
        offset,
        isUnlikely,
        reason: isOther ? "a name in another language" : "a name that is looked up at run time",
      }));
  });
  const moves = isType ? await serviceMoves(workspace, qualified, qualified.slice(0, -name.length) + to) : [];
  return { edits: editsAt(certain, name, to), moves: new Map(moves), unsure };
}
