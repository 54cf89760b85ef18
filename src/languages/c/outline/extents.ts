// Where the parts of a C or C++ declaration end, as indexes among its tokens.
import { tokensOf } from "./head-writer";
import { ATTRIBUTE_MACRO, type Declarator, type Head, isMacro } from "./heads";
import { isWord, type Token } from "./tokens";

const NEVER_PREFIXED = /^(namespace|typedef|using|template|public|protected|private|static_assert)$/;
const STANDS_ALONE = /(^|_)(BEGIN|END|PUSH|POP|HEAD|OBJECT|GADGET)(_|$)/;

/** A run of declarations. `owner` is the name of the type whose members they are. */
export interface Place {
  tokens: Token[];
  owner?: string;
}

export function indexOf(tokens: Token[], from: number, sign: RegExp): number {
  let at = from;
  while (at < tokens.length && !sign.test(tokens[at]?.text as string)) at++;
  return at;
}

/** Where a function's body or semicolon is, past its initialisers and constraints. */
export function functionEnd(tokens: Token[], { end }: Head): number {
  for (let at = indexOf(tokens, end, /^[;{]$/); ; at = indexOf(tokens, at + 1, /^[;{]$/)) {
    const before = tokens[at - 1];
    const isValue = tokens[end]?.text === ":" && (isWord(before) || before?.text === ">");
    const isConstraint =
      before?.text === "requires" ||
      (before?.inner && tokens[at - 2]?.text === "requires" && tokens[at + 1]?.text === "{");
    if (tokens[at]?.text !== "{" || !(isValue || isConstraint)) return at;
  }
}

/** The index after a macro that needs no semicolon, as opposed to one that starts a declaration. */
export function loneMacroEnd({ tokens, owner }: Place, from: number, source: string): number | undefined {
  const { text } = tokens[from] as Token;
  if (text === owner || !(isMacro(text) || /^(_Pragma|__pragma)$/.test(text))) return undefined;
  const end = from + (tokens[from + 1]?.text === "(" ? 2 : 1);
  const next = tokens[end];
  if (!next || NEVER_PREFIXED.test(next.text)) return end;
  const gap = source.slice(tokens[end - 1]?.end, next.start);
  if (!gap.includes("\n") || !(isWord(next) || /^[~[]$/.test(next.text))) return undefined;
  if (tokens[end + 1]?.text === "(" && !isMacro(next.text) && next.text !== owner && !/\n\s*\n/.test(gap))
    return undefined;
  const isCall = end > from + 1 && !ATTRIBUTE_MACRO.test(text);
  return isCall || STANDS_ALONE.test(text) || /\n[^\n]*\n/.test(gap) ? end : undefined;
}

/** The body of `f(a) int a; {`. */
export function oldStyleBody(
  tokens: Token[],
  { terms, end }: Head,
  { term, parameters }: Declarator,
): number | undefined {
  const names = parameters?.inner?.filter(({ text }) => text !== ",").map(({ text }) => text) ?? [];
  const later = tokensOf(terms.slice(terms.indexOf(term) + 1));
  if (tokens[end]?.inner || !later.some((token) => isWord(token) && names.includes(token.text)))
    return undefined;
  const open = indexOf(tokens, end, /^\{$/);
  return tokens[open - 1]?.text === ";" && tokens[open] ? open : undefined;
}

/** In `int f NO_EXPANSION(a) {…}` the body shows that the macro's brackets are the parameters. */
export function withBody(
  found: Declarator | undefined,
  tokens: Token[],
  { terms, end }: Head,
): Declarator | undefined {
  if (!found || found.parameters || !tokens[end]?.inner || /^[;,]$/.test(tokens[end + 1]?.text ?? ""))
    return found;
  return { ...found, parameters: terms[terms.indexOf(found.term) + 1]?.args };
}
