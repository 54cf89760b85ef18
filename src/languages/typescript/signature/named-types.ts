// A function whose type has a name, as in `const send: Sender = (to, text) => …`. A type that only such functions
// have changes with them. A function gets a copy of any other, because values of that type may come from anywhere.

import { editsBetween, mapOffset } from "../../../base/edits";
import { say } from "../../../base/message";
import { withEdits } from "../../../refactor/capture";
import { Names } from "../../../refactor/signature/names";
import type { SignatureProject } from "../../../refactor/signature/project";
import type { Declaration, Mention, Prepared } from "../../../refactor/signature/rules";
import { declarationOf, isImported } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { declarationsAt, HOLDERS, TYPE_NAMES } from "./declarations";

/** The `T` of `T`, `T<A>` or `ns.T` in a function's annotation. */
function annotationOf({ name }: Declaration): Syntax | undefined {
  let type = name.standsIn(HOLDERS) ? name.parent?.get("type")?.children[0] : undefined;
  while (type?.is("generic_type nested_type_identifier")) type = type.get("name");
  return type?.is("type_identifier") ? type : undefined;
}

const wholeType = (name: Syntax): Syntax => name.through("generic_type.name nested_type_identifier.name");

/** The name of the function type that it has, or that it is a signature of. Undefined for a library's. */
async function typeOf(project: SignatureProject, declaration: Declaration): Promise<Syntax | undefined> {
  if (declaration.name.standsIn(TYPE_NAMES)) return declaration.name;
  const annotation = annotationOf(declaration);
  const type = annotation && (await project.definitionOf(annotation));
  return type && declarationsAt(type).length ? type : undefined;
}

/** The functions that are declared with a type. Undefined if it has any other use. */
async function functionsOf(project: SignatureProject, type: Syntax): Promise<Declaration[] | undefined> {
  const functions: Declaration[] = [];
  for (const { name, isImport } of await project.usesOf(type)) {
    if (isImport || name === type) continue;
    const holder = wholeType(name).through("type_annotation as_expression").parent?.get("name");
    const declared = holder?.standsIn(HOLDERS) ? declarationsAt(holder).find(({ body }) => body) : undefined;
    if (!declared) return undefined;
    functions.push(declared);
  }
  return functions;
}

/** The type that changes with a function, and the other functions that have it, with their uses. */
export async function typeMentions(project: SignatureProject, declaration: Declaration): Promise<Mention[]> {
  const type = await typeOf(project, declaration);
  const functions = type && (await functionsOf(project, type));
  if (!type || !functions) return [];
  const found: Mention[] = [{ name: type }];
  for (const each of functions) found.push(...(await project.relatedTo(each)));
  return found;
}

/** Why a function's named type cannot change with it. */
export async function typeReliance(
  project: SignatureProject,
  declaration: Declaration,
): Promise<string | undefined> {
  const type = await typeOf(project, declaration);
  if (type) return (await functionsOf(project, type)) ? undefined : `other values have the type ${type.text}`;
  const annotation = annotationOf(declaration)?.text;
  return annotation && annotation !== "Function"
    ? `its type, ${annotation}, fixes its parameters`
    : undefined;
}

/** Writes a type that other values share out in the function's annotation. */
export async function withOwnType(
  project: SignatureProject,
  declaration: Declaration,
): Promise<Prepared | undefined> {
  const annotation = annotationOf(declaration);
  const type = annotation && (await typeOf(project, declaration));
  const [signature, overload] = type ? declarationsAt(type) : [];
  if (!annotation || !type || !signature || overload || (await functionsOf(project, type))) return undefined;

  const { name } = declaration;
  const { path } = name.source;
  const whole = wholeType(annotation);
  const binding = declarationOf(annotation);
  const names = new Names(project, signature, binding && isImported(binding) ? [binding] : []);
  const carried = (code: Syntax | undefined): string => (code ? names.carry(code, name, true) : "");
  const given = whole.get("type_arguments")?.children ?? [];
  const values = new Map<string | undefined, string>();
  const filled = (text: string): string =>
    text.replace(/(?<![.'"\p{ID_Continue}$])[\p{ID_Continue}$]+/gu, (word) => values.get(word) ?? word);
  for (const [i, parameter] of (type.parent?.get("type_parameters")?.children ?? []).entries()) {
    const value = given[i] ?? parameter.get("value")?.children[0];
    const text = given[i]?.text ?? filled(carried(value));
    values.set(
      parameter.get("name")?.text,
      value?.is("union_type intersection_type function_type") ? `(${text})` : text,
    );
  }
  const { node } = signature;
  const result = node.get("return_type");
  const returned = carried(result?.type.endsWith("annotation") ? result.children[0] : result);
  const text = filled(
    `${carried(node.get("type_parameters"))}${carried(node.get("parameters"))} => ${returned || "any"}`,
  );
  const edits = new Map([[path, [{ start: whole.start, end: whole.end, text }]]]);
  const spelt = withEdits(project.context.workspace, edits);
  const workspace = await names.appliedTo(spelt, [path]);
  const { offset } = mapOffset(name.start, editsBetween(spelt.text(path), workspace.text(path)));
  return {
    workspace,
    place: { path, offset },
    warning: say`${name.text} now has a type of its own, because other values have the type ${type.text}`,
  };
}
