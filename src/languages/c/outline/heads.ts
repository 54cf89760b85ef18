// Finds the name in the head of a C or C++ declaration, among types, qualifiers and unknown macros.
import { isLiteral, isWord, type Token } from "./tokens";

/** A name with its qualifiers, template arguments and brackets, or else one sign. */
export interface Term {
  /** The last word of a name. */
  text: string;
  tokens: Token[];
  /** The words and `::` that lead to the name. */
  path: Token[];
  /** More than one token for a destructor or an operator. Empty for a sign. */
  name: Token[];
  args?: Token;
}

export interface Head {
  terms: Term[];
  /** The index of the token that ends it. */
  end: number;
}

export interface Declarator {
  term: Term;
  parameters?: Token;
  /** Something before the name can be its type. */
  isTyped: boolean;
}

const MAX_TEMPLATE_TOKENS = 1000;

const oneOf = (words: string): RegExp => new RegExp(`^(${words.replaceAll(" ", "|")})$`);
const PRIMITIVE = oneOf("void char short int long float double signed unsigned bool _Bool auto");
export const TYPE_KEY = oneOf("struct class union enum");
const QUALIFIER = oneOf(
  "static extern const constexpr consteval constinit volatile inline virtual explicit friend typedef typename " +
    "template mutable register thread_local _Thread_local _Noreturn restrict export struct class union enum " +
    "requires noexcept throw alignas _Alignas asm __(attribute|declspec|asm|extension|restrict|inline)_*",
);
const COMPUTED_TYPE = oneOf("decltype _*typeof_* _Atomic");
export const ATTRIBUTE_MACRO =
  /ATTR|DEPRECAT|UNUSED|PACKED|ALIGN|NODISCARD|NO_?RETURN|NO_?NULL|NON_NULL|PRINTF|INLINE|EXPORT|AVAILAB|API$|^__\w+__$|^U(FUNCTION|PROPERTY|CLASS|STRUCT|ENUM)$/;

export const isMacro = (word: string): boolean =>
  /^_*([A-Z][A-Z\d_]+|[A-Z][A-Za-z]+_[A-Z][A-Z\d_]{2,})$|^__\w+__$/.test(word);

/** The index after the template arguments that start at `from`, or `from` if there are none. */
function afterAngles(tokens: Token[], from: number): number {
  if (tokens[from]?.text !== "<") return from;
  // A `<` with spaces around it is taken for a comparison only if the brackets do not add up otherwise.
  for (const spacedOpens of [true, false]) {
    let depth = 0;
    for (let at = from; at < Math.min(tokens.length, from + MAX_TEMPLATE_TOKENS); at++) {
      const { text, start, end } = tokens[at] as Token;
      const [before, after] = [tokens[at - 1], tokens[at + 1]];
      if (text === ";" || (text === "{" && before?.text === "(" && isWord(after))) break;
      if (after?.text === "=" && after.start === end && depth > 0) continue;
      const isSpaced = before?.end !== start && after?.start !== end;
      const opens = isWord(before) && after?.text !== "<" && (spacedOpens || !isSpaced);
      if (text === "<" && (at === from || opens)) depth++;
      if (text === ">" && --depth === 0) return at + 1;
    }
  }
  return from;
}

