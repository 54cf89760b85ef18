import type { Compiler } from "../checking/compiler";
import type { InspectionRules } from "../semantics/inspection";
import type { Declaration, Kind, Node, OutlineRules, Rule, Scope } from "../syntax/outline-rules";
import {
  block,
  field,
  inner,
  isLarge,
  largeBlocks,
  named,
  perScope,
  readChildren,
  sameRule,
  unquote,
  wrapped,
} from "../syntax/rules";

const HIDES = /^(private|protected|private_class_method|private_constant)$/;
const SHOWS = /^(public|public_class_method|module_function)$/;
const SUITE = /^([xf]?(describe|context|feature)|shared_(examples(_for)?|context))$/;
const TEST = /^([xf]?(it|specify|example|scenario)|test|should)$/;
const MAKES_CLASS = /^(::)?(Struct\.new|Class\.new|Data\.define|Module\.new)$/;
const ACCESSORS = /^([cm]?attr)(_(reader|writer|accessor))?$/;
const PLAIN_VALUES = ["simple_symbol", "constant", "scope_resolution"];

/** The class body that is being read. */
interface Section {
  isPrivate: boolean;
  isSingleton: boolean;
}

const newSection = (isSingleton: boolean = false): Section => ({ isPrivate: false, isSingleton });
const stateOf = perScope(() => ({ section: newSection() }));

const argumentsOf = (call: Node): Node[] => field(call, "arguments")?.namedChildren ?? [];
const bodyOf = (call: Node | null): Node | null => field(field(call, "block"), "body");
const isName = (node: Node): boolean =>
  node.type === "simple_symbol" || (node.type === "string" && !node.text.includes("#{"));
const nameOf = (node: Node): string => (node.type === "string" ? unquote(node) : node.text.replace(/^:/, ""));

/** Visibility that is given by name, anywhere in the body: `private :audit`. */
const visibilitiesOf = perScope(() => new Map<number, Map<string, boolean>>());

function namedVisibility(node: Node, name: string, scope: Scope): boolean | undefined {
  const body = node.parent;
  if (!body) return undefined;
  let names = visibilitiesOf(scope).get(body.id);
  if (!names) {
    names = new Map();
    for (const call of body.namedChildren) {
      const word = call.type === "call" ? (field(call, "method")?.text ?? "") : "";
      if (!HIDES.test(word) && !SHOWS.test(word)) continue;
      for (const given of argumentsOf(call).filter(isName))
        names.set((word.endsWith("class_method") ? "self." : "") + nameOf(given), SHOWS.test(word));
    }
    visibilitiesOf(scope).set(body.id, names);
  }
  return names.get(name);
}

const isPublic = (node: Node, name: string, scope: Scope): boolean =>
  namedVisibility(node, name, scope) ?? !stateOf(scope).section.isPrivate;

function parameterName(parameter: Node): string {
  if (parameter.type === "destructured_parameter") return "_";
  const name = field(parameter, "name");
  const text = name ? parameter.text.slice(0, name.endIndex - parameter.startIndex) : parameter.text;
  return parameter.type === "keyword_parameter" ? `${text}:` : text;
}

/** A heredoc's lines follow the statement that opens it. */
function heredocAfter(node: Node): Node | undefined {
  let last: Node | undefined;
  for (let next = node.nextNamedSibling; next; next = next.nextNamedSibling) {
    if (next.type === "heredoc_body") last = next;
    else if (next.type !== "comment" || next.startPosition.row > node.endPosition.row) break;
  }
  return last;
}

