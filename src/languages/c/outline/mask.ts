// Macros can stand anywhere in C and C++, and no grammar can tell them from types. So each declaration's head
// is reduced to a form that parses, `T name(T a)`, with its names in place. Signatures show the real text.
import type { Range } from "../../../base/lines";
import { chooseBranches } from "./conditionals";
import { Directives } from "./directives";
import { functionEnd, indexOf, loneMacroEnd, oldStyleBody, type Place, withBody } from "./extents";
import { HeadWriter, NO_NAME, tokensOf } from "./head-writer";
import {
  ATTRIBUTE_MACRO,
  declaratorOf,
  type Head,
  hasTwoTypes,
  headAt,
  isMacro,
  type Term,
  TYPE_KEY,
} from "./heads";
import { C_TOKENS, Draft, isDirective, nest, type Token, tokenise } from "./tokens";

const LABEL = /^(public|protected|private|signals|Q_SIGNALS)$/;

class Masker {
  private readonly writer: HeadWriter;

  constructor(
    private readonly draft: Draft,
    private readonly directives: Directives,
    private readonly isCpp: boolean,
    private readonly hides: (body: Range) => boolean,
  ) {
    this.writer = new HeadWriter(draft, isCpp);
  }

  declarations(place: Place): void {
    for (let at = 0; at < place.tokens.length; ) at = Math.max(at + 1, this.declaration(place, at));
  }

  /** Each of these methods masks what starts at `from`, and returns the index after it. */
  private declaration(place: Place, from: number): number {
    const { tokens } = place;
    const first = tokens[from] as Token;
    if (first.text === ";") return this.skip(tokens, from, from + 1);
    const lone = loneMacroEnd(place, from, this.draft.source);
    if (lone) return this.skip(tokens, from, lone);
    const head = headAt(tokens, from, this.isCpp);
    const { terms, end } = head;
    const ender = tokens[end];
    const has = (word: string): boolean => this.isCpp && terms.some(({ text }) => text === word);
    if (this.isCpp && LABEL.test(first.text) && ender?.text === ":") {
      this.draft.erase(tokens.slice(from + 1, end));
      if (/signals/i.test(first.text)) this.writer.keyword([first], "public");
      return end + 1;
    }
    if (
      ender?.text === ":" &&
      terms.length === 1 &&
      isMacro(first.text) &&
      first.text !== place.owner &&
      !terms[0]?.args
    )
      return this.skip(tokens, from, end + 1);
    if (
      ender?.inner &&
      !ender.isUnclosed &&
      /^(extern"C(\+\+)?"|export)$/.test(terms.map(({ text }) => text).join(""))
    ) {
      this.draft.fill({ start: first.start, end: ender.start });
      this.draft.eraseBrackets(ender);
      this.declarations({ tokens: ender.inner });
      return end + 1;
    }
    if (ender?.inner && has("namespace")) {
      const name = terms[terms.findIndex(({ text }) => text === "namespace") + 1];
      this.writer.named(terms, "namespace", name);
      this.members(ender);
      return end + 1;
    }
    const stop = (): number => indexOf(tokens, end, /^;$/);
    if (ender?.text === "=" && (has("using") || has("concept"))) {
      this.writer.named(
        terms,
        "using",
        terms.findLast(({ name, text }) => name.length && !ATTRIBUTE_MACRO.test(text)) ?? terms.at(-1),
      );
      this.writer.keyword(tokens.slice(end + 1, stop()), "T");
      return stop() + 1;
    }
    if (
      has("using") ||
      has("namespace") ||
      /^(static_assert|_Static_assert)$/.test(first.text) ||
      (this.isCpp &&
        /^(export ?)?(import|module)\b/.test(`${first.text} ${tokens[from + 1]?.text}`) &&
        place.owner === undefined)
    )
      return has("import") ? stop() + 1 : this.skip(tokens, from, stop() + 1);
    return this.type(place, from, head) ?? this.functionOrValue(place, from, head);
  }

