// Strings by which a running program finds the symbol.

import { posix } from "node:path";
import { holds } from "../../../base/lines";
import type { Place } from "../../../base/places";
import { keyOf, wordOffsets } from "../../../base/places";
import { escapeRegExp } from "../../../base/text";
import type { Finding } from "../../../refactor/renaming";
import { lineStart } from "../../../syntax/indentation";
import type { Syntax } from "../../../syntax/tree";
import { isTestFile, modulePath } from "../file-names";
import type { Occurrence } from "../server/navigator";
import { dottedUses, placesInSettings } from "./dotted-paths";
import type { PythonClass } from "./hierarchy";
import { hasBase, isRecord } from "./hierarchy";
import { argumentsOf, calleeOf, callOf, copiedBy, forwardedKeywords, keyedBy } from "./keywords";
import { probe, type Question } from "./probe";
import type { Guesser } from "./untyped-uses";
import { isOfLibraryClass } from "./untyped-uses";
import { homesOf, placeOf, type Subject } from "./uses";

/** These take an object, then the name of its member. */
const BY_NAME = /(^|\.)(_*(get|set|has|del)attr(_static|ibute)?_*|patch\.object|spy)$/;
const NAMED_TYPE =
  /(^|\.)(TypeVar(Tuple)?|ParamSpec|NewType|TypeAliasType|TypedDict|NamedTuple|namedtuple|\w*Enum|Flag)$/;
