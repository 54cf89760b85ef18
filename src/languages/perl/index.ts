// The parser sees only where statements lie (see skeleton.ts), so these rules read each one's own text.

import type { Compiler } from "../../checking/compiler";
import type { InspectionRules } from "../../semantics/inspection";
import type { Literal } from "../../syntax/literals";
import type { Declaration, Node, OutlineRules, Rule, Scope } from "../../syntax/outline-rules";
import { block, isLarge, perScope, readChildren, sameRule } from "../../syntax/rules";
import { skeletonOf } from "./skeleton";
import { Tokens, withoutStrings } from "./tokens";
import { words } from "./words";

const STATEMENTS = "parenthesized_statements string";
const HEAD_LENGTH = 2000;
const SUB = /^(?:(my|state|our|async)\s+)?(sub|method)\s+((?:[\p{L}\p{M}\d_]|::|'(?=\p{L}))+)/u;
const NAMED_CLOSURE = /^(?:(?:my|our|state|local)\s+)?[$*]([\w:]+)\s*=\s*sub\b/;
const SPECIAL_BLOCK = /^(BEGIN|END|INIT|CHECK|UNITCHECK|ADJUST|AUTOLOAD|DESTROY)\s*\{/;
const CONTROL = /^(?:\w+:\s*)?(if|unless|while|until|for|foreach|given|try|eval)\b/;
const VARIABLES = /[$@%][\p{L}_][\p{L}\p{M}\d_:]*/gu;
const PRAGMA = /^([a-z]+|utf8|v\d.*)$/;

/** The package that a `package NAME;` statement has opened. */
const packageOf = perScope((): { name?: string } => ({}));

const sourceOf = (node: Node, { file }: Scope, length: number = HEAD_LENGTH): string =>
  file.text.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + length));

/** From the signature, or else from the statements that unpack `@_`. */
function parameterNames(head: string, node: Node, scope: Scope): string[] {
  const declared = head.match(/(?<=[(,] ?)[$@%]\w+/g);
  if (declared) return declared;
  const names: string[] = [];
  let rest = node.startIndex;
  for (const statement of node.namedChildren) {
    if (statement.type === "comment") continue;
    const unpacked = /^my\b([^=]+)=\s*(@_|shift\b(?!\s*(->|\(?\s*@[^_])))/.exec(sourceOf(statement, scope));
    if (!unpacked) break;
    names.push(...(unpacked[1]?.match(VARIABLES) ?? []));
    rest = statement.endIndex;
  }
  const takesMore =
    !head.includes("(") &&
    /@_\b|\$_\[|\bshift\b(?! *\(? *@)/.test(scope.file.text.slice(rest, node.endIndex));
  return takesMore ? [...names, "@_"] : names;
}

function subroutine(node: Node, scope: Scope, source: string): Declaration | undefined {
  const [, modifier = "", keyword, declared] = SUB.exec(source) ?? [];
  const qualified =
    declared ?? NAMED_CLOSURE.exec(source)?.[1] ?? /^(AUTOLOAD|DESTROY)\s*\{/.exec(source)?.[1];
  if (!qualified) return undefined;
  const [, owner = packageOf(scope).name, name = qualified] = /^(.+)(?:::|')(.+)$/.exec(qualified) ?? [];
  const code = withoutStrings(
    source.slice(0, (node.firstNamedChild?.endIndex ?? node.endIndex) - node.startIndex),
  );
  const head = (/^(?:\((?:[^()]|\([^()]*\))*\)|[^{(])*/.exec(code)?.[0] ?? "").replace(/[ ;]+$/, "");
  const parameters = parameterNames(head, node, scope);
  const isMethod = keyword === "method" || /^\$(self|class)$/.test(parameters[0] ?? "");
  return {
    kind: isMethod ? "method" : "function",
    name,
    node,
    owner,
    parameters,
    public: !name.startsWith("_") && !/^(my|state)\b/.test(modifier || source),
    signature: [head.includes("(") || !parameters.length ? head : `${head}(${parameters.join(", ")})`],
    body: node,
    overload: !code.includes("{"),
  };
}

/** The names in `'a'`, `a`, `[qw(a b)]` or `('a', 'b')`. */
const wordsIn = (list: string): string[] =>
  list.replace(/#.*|\bqw\b|-\w+/g, "").match(/[\p{L}_][\p{L}\d_:]*/gu) ?? [];

function constantNames(source: string): string[] {
  const one = /^\s*["']?(\w+)/.exec(source)?.[1];
  if (one) return [one];
  let depth = 0;
  const tokens = withoutStrings(source.replace(/(["'])(\w+)\1(?=\s*=>)/g, "$2")).matchAll(
    /(\w+) ?=>|[([{]|[)\]}]/g,
  );
  return [...tokens].flatMap(([token, name]) => {
    if (!name) depth += "([{".includes(token) ? 1 : -1;
    return name && depth === 1 ? name : [];
  });
}

function packageDeclaration(node: Node, scope: Scope, [, keyword, name = "", sign]: string[]): Declaration {
  packageOf(scope).name = sign === "{" ? packageOf(scope).name : name;
  const members = sign === "{" ? (node.namedChildCount ? node : node.lastChild) : null;
  return {
    kind: keyword === "class" ? "class" : "namespace",
    name,
    node,
    members,
    signature: [`${keyword} ${name}`],
  };
}

function values(node: Node, scope: Scope, source: string): Declaration[] | undefined {
  const common = { node, owner: packageOf(scope).name, body: node };
  if (/^use\s+constant\b/.test(source))
    return constantNames(sourceOf(node, scope, Infinity).replace(/^use\s+constant/, "")).map((name) => ({
      ...common,
      kind: "constant",
      name,
      public: !name.startsWith("_"),
      signature: [`use constant ${name}`],
    }));
  const attributes = /^has\b\s*\(?\s*(\[[^\]]*\]|["']?\+?\w+)/.exec(source)?.[1];
  if (attributes)
    return wordsIn(attributes).map((name) => ({
      ...common,
      kind: "getter",
      name,
      public: !name.startsWith("_"),
      signature: [`has ${name}`],
    }));
  const [, fixed, keyword, list] =
    /^(Readonly\S*\s+|const\s+)?(our|my|field)\b\s*(\([^)]*\)|[$@%][^\s=;]+)/.exec(source) ?? [];
  return list?.match(VARIABLES)?.map((variable) => ({
    ...common,
    kind: keyword === "field" ? "field" : fixed ? "constant" : "variable",
    name: variable.slice(1),
    public: keyword === "our",
    signature: [`${keyword} ${variable}`],
  }));
}

const statement: Rule = (node, scope) => {
  const source = sourceOf(node, scope);
  const opened = /^(package|class)\s+([\p{L}_][\p{L}\d_:']*)[^;{]*([;{])/u.exec(source.replace(/#.*/g, ""));
  if (opened) return packageDeclaration(node, scope, opened);
  const [, module, list = ""] = /^(?:use|require)\s+["']?([A-Za-z][\w:./]*)([^;]*)/.exec(source) ?? [];
  if (module === "parent" || module === "base") scope.file.imports.push(...wordsIn(list));
  else if (module && !PRAGMA.test(module)) scope.file.imports.push(module);
  const found = subroutine(node, scope, source) ?? values(node, scope, source);
  if (found) return found;
  if (!/^(\w+:\s*)?\{/.test(source) && !SPECIAL_BLOCK.test(source) && !CONTROL.test(source)) return undefined;
  // A package ends with the block that it stands in, and so does a `my` variable.
  const { name } = packageOf(scope);
  const within = readChildren(node, scope).filter(
    (inner) => inner.public !== false || inner.kind !== "variable",
  );
  packageOf(scope).name = name;
  return within;
};

const landmark: Rule = (node, scope) => {
  const source = sourceOf(node, scope);
  const title = /^subtest\b\s*\(?\s*(?:(["'])(.*?)\1|(\w+))/.exec(source);
  if (title)
    return {
      kind: "test",
      name: title[2] ?? title[3] ?? "",
      node,
      signature: [`subtest "${title[2] ?? title[3]}"`],
    };
  if (SUB.test(source) || NAMED_CLOSURE.test(source)) return subroutine(node, scope, source);
  const label = (CONTROL.exec(source) ?? SPECIAL_BLOCK.exec(source))?.[1];
  return label && isLarge(node) ? block(node, label) : undefined;
};

export const outline: OutlineRules = {
  grammar: "ruby",
  words,
  publicMeans: "no leading underscore, and not `my`",
  mask: skeletonOf,
  comments: ["comment"],
  opaque: ["string"],
  docstring: (_, text) => /^=head1[ \t]+NAME\s+([^=\s].*(?:\r?\n\S.*)*)/m.exec(text)?.[1],
  editing: { indent: "    ", notDoc: /^#!/, directive: /^## no critic/ },
  declarations: { ...sameRule(STATEMENTS, statement), chained_string: readChildren },
  landmarks: sameRule(STATEMENTS, landmark),
};

export const compiler: Compiler = {
  programs: ["perl"],
  howToInstall: "install Perl",
  level: "syntax",
  args: ({ files, copied }) => [
    ...new Set([
      "-I.",
      ...copied.flatMap((path) => /^(.*\/)?lib\//.exec(path)?.[0].replace(/^/, "-I") ?? []),
    ]),
    ...["-c", ...files],
  ],
  errors: /^(?<message>.+?) at (?<path>.+?) line (?<line>\d+)/gm,
  stopsAfter: /^(syntax error|BEGIN failed|Missing right curly|Can't find string)/,
  reads: /\.p[lm]$/,
  runsCode: true,
  libraries: {
    missing: /^Can't locate (?<file>\S+) in @INC|^Can't (load|locate loadable)|required--this is only/,
    remedy: "install what it needs, as with cpanm --installdeps .",
  },
};

function literals(text: string): Literal[] {
  const tokens = new Tokens(text);
  const found: Literal[] = [];
  for (let token = tokens.next(); token; token = tokens.next())
    if (token.type !== "code")
      found.push({ ...token, kind: /comment|text/.test(token.type) ? "comment" : "string" });
  return found;
}

export const inspection: InspectionRules = {
  inText: {
    literals,
    branches: /(?<![$@%>{])\b(if|elsif|unless|for|foreach|while|until|and|or)\b|&&|\|\||\s\?\s/g,
  },
};