  private skip(tokens: Token[], from: number, to: number): number {
    for (const token of tokens.slice(from, to)) if (!token.isUnclosed) this.draft.fill(token);
    return to;
  }

  private members(body: Token, owner?: string): void {
    const tokens = body.inner ?? [];
    this.declarations({ tokens, owner });
    this.directives.keepLastWithin({ start: tokens.at(-1)?.end ?? body.start, end: body.end });
  }

  private type({ tokens }: Place, from: number, { terms, end }: Head): number | undefined {
    const key = terms.findIndex(({ text }) => TYPE_KEY.test(text) && (this.isCpp || text !== "class"));
    if (key < 0) return undefined;
    const rest = terms
      .slice(key + 1)
      .filter(
        ({ text }) => !TYPE_KEY.test(text) && !/^(final|\[|alignas|__declspec|__attribute\w*)$/.test(text),
      );
    const plain = rest.filter(({ text }) => !isMacro(text));
    const open = indexOf(tokens, end, /^[;{=]$/);
    const isType =
      plain.length < 2 &&
      plain.every(({ name, args }) => name.length && !args) &&
      !(plain[0] && rest.at(-1)?.args);
    const keyword = (terms[key] as Term).text;
    const isTypedef = terms.some(({ text }) => text === "typedef");
    if (!isType) return undefined;
    if (
      tokens[open]?.text === ";" &&
      !isTypedef &&
      (rest.length === 1 || keyword === "class") &&
      (tokens[end]?.text === ";" || keyword === "enum")
    )
      return this.skip(tokens, from, open + 1);
    const bodyAt = tokens[end]?.text === ":" ? indexOf(tokens, end, /^[;{]$/) : open;
    const body = tokens[bodyAt];
    if (!body?.inner) return undefined;

    const name =
      plain[0] ??
      rest.findLast(({ args, text }) => !args && (rest.length === 1 || !ATTRIBUTE_MACRO.test(text)));
    const after = headAt(tokens, bodyAt + 1, this.isCpp);
    const declared = after.terms.filter(
      (term) => term.name.length && !term.args && !/^(const|volatile)$/.test(term.text),
    );
    const variable =
      declared.find(({ text }) => !isMacro(text)) ??
      declared.findLast(({ text }) => !ATTRIBUTE_MACRO.test(text)) ??
      (isTypedef ? declared[0] : undefined);
    const kept = terms.slice(0, key).filter(({ text }) => variable && /^(typedef|static|const)$/.test(text));
    this.writer.named(variable ? terms.slice(key) : terms, keyword, name);
    if (variable) this.draft.erase(tokensOf(terms.slice(0, key).filter((term) => !kept.includes(term))));
    if (variable && key > 0 && !kept.includes(terms[0] as Term) && !isTypedef)
      this.writer.keyword(tokensOf(terms.slice(0, 1)), "const");
    this.draft.erase(tokens.slice(end, bodyAt));
    this.directives.hideWithin({ start: tokens[from]?.start ?? 0, end: body.start });
    if (keyword === "enum") {
      this.directives.hideWithin(body);
      this.writer.enumerators(body);
    } else this.members(body, name?.text ?? "");
    // Where the semicolon is missing, what follows is another declaration.
    if (
      body.isUnclosed ||
      declared.filter(({ text }) => !isMacro(text)).length > 1 ||
      after.terms.some(({ args, text }) => args && !isMacro(text))
    )
      return bodyAt + 1;
    this.draft.erase(tokensOf(after.terms.filter((term) => term !== variable)));
    // A name in place of the attributes after the body makes the declaration end after them.
    const attribute = variable ? undefined : after.terms[0]?.tokens[0];
    if (attribute) this.draft.write(attribute.start, NO_NAME);
    return this.values(tokens, after.end);
  }

  private functionOrValue({ tokens, owner }: Place, from: number, head: Head): number {
    const { terms, end } = head;
    const declarator = withBody(declaratorOf(terms, this.isCpp), tokens, head);
    if (!declarator || hasTwoTypes(terms, declarator) || tokensOf(terms).some(({ isUnclosed }) => isUnclosed))
      return indexOf(tokens, end, /^[;{]$/) + 1;
    const { term, parameters, isTyped } = declarator;
    const isSpecial = term.text === owner || term.name.length > 1 || term.path.length > 0;
    const stop = parameters
      ? ((this.isCpp ? undefined : oldStyleBody(tokens, head, declarator)) ?? functionEnd(tokens, head))
      : end;
    const body = parameters && tokens[stop]?.inner ? tokens[stop] : undefined;
    const isInstantiation = terms.some(
      ({ text, tokens }) => this.isCpp && text === "template" && tokens.length === 1,
    );
    // A qualified name in a class is a friend that is declared elsewhere.
    const isMention = isInstantiation || (owner !== undefined && term.path.length > 0 && !body);
    if (isMention || (!isTyped && !(parameters && (isSpecial || body))))
      return tokens[end]?.inner ? end + 1 : this.skip(tokens, from, indexOf(tokens, end, /^;$/) + 1);

    if (body && !isTyped && !isSpecial && (isMacro(term.text) || !this.isCpp))
      this.writer.macroFunction(terms, term);
    else this.writer.declaration(terms, declarator);
    const isList = !body && tokens[end]?.text === ",";
    if (parameters && !isList && stop > end) {
      const range = { start: tokens[end]?.start ?? 0, end: tokens[stop - 1]?.end ?? 0 };
      if (tokens[end]?.text === ":") {
        this.directives.hideWithin({ start: tokens[from]?.start ?? 0, end: range.start });
        this.draft.commentOut(range);
        this.directives.passOver(range.end);
      } else this.draft.erase(tokens.slice(end, stop));
    }
    this.directives.hideWithin({ start: terms[0]?.tokens[0]?.start ?? 0, end: tokens[stop]?.start ?? 0 });
    // `A::A();` would be read as a call, so `= default;` becomes a body.
    const semicolon = tokens[stop];
    if (!isTyped && term.path.length && tokens[end]?.text === "=" && semicolon?.text === ";") {
      this.draft.write((tokens[end] as Token).start, "{");
      this.draft.write(semicolon.start, "}");
      return stop + 1;
    }
    if (!body) return this.values(tokens, isList ? end : stop);
    // The handlers of a function's `try` become part of its body.
    let last = stop;
    while (tokens[last + 1]?.text === "catch" && tokens[last + 3]?.inner) last += 3;
    const inside = { start: body.start + 1, end: (tokens[last]?.end ?? 0) - 1 };
    if (!body.isUnclosed && (last > stop || this.hides(body))) this.draft.fill(inside);
    return last + 1;
  }

  /** The initialiser and further declarators after a name. */
  private values(tokens: Token[], from: number): number {
    const stop = indexOf(tokens, from, /^;$/);
    const rest = tokens.slice(from, stop);
    const range = { start: rest[0]?.start ?? 0, end: rest.at(-1)?.end ?? 0 };
    if (
      rest.length &&
      stop < tokens.length &&
      !rest.some(({ isUnclosed }) => isUnclosed) &&
      this.hides(range)
    )
      this.writer.withoutValues(rest);
    return stop + 1;
  }
}

/** `hides` says whether to leave out a body or an initialiser, which macros may have made unreadable. */
export function maskC(text: string, isCpp: boolean, hides: (body: Range) => boolean = () => false): string {
  const draft = new Draft(text);
  const tokens = tokenise(text, C_TOKENS);
  const { code, dropped } = chooseBranches(tokens);
  for (const token of dropped) draft.fill(token);
  const directives = new Directives(tokens.filter(isDirective), draft);
  new Masker(draft, directives, isCpp, hides).declarations({ tokens: nest(code, text) });
  return draft.toString();
}
