// Keywords that reach a parameter or a field without naming it: through `**kwargs`, `partial` or a dict.

import { remembered } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { keyOf, wordOffsets } from "../../../base/places";
import type { Finding } from "../../../refactor/renaming";
import { declarationOf, isBinder, mentionsOf } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import type { PythonClass } from "./hierarchy";
import { isRecord, lineageOf, membersNamed } from "./hierarchy";
import { lastName } from "./names";
import { isLibraryMember } from "./untyped-uses";
import { CONSTRUCTOR, placeOf, type Subject } from "./uses";

/** Where a call's keyword ends up. `both` is this symbol and something else. */
type Fate = "this" | "other" | "both" | "unknown";

const FORWARDED = "a keyword that is passed on";
const KEY = "a key that may be passed as a keyword";
/** Up to a keyword. With a capital, it would be a repr. */
const CALL_IN_STRING = /\b([a-z_]\w*)\((?:[^()"'\n]*,\s*)?$/;
const KEY_METHOD = /^(get|pop|setdefault|__getitem__|__contains__)$/;
const VALUE_PLACES = `assignment.right keyword_argument.value default_parameter.value typed_default_parameter.value
  pair.value list tuple return_statement argument_list`;

export const callOf = (argument: Syntax): Syntax | undefined =>
  argument.standsIn("argument_list") && argument.parent?.standsIn("call")
    ? argument.parent.parent
    : undefined;

export const calleeOf = (call: Syntax | undefined): string => call?.get("function")?.text ?? "";

export const argumentsOf = (call: Syntax | undefined): Syntax[] => call?.get("arguments")?.children ?? [];

/** The `d` of `d[key]`, `d.get(key)` or `key in d`. */
export function keyedBy(key: Syntax): Syntax | undefined {
  const parent = key.parent as Syntax;
  if (key.standsIn("subscript.subscript")) return parent.get("value");
  if (parent.is("comparison_operator") && /in$/.test(key.sibling(1)?.type ?? "")) return key.sibling(2);
  const method = parent.children[0] === key ? callOf(key)?.get("function") : undefined;
  return KEY_METHOD.test(method?.get("attribute")?.text ?? "") ? method?.get("object") : undefined;
}

function combined(fates: Fate[]): Fate {
  if (fates.includes("both")) return "both";
  if (fates.includes("this")) return fates.every((fate) => fate === "this") ? "this" : "both";
  return fates.includes("unknown") ? "unknown" : "other";
}

class Keywords {
  private readonly fates = new Map<Syntax, Fate>();

  constructor(
    private readonly subject: Subject,
    /** The names of the functions and classes that take the keyword. */
    readonly takers: Set<string>,
  ) {}

  async ofCall(call: Syntax): Promise<Fate> {
    const callee = call.get("function") as Syntax;
    const [first] = argumentsOf(call);
    return first && /(^|\.)partial(method)?$/.test(callee.text)
      ? this.ofCallee(first)
      : this.ofCallee(callee);
  }

  async ofCallee(callee: Syntax): Promise<Fate> {
    const { navigator } = this.subject;
    if (/^(type\(self\)|self\.__class__|cls)$/.test(callee.text)) {
      const name = callee.closest("class_definition")?.get("name");
      return name ? this.ofDefinition(placeOf(name)) : "unknown";
    }
    if (!callee.is("identifier attribute subscript")) return "unknown";
    const place = { ...placeOf(callee), offset: lastName(callee) as number };
    const fates: Fate[] = [];
    for (const definition of await navigator.ask("definition", place))
      fates.push(await this.ofDefinition(definition));
    // Overloads, and a class with its constructor, are one callee.
    return fates.includes("this") ? "this" : fates.length ? combined(fates) : "unknown";
  }

  private async ofDefinition(place: Place): Promise<Fate> {
    if (!this.subject.navigator.isOwn(place)) return "other";
    const name = await this.subject.navigator.nodeAt(place);
    if (!name.standsIn("function_definition.name class_definition.name")) return "unknown";
    if (!this.fates.has(name)) {
      // A function may pass its keywords on to itself.
      this.fates.set(name, "other");
      const isClass = name.standsIn("class_definition");
      this.fates.set(name, await (isClass ? this.ofClass(place) : this.ofFunction(name.parent as Syntax)));
    }
    return this.fates.get(name) as Fate;
  }

  private async ofClass(place: Place): Promise<Fate> {
    const { navigator, hierarchy, places, word } = this.subject;
    const start = (await hierarchy.classAt(place)) as PythonClass;
    for (const owner of lineageOf(start)) {
      const [maker] = [...membersNamed([owner], "__init__"), ...membersNamed([owner], "__new__")];
      if (maker) return this.ofDefinition(maker);
      const [field] = isRecord(navigator, start) ? membersNamed([owner], word) : [];
      if (field) return places.has(keyOf(field)) ? "this" : "other";
    }
    return "other";
  }

  private async ofFunction(definition: Syntax): Promise<Fate> {
    const { places, word } = this.subject;
    const parameters = definition.get("parameters")?.find("identifier").filter(isBinder) ?? [];
    const own = parameters.find(({ text }) => text === word);
    if (own) return places.has(keyOf(placeOf(own))) ? "this" : "other";
    const rest = parameters.find((name) => name.standsIn("dictionary_splat_pattern"));
    return rest ? this.ofDict(rest) : "other";
  }

  /** Where the keys of a dict go. It is a variable, or an expression that makes one. */
  async ofDict(dict: Syntax): Promise<Fate> {
    const variable = dict.standsIn("assignment.right") ? (dict.parent?.get("left") as Syntax) : dict;
    const declaration = variable.is("identifier") ? declarationOf(variable) : undefined;
    const fates: Fate[] = [];
    for (const use of declaration ? mentionsOf(declaration) : [dict]) {
      const call = use.standsIn("dictionary_splat") ? callOf(use.parent as Syntax) : undefined;
      const isUpdate = /\.update$/.test(calleeOf(callOf(use))) && declaration === undefined;
      if (isUpdate) fates.push(await this.ofDict(callOf(use)?.get("function")?.get("object") as Syntax));
      else if (call && calleeOf(call) !== "dict") fates.push(await this.ofCall(call));
      else if (use.standsIn(`${VALUE_PLACES} dictionary_splat`) || !declaration) fates.push("unknown");
    }
    return combined(fates);
  }

  /** Whether something that takes the keyword is handed around, so that an unknown callee may be it. */
  async escapes(): Promise<boolean> {
    const { navigator } = this.subject;
    for (const taker of this.takers)
      for (const name of (await navigator.everywhere(taker)).values()) {
        const value = (await navigator.nodeAt(name)).through("attribute.attribute");
        const holder = value.through("tuple").parent?.parent;
        const isTest =
          holder?.is("class_definition") ||
          /^(is(instance|subclass)|cast|super|\w+\.(raises|object))$/.test(calleeOf(holder));
        const isFunction = name.role === "use" || (name.role === "attribute" && !/^_*\p{Lu}/u.test(taker));
        if (isFunction && value.standsIn(VALUE_PLACES) && !isTest && !value.closest("type")) {
          const definitions = await navigator.ask("definition", name);
          for (const each of definitions) if ((await this.ofDefinition(each)) === "this") return true;
        }
      }
    return false;
  }

  /** Whether a call hands such a function to another, as `submit(work, name=1)` does. */
  async isHandedTaker(call: Syntax): Promise<boolean> {
    for (const argument of argumentsOf(call)) {
      const value = argument.get("value") ?? argument;
      const isNamed = this.takers.has((value.get("attribute") ?? value).text);
      if (isNamed && (await this.ofCallee(value)) === "this") return true;
    }
    return false;
  }

  /** Whether a file passes `**` of something to it, other than a function's own `**kwargs`. */
  async isSpreadIn(root: Syntax): Promise<boolean> {
    for (const splat of root.find("dictionary_splat")) {
      const [call, value] = [callOf(splat), splat.children[0] as Syntax];
      const declaration = value.is("identifier") ? declarationOf(value) : undefined;
      const isTraced =
        declaration?.standsIn("dictionary_splat_pattern") ||
        /^(\{|dict\()/.test((declaration?.parent?.get("right") ?? value).text);
      if (call && !isTraced && (await this.ofCall(call)) === "this") return true;
    }
    return false;
  }
}

async function takersOf({ navigator, names, family, word, places }: Subject): Promise<Set<string>> {
  const isField = membersNamed(family, word).some(
    (each) => each.role === "variable" && places.has(keyOf(each)),
  );
  const records = isField
    ? family.filter((owner) => navigator.isOwn(owner.name) && isRecord(navigator, owner))
    : [];
  const takers = new Set(records.map(({ name }) => name.text));
  for (const { path, scope } of names.filter(({ role }) => role === "parameter")) {
    const owner = await navigator.definitionAt({ path, offset: scope });
    const isMaker = owner?.memberOf !== undefined && CONSTRUCTOR.test(owner.text);
    const taker = isMaker ? await navigator.definitionAt({ path, offset: owner.memberOf as number }) : owner;
    if (taker) takers.add(taker.text);
  }
  return takers;
}

/** The value whose field a keyword sets, in `replace(value, name=1)` or `value._replace(name=1)`. */
export function copiedBy(call: Syntax | undefined): Syntax | undefined {
  const [first] = argumentsOf(call);
  if (/\.(_replace|__replace__)$/.test(calleeOf(call))) return call?.get("function")?.get("object");
  const isCopy = /^((dataclasses|copy|attrs?)\.)?(replace|evolve)$|\bpatch\.multiple$/.test(calleeOf(call));
  return isCopy && !first?.is("keyword_argument string") ? first : undefined;
}

/** `keys` are the strings that spell the name and nothing more, and `inStrings` are its places in any string. */
export async function forwardedKeywords(
  subject: Subject,
  keys: Syntax[],
  inStrings: Place[],
): Promise<Finding[]> {
  const { navigator, places, word } = subject;
  const keywords = new Keywords(subject, await takersOf(subject));
  if (!keywords.takers.size) return [];
  const others = [...(await navigator.everywhere(word)).values()].filter((name) => !places.has(keyOf(name)));
  const rivals = new Set<string | undefined>();
  for (const { path, scope } of others.filter(({ role }) => role === "parameter"))
    rivals.add((await navigator.definitionAt({ path, offset: scope }))?.text);
  const found: Finding[] = [];
  const spreads = new Map<Syntax, Promise<boolean>>();
  let escapes: boolean | undefined;

  const addKey = async (place: Place, dict: Syntax): Promise<void> => {
    const fate = await keywords.ofDict(dict);
    if (fate === "this") return void found.push(place);
    const { root } = dict.source;
    const outer = callOf(dict.through("keyword_argument.value"));
    const isHanded = outer !== undefined && (await keywords.isHandedTaker(outer));
    const isSpread = fate === "unknown" && (await remembered(spreads, root, () => keywords.isSpreadIn(root)));
    if (fate === "both" || isHanded || isSpread) found.push({ ...place, reason: KEY });
  };
  for (const key of keys) {
    const dict = key.standsIn("pair.key") ? key.parent?.parent : keyedBy(key);
    if (dict) await addKey(placeOf(key.children[1] as Syntax), dict);
  }

  // A small language of the project's own may call what a table holds, as in `"retry(times=3)"`.
  for (const place of inStrings) {
    const text = navigator.textOf(place.path);
    const callee = CALL_IN_STRING.exec(text.slice(Math.max(0, place.offset - 200), place.offset))?.[1];
    if (!callee || !/^=[^=]/.test(text.substr(place.offset + word.length, 2))) continue;
    escapes ??= await keywords.escapes();
    const isAlike = [...keywords.takers].some((taker) => taker.toLowerCase().includes(callee));
    if (escapes && (isAlike || !rivals.has(callee)))
      found.push({ ...place, reason: "a keyword of a call in a string", isUnlikely: !isAlike });
  }

  for (const name of others.filter(({ role }) => role === "keyword")) {
    const place = { path: name.path, offset: name.offset };
    const call = callOf((await navigator.nodeAt(name)).parent as Syntax);
    if (!call || copiedBy(call)) continue;
    const callee = calleeOf(call);
    const last = callee.slice(callee.lastIndexOf(".") + 1);
    if (callee === "dict" || last === "update") {
      await addKey(place, callee === "dict" ? call : (call.get("function")?.get("object") ?? call));
      if (callee === "dict" || found.at(-1)?.offset === place.offset) continue;
    }
    const fate = await keywords.ofCall(call);
    if (fate === "this") found.push(place);
    else if (fate === "both" || (await keywords.isHandedTaker(call)))
      found.push({ ...place, reason: FORWARDED });
    else if (/^assert_\w*(call|await)|^call$/.test(last)) {
      const around = (call.closest("decorated_definition function_definition") ?? call).text;
      const isMocked = [...keywords.takers].some((taker) => wordOffsets(around, taker).length);
      if (isMocked) found.push({ ...place, reason: "a keyword that a mock expects" });
    } else if (fate === "unknown" && keywords.takers.has(last)) {
      const isRivalled = rivals.has(last);
      const isCertain = !isRivalled && !(await isLibraryMember(last));
      found.push(isCertain ? place : { ...place, reason: "a keyword of a method of an untyped value" });
    } else if (fate === "unknown") {
      escapes ??= await keywords.escapes();
      const text = navigator.textOf(name.path);
      const isNear = [...keywords.takers].some((taker) => wordOffsets(text, taker).length);
      if (escapes && !rivals.has(last) && (isNear || !rivals.size))
        found.push({
          ...place,
          reason: "a keyword of an unknown callee",
          isUnlikely: rivals.size > 0,
        });
    }
  }
  return found;
}