const method: Rule = (node, scope) => {
  const [name, object, list] = [field(node, "name"), field(node, "object"), field(node, "parameters")];
  if (!name) return undefined;
  const receiver = object?.text ?? (stateOf(scope).section.isSingleton ? "self" : "");
  const isConstructor = name.text === "initialize" && !receiver;
  return {
    kind: isConstructor ? "constructor" : scope.parent || receiver ? "method" : "function",
    name,
    node,
    last: heredocAfter(node),
    // `private` does not reach `def self.x`.
    public: object
      ? (namedVisibility(node, `self.${name.text}`, scope) ?? true)
      : isPublic(node, name.text, scope),
    signature: [
      "def ",
      receiver && `${receiver}.`,
      name,
      list && !list.text.startsWith("(") ? " " : "",
      list ?? "",
    ],
    parameters: list?.namedChildren.filter(({ type }) => type !== "comment").map(parameterName),
    body: field(node, "body"),
  };
};

function container(kind: Kind, keyword: string): Rule {
  return (node, scope) => {
    const name = field(node, "name") ?? "";
    const parent = field(node, "superclass");
    return named(node, kind, {
      public: namedVisibility(node, field(node, "name")?.text ?? "", scope),
      signature: [keyword, name, " ", parent ? [parent, field(parent.firstNamedChild, "block")] : ""],
      members: field(node, "body") ?? node.lastChild,
    });
  };
}

/** Its methods are listed as the class's own, as `def self.x` is. */
const singletonClass: Rule = (node, scope) => {
  const state = stateOf(scope);
  const outer = state.section;
  state.section = newSection(true);
  const found = scope.read(field(node, "body"));
  state.section = outer;
  return found;
};

const constant: Rule = (node, scope) => {
  const [name, value] = [field(node, "left"), field(node, "right")];
  if (!name || !/^(constant|scope_resolution|global_variable)$/.test(name.type)) return undefined;
  const common = { name, node, last: heredocAfter(node), public: namedVisibility(node, name.text, scope) };
  const maker = `${field(value, "receiver")?.text}.${field(value, "method")?.text}`;
  if (value && MAKES_CLASS.test(maker))
    return { ...common, kind: "class", signature: [[node, field(value, "block")]], members: bodyOf(value) };
  return {
    ...common,
    kind:
      name.type === "global_variable" ? "variable" : scope.parent?.kind === "class" ? "field" : "constant",
    signature: [name],
    body: value,
  };
};