function termAt(tokens: Token[], from: number, isCpp: boolean): Term {
  const textAt = (index: number): string | undefined => tokens[index]?.text;
  const path: Token[] = [];
  let name: Token[] = [];
  let at = textAt(from) === "::" ? from + 1 : from;
  for (;;) {
    const start = at;
    if (textAt(at) === "~") at++;
    if (!isWord(tokens[at])) break;
    if (textAt(at++) === "operator" && isCpp) {
      if (textAt(at) === "(") at++;
      while (at < tokens.length && !/^[(;]$/.test(textAt(at) as string)) at++;
    }
    name = tokens.slice(start, at);
    if (isCpp) at = afterAngles(tokens, at);
    const word = name[0]?.text ?? "";
    if (textAt(at) !== "::" || PRIMITIVE.test(word) || QUALIFIER.test(word)) break;
    path.push(...name, tokens[at++] as Token);
    if (textAt(at) === "template") at++;
  }
  const args = name.length && textAt(at) === "(" ? tokens[at++] : undefined;
  const text = (name.length ? name : [tokens[from]]).map((token) => token?.text).join("");
  return { text, tokens: tokens.slice(from, Math.max(at, from + 1)), path, name, args };
}

export function headAt(tokens: Token[], from: number, isCpp: boolean): Head {
  const terms: Term[] = [];
  let end = from;
  while (end < tokens.length && !/^[;{=,:]$/.test(tokens[end]?.text as string)) {
    const term = termAt(tokens, end, isCpp);
    terms.push(term);
    end += term.tokens.length;
  }
  return { terms, end };
}

const isQualifier = ({ text }: Term, isCpp: boolean): boolean =>
  QUALIFIER.test(text) && (isCpp || !/^(class|template|friend|virtual|explicit|export|typename)$/.test(text));
const canName = ({ text }: Term): boolean => !PRIMITIVE.test(text) && !COMPUTED_TYPE.test(text);

/** The declarator in `(*name)(…)`, `(name)(…)` or `(*name(…))(…)`. */
function bracketed(terms: Term[], isCpp: boolean): Declarator | undefined {
  for (const [i, term] of terms.entries()) {
    const inner = (term.args ?? (term.text === "(" ? term.tokens[0] : undefined))?.inner;
    if (!inner || (isQualifier(term, isCpp) && term.text !== "const") || COMPUTED_TYPE.test(term.text))
      continue;
    const next = terms[i + 1]?.tokens[0];
    if (next?.text !== "(" && !/^[*&^]$/.test(inner[0]?.text ?? "")) {
      if (isMacro(term.text)) continue;
      return undefined;
    }
    if (!next?.inner || /^operator\b/.test(term.text)) return undefined;
    const inside = headAt(inner, 0, isCpp).terms;
    const last = inside.findLast((part) => part.name.length && !isQualifier(part, isCpp));
    // `API(int) (*name)(…)`
    if (/^[*&^]$/.test(next.inner[0]?.text ?? "") && terms[i + 2]?.text === "(") continue;
    const isPointer = inner.some(({ text }) => /^[*&^]$/.test(text));
    return last && { term: last, parameters: last.args ?? (isPointer ? undefined : next), isTyped: true };
  }
  return undefined;
}

export function declaratorOf(terms: Term[], isCpp: boolean): Declarator | undefined {
  const nested = bracketed(terms, isCpp);
  if (nested) return nested;
  const words = terms.filter((term) => term.name.length && !isQualifier(term, isCpp));
  const at = (term: Term, parameters?: Token): Declarator => ({
    term,
    parameters,
    isTyped: term !== words[0],
  });
  const calls = words.filter((term) => term.args && canName(term));
  const plainCalls = calls.filter(({ text }) => !isMacro(text));
  const called =
    plainCalls.find(({ args }) => !isLiteral(args?.inner?.[0]) && args?.inner?.[0]?.text !== "(") ??
    plainCalls[0];
  if (called) return at(called, called.args);

  // Macros after a name are attributes, or wrap its parameters as in `f OF((int a))`.
  const firstPlain = words.findIndex(({ text }) => !isMacro(text));
  const lastPlain = words.findLastIndex(({ text }) => !isMacro(text));
  const [plain, following] = [words[lastPlain], words[lastPlain + 1]];
  if (plain && following && lastPlain > 0 && canName(plain)) {
    const [wrapped, ...others] = following.args?.inner ?? [];
    if (wrapped?.text === "(" && !others.length) return at(plain, wrapped);
    const isAdjacent = terms[terms.indexOf(plain) + 1] === following;
    if (isAdjacent && (firstPlain < lastPlain || ATTRIBUTE_MACRO.test(following.text))) return at(plain);
  }
  const last = calls.find((term) => words.indexOf(term) > Math.max(0, lastPlain)) ?? words.at(-1);
  return last && canName(last) ? at(last, last.args) : undefined;
}

/** Two types before one name are two declarations that lack a semicolon, which the grammar should report. */
export function hasTwoTypes(terms: Term[], { term }: Declarator): boolean {
  const words = terms
    .slice(0, Math.max(0, terms.indexOf(term)))
    .filter(({ name, text }) => name.length && !QUALIFIER.test(text) && !isMacro(text) && text[0] !== "_");
  const primitives = words.filter(({ text }) => PRIMITIVE.test(text)).length;
  return words.length - primitives + Math.min(primitives, 1) > 2 || /p.*w.*p/.test(shapeOf(words));
}

const shapeOf = (words: Term[]): string =>
  words.map(({ text }) => (PRIMITIVE.test(text) ? "p" : "w")).join("");
