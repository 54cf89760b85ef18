// The import ops. `java.util List` and `java.util.List` are one request, and a member's import is static.
import type { Context } from "../../../base/context";
import { applyEdits, editsBetween } from "../../../base/edits";
import { Failure, refuse } from "../../../base/errors";
import { groupBy } from "../../../base/maps";
import { pathText, say, type Wording } from "../../../base/message";
import { wordOffsets } from "../../../base/places";
import { compareText } from "../../../base/text";
import { requireForm } from "../../../refactor/import-edits";
import type { ImportEditor, ImportFixer } from "../../../refactor/refactorings";
import type { ImportRequest } from "../../../semantics/imports";
import { namesOf, type Occurrence } from "../names";
import { projectOf } from "../project";
import { type Import, importsIn, lastName, qualifierOf, withImport, withoutImports } from "./lines";

const QUALIFIED = /^[\p{ID_Start}_$][\p{ID_Continue}$]*(\.[\p{ID_Start}_$][\p{ID_Continue}$]*)*(\.\*)?$/u;
/** By convention a type's name starts with a capital, and a constant's has no small letter. */
const MEMBER = /\.\p{Lu}[^.]*\.(\P{Lu}[^.]*|\P{Ll}{2,})$/u;

function requested({ module, names, alias, defaultName, isType }: ImportRequest): Import[] {
  if (alias || defaultName || isType || names.some((each) => each.alias))
    throw new Failure(
      "a Java import has no alias, default or --type; give PACKAGE NAME, or the qualified name",
    );
  return (names.length ? names.map(({ name }) => `${module}.${name}`) : [module]).map((given) => {
    const path = given.replace(/^static\s+/, "");
    requireForm(QUALIFIED, path, "a qualified name");
    return { path, isStatic: path !== given || MEMBER.test(path) };
  });
}

export const addImport: ImportEditor = async ({ workspace }, path, request) =>
  requested(request).reduce((text, added) => {
    const name = lastName(added.path);
    const rival = importsIn(text).find(
      (each) => !each.isStatic && each.path !== added.path && lastName(each.path) === name,
    );
    if (rival && name !== "*")
      refuse(say`${pathText(path)} already imports ${rival.path}; write the qualified name instead`);
    return withImport(text, added);
  }, workspace.text(path));

export const removeImport: ImportEditor = async ({ workspace }, path, request) => {
  const gone = requested(request).map((each) => each.path);
  const isOfModule = (each: Import): boolean =>
    !request.names.length && qualifierOf(each.path) === request.module;
  return withoutImports(workspace.text(path), (each) => gone.includes(each.path) || isOfModule(each));
};

/** What the project's other files import under the name, else its own classes of that name, else the JDK's. */
async function candidatesFor({ workspace }: Context, { name, qualified }: Occurrence): Promise<Import[]> {
  const paths = (await workspace.filesContaining(name)).filter((path) => path.endsWith(".java"));
  const imported = paths.flatMap((path) => importsIn(workspace.read(path) ?? ""));
  const { files } = await projectOf(workspace);
  const own = files
    .filter(({ path }) => workspace.exists(path))
    .map(({ className }) => ({ path: className, isStatic: false }));
  const known = [...imported, ...own].filter(({ path }) => path.endsWith(`.${name}`));
  const jdk = qualified.split(" ").flatMap((path) => (path ? { path, isStatic: false } : []));
  return [...new Map((known.length ? known : jdk).map((each) => [each.path, each])).values()];
}

/** Each run of adjacent lines is sorted by itself, so the file keeps its groups and its comments. */
function sorted(text: string): string {
  let run = 0;
  const all = importsIn(text);
  const runs = groupBy([...all.entries()], ([i, { start, isStatic }]) => {
    const previous = all[i - 1];
    const isAdjacent = previous?.isStatic === isStatic && /^\r?\n$/.test(text.slice(previous.end, start));
    return isAdjacent && /^\r?\n/.test(text.slice(all[i]?.end, (all[i]?.end ?? 0) + 2)) ? run : ++run;
  });
  const edits = [...runs.values()].flatMap((entries) => {
    const lines = entries.map(([, each]) => each);
    const order = lines.toSorted((a, b) => compareText(a.path, b.path));
    return lines.map(({ start, end }, i) => ({
      start,
      end,
      text: text.slice(order[i]?.start, order[i]?.end),
    }));
  });
  return applyEdits(text, edits);
}

export const fixImports: ImportFixer = async (context, path) => {
  const before = context.workspace.text(path);
  const present = importsIn(before);
  const code = before.slice(present.at(-1)?.end);
  const occurrences = await namesOf(context, true).in([path]);
  const used = new Set(
    occurrences
      .filter(({ offset }) => offset >= (present.at(-1)?.end ?? 0) || offset < (present[0]?.start ?? 0))
      .map(({ name }) => name),
  );
  // A link in a doc comment needs its import too, and javac may not resolve it.
  const isLinked = (name: string): boolean =>
    wordOffsets(code, name).some((at) =>
      /(\{@\w+|@see|@throws|@exception)\s[^}\n]*$/.test(code.slice(Math.max(0, at - 200), at)),
    );
  let text = withoutImports(before, (each) => {
    const name = lastName(each.path);
    return name !== "*" && !used.has(name) && !isLinked(name);
  });
  const warnings: Wording[] = [];
  const isMissing = ({ role, name, offset }: Occurrence): boolean =>
    role === "unknown" &&
    !/(\.|::|\bimport( static)?)\s*$/.test(before.slice(Math.max(0, offset - 40), offset)) &&
    !present.some((each) => lastName(each.path) === name);
  for (const [name, [first]] of groupBy(occurrences.filter(isMissing), (each) => each.name)) {
    const [only, ...others] = await candidatesFor(context, first as Occurrence);
    if (only && !others.length) text = withImport(text, only);
    else if (only)
      warnings.push(
        say`${pathText(path)}: ${name} may be ${[only, ...others].map((each) => each.path).join(" or ")}; use add-import`,
      );
  }
  return { edits: editsBetween(before, sorted(text)), warnings };
};
