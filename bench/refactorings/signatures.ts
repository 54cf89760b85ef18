import type { OpLanguage } from "../projects/catalogue";
import { type Draw, type Target, targets, type Variant } from "./case";
import { type Declaration, type Parameter, wordsIn } from "./declarations";
import type { Project } from "./project";
import { unusedName } from "./renames";

interface Signature {
  list: Pick<Parameter, "text" | "name">[];
  value?: string[];
  from?: string[];
}

/** The type of a new parameter, and its default where the language has them. */
const ADDED: Record<OpLanguage, { required: string; optional?: string }> = {
  TypeScript: { required: ": number", optional: ": number = 0" },
  JavaScript: { required: "", optional: " = 0" },
  Python: { required: ": int", optional: ": int = 0" },
  Go: { required: " int" },
  Rust: { required: ": u8" },
};

const CONSTRUCTORS = ["__init__", "constructor"];

// The underscore keeps a project's rule against unused parameters content.
const addedName = ({ project, number }: Draw): string =>
  `${project.language === "Go" || project.language === "Python" ? "" : "_"}added${number}`;

const isOrdinary = ({ name, kind }: Parameter): boolean =>
  !!name && name !== "_" && (kind === "required" || kind === "optional");

/** `change` gives each new signature that a function could have. */
const variant = (
  name: string,
  change: (old: Parameter[], draw: Draw, target: Target) => Signature[],
): Variant => ({
  name,
  find: (draw) =>
    targets(draw.project, CONSTRUCTORS).flatMap((target) => {
      const { key, file, selector, parameters, name } = target;
      const signature = parameters && draw.pick(change(parameters, draw, target), key);
      if (!signature) return [];
      const { list, value, from } = signature;
      const namesOf = (some?: Signature["list"]): string | undefined => some?.map((one) => one.name).join();
      return {
        key,
        op: "change-signature",
        args: { file, symbol: selector, parameters: list.map(({ text }) => text).join(", "), value, from },
        isDone: () =>
          !!draw.project.sources
            .find(({ path }) => path === file)
            ?.declarations.some((one) => one.name === name && namesOf(one.parameters) === namesOf(list)),
      };
    }),
});

const addWithValue = variant("add, with a value", (old, draw) => {
  const { language } = draw.project;
  if (old.some(({ kind, name }) => kind === "optional" || kind === "rest" || (language === "Go" && !name)))
    return [];
  const name = addedName(draw);
  return [{ list: [...old, { name, text: name + ADDED[language].required }], value: [`${name}=0`] }];
});

const addWithDefault = variant("add, with a default", (old, draw) => {
  const { language } = draw.project;
  const { optional } = ADDED[language];
  if (!optional || (language !== "Python" && old.some(({ kind }) => kind === "rest"))) return [];
  const name = addedName(draw);
  const end = old.at(-1)?.text.startsWith("**") ? -1 : old.length;
  return [{ list: [...old.slice(0, end), { name, text: name + optional }, ...old.slice(end)] }];
});

const swap = variant("swap", (old) =>
  old.flatMap((first, i) => {
    const second = old[i + 1];
    if (!second || !isOrdinary(first) || !isOrdinary(second) || first.kind !== second.kind) return [];
    // A default may read the parameter before it.
    if (wordsIn(second.text).includes(first.name as string)) return [];
    return { list: old.toSpliced(i, 2, second, first) };
  }),
);

const rename = variant("rename", (old, { project }) =>
  old.flatMap((one, i) => {
    if (!one.name || !isOrdinary(one)) return [];
    const name = unusedName(project, one.name);
    const text = one.text.replace(
      new RegExp(`(?<!\\w)${one.name.replaceAll("$", "\\$")}(?!\\w)`),
      () => name,
    );
    return { list: old.with(i, { ...one, name, text }), from: [`${name}=${one.name}`] };
  }),
);

/** Whether another method of that name and as many parameters, which syntax takes for an override, uses this one. */
function isUsedByOverride({ sources }: Project, { name, scope, parameters }: Target, index: number): boolean {
  if (scope !== "member" || CONSTRUCTORS.includes(name)) return false;
  const isOverride = (other: Declaration): boolean =>
    other.scope === "member" && other.name === name && other.parameters?.length === parameters?.length;
  return sources.some(({ declarations }) =>
    declarations.some((other) => isOverride(other) && other.parameters?.[index]?.isUsed),
  );
}

// Parameters that earlier cases added are unused too, but would be too easy.
const remove = variant("remove", (old, { project }, target) =>
  old.flatMap((one, i) => {
    if (!isOrdinary(one) || one.isUsed || /^_?added\d|^(public|private|protected|readonly) /.test(one.text))
      return [];
    if (isUsedByOverride(project, target, i)) return [];
    const list = old.toSpliced(i, 1);
    // Python's `*` needs a named parameter after it.
    const isIdle = ({ text }: Parameter, at: number): boolean => text === "*" && !list[at + 1]?.name;
    return { list: list.filter((other, at) => !isIdle(other, at)) };
  }),
);

export const SIGNATURES: Variant[] = [addWithValue, swap, rename, remove, addWithDefault];