const STAND_IN = /(^|\.)(\w*Mock|SimpleNamespace|configure_mock|create_autospec)$/;
const MOCK_OPTION = /^(name|spec|spec_set|wraps|return_value|side_effect|instance)$/;
const COMPUTED_LOOKUP = /\b((get|has|set)attr|patch\.object)\([^,]+,\s*[^\s"']/;
const LOOKED_UP = "a member's name, looked up on an untyped value";

/** A place whose meaning depends on the type of a value. */
interface Lookup {
  place: Place;
  at: Syntax;
  receiver: Syntax;
  /** It is a key of a TypedDict or an enum, so a value of any other known type does not mean it. */
  isKey?: boolean;
  /** The member is looked up on each item of the receiver. */
  isOnItems?: boolean;
}

/** The `x` of `x.__dict__` or `vars(x)`. */
function namespaceOwner(dict: Syntax): Syntax | undefined {
  if (dict.get("attribute")?.text === "__dict__") return dict.get("object");
  return dict.is("call") && calleeOf(dict) === "vars" ? argumentsOf(dict)[0] : undefined;
}

/** The `items` of `sorted(items, key=getter)` or `items.sort(key=getter)`. */
function sortedBy(getter: Syntax | undefined): Syntax | undefined {
  const call = getter?.parent?.get("name")?.text === "key" ? callOf(getter.parent) : undefined;
  if (calleeOf(call).endsWith(".sort")) return call?.get("function")?.get("object");
  return /^(sorted|min|max|(itertools\.)?groupby)$/.test(calleeOf(call)) ? argumentsOf(call)[0] : undefined;
}

const contentsOf = (strings: Syntax[]): string[] =>
  strings.filter((each) => each.is("string")).map((each) => each.children[1]?.text ?? "");

class StringSorter {
  readonly found: Finding[] = [];
  readonly lookups: Lookup[] = [];
  private readonly homes: Set<string>;
  /** The family's own classes. */
  private readonly owners: PythonClass[];

  constructor(
    private readonly subject: Subject,
    private readonly guesser: Guesser,
  ) {
    this.homes = homesOf(subject);
    this.owners = subject.family.filter(({ name }) => subject.navigator.isOwn(name));
  }

  private inherits(base: RegExp): boolean {
    return this.owners.some((owner) => hasBase(this.subject.navigator, owner, base));
  }

  private get isField(): boolean {
    const { navigator, names } = this.subject;
    return (
      names.some(({ role }) => role === "variable") && this.owners.some((owner) => isRecord(navigator, owner))
    );
  }

  private isRenamed(node: Syntax | undefined): boolean {
    return node !== undefined && this.subject.places.has(keyOf(placeOf(node)));
  }

  private mentionsOwner(text: string): boolean {
    return this.owners.some(({ name }) => text.includes(name.text));
  }

  private doubt(place: Place, reason: string, isUnlikely: boolean = false): void {
    this.found.push({ ...place, reason, isUnlikely });
  }

  /** Whether the call or the assignment around a string shows that it is this symbol's name. */
  private isDeclaredName(string: Syntax): boolean {
    const { path } = string.source;
    const call = callOf(string);
    const callee = calleeOf(call);
    if (NAMED_TYPE.test(callee))
      return argumentsOf(call)[0] === string && this.isRenamed(call?.parent?.get("left"));
    if (/\b(usefixtures|getfixturevalue|lazy_fixture)$/.test(callee))
      return this.subject.names.some(({ decorators = "" }) => decorators.includes("fixture"));
    const isListed = /^__all__\b/.test(string.closest("expression_statement")?.text ?? "");
    if (isListed || keyedBy(string)?.text === "globals()") return this.homes.has(path);
    const owner = string.closest("class_definition")?.get("name");
    const isInOwner = this.owners.some(({ name }) => name.path === path && name.offset === owner?.start);
    return isInOwner && /valida|serializer/.test(callee) && call?.standsIn("decorator") === true;
  }

  /** A string that is the name and nothing more. */
  async sortName(string: Syntax, place: Place): Promise<void> {
    const { navigator, places, family } = this.subject;

    if (!family.length && !this.homes.size) return;
    const call = callOf(string);
    const [first, second] = argumentsOf(call);
    const dict = keyedBy(string);
    const items = /\b(attrgetter|methodcaller)$/.test(calleeOf(call)) ? sortedBy(call) : undefined;
    const receiver = second === string && BY_NAME.test(calleeOf(call)) ? first : dict && namespaceOwner(dict);
    const isKey =
      !receiver &&
      (this.inherits(/^TypedDict/) ||
        (this.inherits(/^\w*(Enum|Flag)/) &&
          string.standsIn("subscript") &&
          this.mentionsOwner(dict?.text ?? "")));
    if (isKey && (await navigator.ask("definition", place)).some((each) => places.has(keyOf(each))))
      this.found.push(place);
    else if (receiver || (isKey && dict))
      this.lookups.push({ place, at: string, receiver: (receiver ?? dict) as Syntax, isKey });
    else if (items) this.lookups.push({ place, at: string, receiver: items, isOnItems: true });
    else if (/\b(attrgetter|methodcaller)$/.test(calleeOf(call)))
      this.found.push(...this.guesser.judge(place, undefined, LOOKED_UP));
    else if (string.standsIn("pair.key")) await this.sortKey(string, place);
    else if (
      isKey &&
      !isTestFile(place.path) &&
      string.standsIn("argument_list assignment.right return_statement")
    )
      this.doubt(place, "a string that may be used as the key", !this.guesser.isUnique);
    else this.sortListed(string, place);
  }

  /** The key of a dict that has the shape of a record's data. */
  private async sortKey(string: Syntax, place: Place): Promise<void> {
    const { navigator, word } = this.subject;
    const { text } = string.source;
    const isTyped = this.inherits(/^TypedDict/);
    const isData =
      isTyped ||
      (this.isField && /asdict|model_dump|\.dict\(|vars\(|__dict__|_validate|parse_obj/.test(text));
    const keys = contentsOf(string.parent?.parent?.children.flatMap((pair) => pair.get("key") ?? []) ?? []);
    if (!isData || !keys.every((key) => this.guesser.hasMember(key))) return;
    if ((await navigator.ask("definition", place)).some((each) => navigator.spells(each, word))) return;
    const isNear = this.mentionsOwner(text) || this.subject.names.some(({ path }) => path === place.path);
    if (isNear || keys.length > 1) this.doubt(place, "a key of a dict with the same shape");
  }

  /** A name in a table or a test, in a file that looks members up by computed names. */
  private sortListed(string: Syntax, place: Place): void {
    const { text, path } = string.source;
    const hook = string.closest("function_definition")?.get("name")?.text ?? "";
    const isListed = string.standsIn("list tuple set pair.value") && COMPUTED_LOOKUP.test(text);
    if (!isListed && !(/^__(get|set)attr__$/.test(hook) && string.standsIn("comparison_operator"))) return;
    const modules = [...this.homes].map((home) => escapeRegExp(posix.basename(modulePath(home))));
    const aliases = modules.flatMap(
      (module) => text.match(new RegExp(`(?<=\\b${module} as )\\w+`, "g")) ?? [],
    );
    const isInModule = [...modules, ...aliases].some((module) =>
      new RegExp(`(attr|patch\\.object)\\(\\s*([\\w.]+\\.)?${module},\\s*[^\\s"']`).test(text),
    );
    const isAtHome = isInModule || this.homes.has(path);
    if (!isAtHome && !this.mentionsOwner(text)) return;
    const { parent } = string;
    const row = parent?.is("pair")
      ? parent.parent?.children.flatMap((pair) => pair.get("value") ?? [])
      : parent?.children;
    const fits = isAtHome || contentsOf(row ?? []).every((name) => this.guesser.hasMember(name));
    this.doubt(place, "a name that may be looked up", !fits && !this.guesser.isUnique);
  }

  /** A string above a function that names one of its parameters, as `parametrize` and a route do. */
  private sortInDecorator(string: Syntax, place: Place): boolean {
    const decorated = string.closest("decorator")?.parent;
    const isInside = ({ role, path, offset }: Occurrence): boolean =>
      role === "parameter" && path === place.path && decorated !== undefined && holds(decorated, offset);
    const list = string.through("list tuple");
    const call = callOf(list);
    const isIndirect = list.parent?.get("name")?.text === "indirect";
    const namesParameter =
      isIndirect || (/\bparametrize$/.test(calleeOf(call)) && argumentsOf(call)[0] === list);
    if (!this.subject.names.some(isInside)) return namesParameter && !isIndirect;
    if (namesParameter) this.found.push(place);
    else if (
      call?.standsIn("decorator") &&
      list === string &&
      !/\s/.test(string.text) &&
      !/patch/.test(calleeOf(call))
    )
      this.doubt(place, "a decorator may match it to the parameter");
    return true;
  }

  private sortInDoctest(string: Syntax, place: Place): void {
    const { text, path } = string.source;
    const before = text.slice(Math.max(string.start, lineStart(text, place.offset)), place.offset);
    const code = /^[\s"'r]*(?:>>>|\.\.\.) ([^#]*)$/.exec(before)?.[1];
    if (code === undefined || !string.text.includes(">>>") || (code.match(/["']/g)?.length ?? 0) % 2) return;
    const { word, names, family } = this.subject;
    const isKeyword = /[(,]\s*$/.test(code) && /^=[^=]/.test(text.substr(place.offset + word.length, 2));
    const documented = string.closest("function_definition class_definition");
    const isOwn = names.some(
      (name) => name.path === path && name.binds && documented && holds(documented, name.offset),
    );
    const modules = [...this.homes].map((home) => posix.basename(modulePath(home)));
    const isQualified = modules.some((module) => code.endsWith(`${module}.`));
    const isImported = modules.some((module) =>
      new RegExp(`\\b${escapeRegExp(module)} import .*\\b${word}\\b`).test(string.text),
    );
    if (isKeyword) {
      const isParameter = names.some(({ role }) => role === "parameter") || this.isField;
      const owner = documented?.get("name")?.text;
      if (isOwn && isParameter && code.includes(`${owner}(`)) this.found.push(place);
    } else if (!code.endsWith(".")) {
      if (this.homes.has(path) || isImported) this.found.push(place);
    } else if (isQualified || (family.length && isOwn)) this.found.push(place);
    else if (family.length && (this.guesser.isUnique || this.mentionsOwner(string.text)))
      this.found.push(...this.guesser.judge(place, undefined, "a member in a doctest"));
  }

  /** A string that holds the name among other things. `printsOwnName`: the class spells its name by hand. */
  sortPart(string: Syntax, place: Place, printsOwnName: boolean): void {
    const { word, names } = this.subject;
    const { text } = string.source;

    const [before, after] = [
      text.slice(string.start, place.offset),
      text.substr(place.offset + word.length, 2),
    ];
    const isFormat = /\{[\w.]+\.$/.test(before) && /^\.format/.test(text.substr(string.end, 7));
    if (isFormat || /\battrgetter$/.test(calleeOf(callOf(string))))
      this.found.push(...this.guesser.judge(place, undefined, LOOKED_UP));
    else if (isTestFile(place.path)) {
      const isClass = names.some(({ bases }) => bases) && !printsOwnName;
      const isPrinted = isClass
        ? after.startsWith("(") || /<(class ')?[\w.]*$/.test(before)
        : this.isField &&
          after.startsWith("=") &&
          this.owners.some(({ name }) => before.includes(`${name.text}(`));
      if (isPrinted) this.doubt(place, "a repr that a test expects");
    }
  }

  async sort(content: Syntax, place: Place, printsOwnName: boolean): Promise<void> {
    const string = content.parent as Syntax;
    if (isWhole(content, this.subject.word) && this.isDeclaredName(string))
      return void this.found.push(place);
    if (this.sortInDecorator(string, place)) return;
    if (isWhole(content, this.subject.word)) await this.sortName(string, place);
    else if (string.standsIn("expression_statement")) this.sortInDoctest(string, place);
    else this.sortPart(string, place, printsOwnName);
  }

  sortKeyword(name: Syntax): void {
    const argument = name.parent as Syntax;
    const call = callOf(argument);
    const receiver = copiedBy(call);
    if (receiver) this.lookups.push({ place: placeOf(name), at: argument.get("value") as Syntax, receiver });
    else if (this.owners.length && STAND_IN.test(calleeOf(call)) && !MOCK_OPTION.test(name.text))
      this.found.push(...this.guesser.judge(placeOf(name), call?.parent?.get("left"), "a mock's member"));
    else if (this.inherits(/^TypedDict/) && calleeOf(call) === "dict") {
      const keys = argumentsOf(call).map((each) => each.get("name")?.text ?? "");
      if (keys.every((key) => this.guesser.hasMember(key)))
        this.doubt(placeOf(name), "a key of a dict with the same shape");
    }
  }
}

const isWhole = (content: Syntax, word: string): boolean =>
  content.text === word && content.parent?.children.length === 3;

export async function stringUses(subject: Subject, guesser: Guesser): Promise<Finding[]> {
  const { navigator, places, names, family, word } = subject;
  const isLocal = !family.length && !homesOf(subject).size && !names.some(({ role }) => role === "parameter");
  if (isLocal) return [];
  const mentions: { place: Place; node: Syntax }[] = [];
  for (const path of await navigator.filesWith(word))
    for (const offset of wordOffsets(navigator.textOf(path), word)) {
      const place = { path, offset };
      if (!places.has(keyOf(place))) mentions.push({ place, node: await navigator.nodeAt(place) });
    }
  const strings = mentions.filter(({ node }) => node.is("string_content"));
  const values = strings.filter(({ node }) => !node.parent?.standsIn("expression_statement"));
  const printsOwnName = values.some(({ node }) => {
    const owner = node.closest("class_definition")?.get("name");
    return owner !== undefined && places.has(keyOf(placeOf(owner)));
  });
  const sorter = new StringSorter(subject, guesser);
  for (const { node, place } of strings) await sorter.sort(node, place, printsOwnName);
  for (const { node } of mentions) if (node.standsIn("keyword_argument.name")) sorter.sortKeyword(node);

  const { lookups } = sorter;
  const answers = await probe(
    subject,
    lookups.map(
      ({ at, receiver, isOnItems }): Question => ({
        at,
        receiver: isOnItems ? `[*(${receiver.text})][0]` : receiver.text,
      }),
    ),
  );
  for (const [i, { receiver, isKey, isOnItems }] of lookups.entries())
    if (answers[i] !== "this" && !isKey && !isOnItems && (await isOfLibraryClass(subject, receiver)))
      answers[i] = "other";
  const looked = lookups.flatMap(({ place, receiver, isKey }, i): Finding[] => {
    if (answers[i] === "this") return [place];
    if (answers[i] === "other" || (answers[i] === "absent" && isKey)) return [];
    if (!isKey) return guesser.judge(place, receiver, LOOKED_UP);
    // Any dict may have the key, so its name alone proves nothing.
    const isNear =
      names.some(({ path }) => path === place.path) ||
      family.some(({ name }) => receiver.source.names.has(name.text) && navigator.isOwn(name));
    return [{ ...place, reason: "a key of an untyped value", isUnlikely: !isNear }];
  });
  // A path is the whole of its string, or the value of an entry point.
  const paths = values.filter(({ node }) =>
    /^([\w.-]+\s*=\s*)?[\p{ID_Continue}.:]+(\s*\[.*\])?$/u.test(node.text),
  );
  const keys = values.filter(({ node }) => isWhole(node, word)).map(({ node }) => node.parent as Syntax);
  return [
    ...sorter.found,
    ...looked,
    ...(await dottedUses(subject, [
      ...paths.map(({ place }) => place),
      ...(await placesInSettings(subject)),
    ])),
    ...(await forwardedKeywords(
      subject,
      keys,
      values.map(({ place }) => place),
    )),
  ];
}