/** `describe "Cart"`, `task :build` or `get "/users"`, with what its block declares. */
function blockCall(node: Node, word: string): Declaration | undefined {
  const [first] = argumentsOf(node);
  const isTitled = first?.type === "string" || PLAIN_VALUES.includes(first?.type ?? "");
  const title =
    first && isTitled
      ? { name: nameOf(first), signature: [`${word} ${first.text}`] }
      : { name: word, signature: [word] };
  const members = bodyOf(node) ?? field(node, "block")?.lastChild;
  const receiver = field(node, "receiver")?.text;
  if (!receiver || receiver === "RSpec") {
    if (SUITE.test(word)) return { kind: "suite", node, ...title, members };
    if (TEST.test(word)) return { kind: "test", node, ...title };
  }
  const isNamed = !receiver && first && (first.type === "simple_symbol" || /^["']\//.test(first.text));
  const declares = members?.namedChildren.some(({ type }) =>
    /^(singleton_)?(method|class)$|^(module|alias)$/.test(type),
  );
  if (isLarge(node) || declares || (isNamed && /^(task|namespace|get|post|put|patch|delete)$/.test(word)))
    return { ...block(node, word), signature: isNamed ? [word, " ", first] : [word], members };
  return members?.descendantsOfType("method").length ? { ...block(node, word), members } : undefined;
}

const call: Rule = (node, scope) => {
  const word = field(node, "method")?.text ?? "";
  const given = argumentsOf(node);
  const [first] = given;
  const defined = (kind: Kind, argument: Node): Declaration => {
    const name = nameOf(argument);
    return {
      kind,
      name,
      node,
      public: isPublic(node, name, scope),
      signature: [`${word} :${name}`],
      body: bodyOf(node),
    };
  };
  if (!field(node, "receiver")) {
    if (/^require(_relative)?$/.test(word) && first && isName(first))
      scope.file.imports.push((word === "require" || first.text[1] === "." ? "" : "./") + nameOf(first));
    if (ACCESSORS.test(word))
      return given.filter(isName).map((name) => defined(word.endsWith("writer") ? "setter" : "getter", name));
    if (/^(define_method|alias_method|scope)$/.test(word) && first && isName(first))
      return defined("method", first);
  }
  if (field(node, "block")) return blockCall(node, word);
  // `private def x`, `memoize def x`
  const found = first && /^(call|(singleton_)?method)$/.test(first.type) ? scope.read(first) : [];
  const visibility = HIDES.test(word) ? { public: false } : SHOWS.test(word) ? { public: true } : {};
  return wrapped(found, first, node).map((declaration) => ({ ...declaration, ...visibility }));
};

/** `def x … end unless y` is one statement. */
const modified: Rule = (node, scope) => wrapped(scope.read(field(node, "body")), field(node, "body"), node);

export const outline: OutlineRules = {
  grammar: "ruby",
  publicMeans: "not `private` or `protected`, by section or by name",
  closer: "end",
  returnsLastValue: true,
  comments: ["comment"],
  opaque: [
    "string",
    "heredoc_body",
    "regex",
    "subshell",
    "string_array",
    "delimited_symbol",
    "block",
    "do_block",
  ],
  strings: ["string", "heredoc_body", "regex", "subshell", "delimited_symbol", "uninterpreted"],
  editing: {
    indent: "  ",
    directive: /^#\s*rubocop:/,
    notDoc: /^#(!|\s*(frozen_string_literal|typed|(en)?coding):|\s*-\*-)/,
  },
  declarations: {
    class: container("class", "class "),
    module: container("namespace", "module "),
    singleton_class: singletonClass,
    method,
    singleton_method: method,
    assignment: constant,
    call,
    alias(node, scope) {
      const name = nameOf(field(node, "name") ?? node);
      return { kind: "method", name, node, public: isPublic(node, name, scope) };
    },
    identifier(node, scope) {
      if (HIDES.test(node.text) || SHOWS.test(node.text))
        stateOf(scope).section.isPrivate = HIDES.test(node.text);
      return undefined;
    },
    if_modifier: modified,
    unless_modifier: modified,
    ...sameRule("body_statement if unless then elsif else case when begin rescue ensure", readChildren),
  },
  landmarks: {
    ...largeBlocks({
      if: "if",
      unless: "unless",
      case: "case",
      case_match: "case",
      while: "while",
      until: "until",
      for: "for",
      begin: "begin",
      lambda: "lambda",
    }),
    call: (node) =>
      field(node, "block") && isLarge(node) ? block(node, field(node, "method")?.text ?? "do") : undefined,
    method: inner,
    singleton_method: inner,
  },
};

export const compiler: Compiler = {
  programs: ["ruby"],
  howToInstall: "install Ruby",
  level: "syntax",
  args: ({ files }) => ["--disable-gems", "-W0", "-c", ...files],
  errors: /^.+?:(?<line>\d+): (?<message>.+)/gm,
  version: {
    files: /(^|\/)(\.ruby-version|\.tool-versions|Gemfile|[^/]+\.gemspec)$/,
    pattern: /(?:^(?:ruby\W+)?|required_ruby_version[^\d\n]+)(\d+\.\d+)/m,
  },
};

export const inspection: InspectionRules = {
  branches: ["when"],
  // A statement is named after its keyword, so only the keyword counts.
  isNoBranch: ({ type, isNamed }) => type === "case" || (isNamed && type !== "conditional"),
  // `require "digest/md5"` starts at a folder on the load path.
  loadedBy: (_, [specifier], resolve) =>
    resolve(specifier).filter((path) =>
      specifier.startsWith(".")
        ? `/${path}`.endsWith(`/${specifier.replace(/^.*\/|\.rb$/g, "")}.rb`)
        : [`/${specifier}.rb`, `/lib/${specifier}.rb`].includes(`/${path}`.replace(/^.*(?=\/lib\/)/, "")),
    ),
  // A module's methods may override those of any class that includes it.
  skipsNamespaces: true,
};
