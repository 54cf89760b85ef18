// Rewrites the parts of a C or C++ declaration as the simplest text that has the same names and extent.
import { type Declarator, declaratorOf, headAt, isMacro, type Term } from "./heads";
import { type Draft, isLiteral, isWord, type Token } from "./tokens";

/** Stands where the grammar needs a name and the source has none to spare. */
export const NO_NAME = "$";

export const tokensOf = (terms: Term[]): Token[] => terms.flatMap(({ tokens }) => tokens);

export class HeadWriter {
  constructor(
    private readonly draft: Draft,
    private readonly isCpp: boolean,
  ) {}

  /** `word` in place of the tokens, as near to their start as it fits. */
  keyword(tokens: Token[], word: string): void {
    this.draft.erase(tokens);
    const limit = tokens.at(-1)?.end ?? 0;
    const place = tokens.find(
      ({ start }) =>
        start + word.length <= limit && !/[\r\n/"]/.test(this.draft.source.slice(start, start + word.length)),
    );
    if (place) this.draft.write(place.start, word);
  }

  /** `keyword name`, for a type, a namespace or an alias. */
  named(terms: Term[], keyword: string, name: Term | undefined): void {
    const at = name ? terms.indexOf(name) : terms.length;
    this.draft.erase(tokensOf(terms.slice(at)));
    this.keyword(tokensOf(terms.slice(0, at)), keyword);
    if (name) this.name(name);
  }

  /** `static T name(T a)`, of which only the name is always there. */
  declaration(terms: Term[], { term, parameters, isTyped }: Declarator): void {
    const start = (term.tokens[0] as Token).start;
    const before = terms
      .filter(({ tokens }) => (tokens[0] as Token).start < start)
      .map(({ tokens }) => tokens[0] as Token);
    const isTypedef = before.some(({ text }) => text === "typedef");
    const pointer = before.findLastIndex(({ text }) => text === "*");
    const telling = before.filter(
      ({ text }, i) =>
        text === "static" ||
        text === "typedef" ||
        (!parameters &&
          !isTypedef &&
          (text === "constexpr" ||
            (text === "const" && (i > pointer || terms.some((other) => other.text === "["))))),
    );
    this.draft.erase(tokensOf(terms));
    for (const token of telling)
      this.draft.write(token.start, token.text === "constexpr" ? "const" : token.text);
    const typedef = before.findIndex(({ text }) => text === "typedef");
    const type = before.find((token, i) => i > typedef && !telling.includes(token) && !isLiteral(token));
    if (type && (isTyped || type.end < start)) this.draft.write(type.start, "T");
    this.name(term);
    if (!parameters) return;
    // `Lock guard(1)` is a variable. It is given a value, which its signature leaves out.
    if (this.isCpp && isLiteral(parameters.inner?.[0])) {
      this.draft.fill(parameters);
      this.draft.write(parameters.start, "=0");
    } else this.parameters(parameters);
  }

  /** `TEST(Suite, Name) {` and `HANDLER(name, int a) {` become `int (name) {`, and `main() {` `T $() {`. */
  macroFunction(terms: Term[], { text, args }: Term): void {
    const list = args as Token;
    const tokens = tokensOf(terms);
    const words = list.inner?.filter(isWord) ?? [];
    const title = list.inner?.find((token) => /^".+"$/.test(token.text));
    const argument = title
      ? { start: title.start + 1, end: title.end - 1 }
      : (text.includes("TEST") && words[1]) || words[0];
    const name = isMacro(text) ? argument : undefined;
    this.keyword(tokens, name ? "int" : `T ${NO_NAME}`);
    if (!name) {
      this.draft.write(list.start, "(");
      this.draft.write(list.end - 1, ")");
      return;
    }
    this.draft.fill(list);
    this.draft.fill(name, "x");
    this.draft.write(list.start, "(");
    this.draft.write(list.end - 1, ")");
  }

  /** Each becomes `name = 0`, so that it still ends where it did. */
  enumerators({ inner = [], isUnclosed }: Token): void {
    for (const [, ...rest] of isUnclosed ? [] : this.split(inner, false)) this.value(rest);
  }

  /** Keeps the names in `= 1, *b = 2`. */
  withoutValues(tokens: Token[]): void {
    const [first = [], ...others] = this.split(tokens, this.isCpp);
    this.value(first);
    for (const part of others) {
      const name = part.findIndex(isWord);
      this.draft.erase(part.slice(0, Math.max(0, name)));
      this.value(part.slice(name + 1));
    }
  }

  private value(tokens: Token[]): void {
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (!first || !last) return;
    this.draft.fill({ start: first.start, end: last.end });
    if (last.end - first.start < 2) return;
    this.draft.write(first.start, "=");
    this.draft.write(last.end - 1, "0");
  }

  private name({ path, name }: Term): void {
    for (const token of path) this.draft.write(token.start, token.text);
    const [first, last] = [name[0] as Token, name.at(-1) as Token];
    if (!first) return;
    if (first === last) this.draft.write(first.start, first.text);
    else
      this.draft.fill(
        {
          start: first.start,
          end: (
            name.findLast(({ end }) => !this.draft.source.slice(first.start, end).includes("\n")) ?? first
          ).end,
        },
        "_",
      );
  }

  /** Each becomes `T name`, or `T` if it has no name. */
  private parameters(list: Token): void {
    this.draft.write(list.start, "(");
    this.draft.write(list.end - 1, ")");
    const inner = list.inner ?? [];
    const parts = this.split(inner, this.isCpp);
    let at = 0;
    for (const part of parts) {
      const comma = inner[at - 1];
      at += part.length + 1;
      const first = part.find((token) => !isLiteral(token)) ?? part[0];
      if (!first) continue;
      if (comma) this.draft.write(comma.start, ",");
      this.draft.write(
        first.start,
        part.length === 1 && first.text === "void" ? "void" : first.text === "." ? "..." : "T",
      );
      const declarator = declaratorOf(headAt(part, 0, this.isCpp).terms, this.isCpp);
      const name = declarator?.isTyped ? declarator.term.name[0] : undefined;
      if (name && name.start > first.start + 1) this.draft.write(name.start, name.text);
    }
  }

  /** At commas, other than those between template arguments. */
  private split(tokens: Token[], hasTemplates: boolean): Token[][] {
    const parts: Token[][] = [[]];
    for (let at = 0; at < tokens.length; at++) {
      const { end } = headAt(tokens, at, hasTemplates);
      for (; at <= end && at < tokens.length; at++)
        if (at === end && tokens[at]?.text === ",") parts.push([]);
        else parts.at(-1)?.push(tokens[at] as Token);
      at--;
    }
    return parts;
  }
}
