// Turns syntax nodes into symbols by a language's rules.
import type { Lines } from "../base/lines";
import type { Declaration, FileFacts, Node, OutlineRules, Piece, Rule, Scope } from "./outline-rules";
import type { Parse } from "./parser";
import { signatureOf } from "./signature";
import type { CodeSymbol } from "./symbols";

/** Symbols nested deeper than this are covered by the span of the one around them. */
const MAX_DEPTH = 24;

export class SymbolReader {
  readonly facts: FileFacts;
  private readonly bodies = new Map<CodeSymbol, Node>();
  /** Filled by a detailed reading only. */
  readonly declarations = new Map<CodeSymbol, Declaration>();

  /** A detailed reading keeps fields, and where each symbol came from. */
  constructor(
    private readonly lines: Lines,
    private readonly language: OutlineRules,
    private readonly parse: Parse,
    private readonly isDetailed: boolean = false,
  ) {
    this.facts = { text: lines.text, imports: [], exports: new Set(), exportsAreComplete: false };
  }

  readFile(nodes: Node[]): CodeSymbol[] {
    const symbols = this.readSiblings(nodes, this.scopeOf(), 0);
    const { exports, exportsAreComplete } = this.facts;
    for (const symbol of symbols) {
      if (!symbol.owner) symbol.public = exports.has(symbol.name) || (symbol.public && !exportsAreComplete);
      inheritPrivacy(symbol);
    }
    return symbols;
  }

  /** A step of its own, because it takes longer than all the rest. */
  addLandmarks(): void {
    // Where the body is the whole declaration, that is no landmark of itself.
    for (const [symbol, body] of this.bodies)
      symbol.children = this.readLandmarks(body).flatMap((found) =>
        found.start === body.startIndex && found.signature === symbol.signature ? found.children : found,
      );
  }

  private scopeOf(parent?: Declaration): Scope {
    const scope: Scope = {
      file: this.facts,
      parent,
      read: (node) => (node ? apply(this.language.declarations[node.type], node, scope) : []),
    };
    return scope;
  }

  private readonly parseBetween = ({ startIndex, endIndex, startPosition, endPosition }: Node): Node =>
    this.parse(this.lines.text, [
      {
        startIndex: startIndex + 1,
        endIndex: endIndex - 1,
        startPosition: { ...startPosition, column: startPosition.column + 1 },
        endPosition: { ...endPosition, column: endPosition.column - 1 },
      },
    ]);

  private readSiblings(nodes: Node[], scope: Scope, depth: number): CodeSymbol[] {
    const { comments, attributes = [], transparent = [] } = this.language;
    const symbols: CodeSymbol[] = [];
    let leading: Node[] = [];
    let isOverloadOpen = false;
    const pending = nodes.toReversed();
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (comments.includes(node.type)) continue;
      if (attributes.includes(node.type)) {
        leading.push(node);
        continue;
      }
      const contents = transparent.includes(node.type)
        ? node.namedChildren
        : this.language.contentsOf?.(node, this.parseBetween);
      if (contents) {
        for (const child of contents.toReversed()) pending.push(child);
        // An attribute of a macro call is not that of the first item inside.
        if (!transparent.includes(node.type)) leading = [];
        isOverloadOpen = false;
        continue;
      }
      const declarations = scope.read(node);
      for (const declaration of declarations) {
        const symbol = this.symbolWithChildren(declaration, leading, depth);
        if (!symbol) continue;
        const previous = symbols.at(-1);
        if (isOverloadOpen && previous?.name === symbol.name && previous.kind === symbol.kind)
          symbols[symbols.length - 1] = Object.assign(symbol, {
            start: previous.start,
            startLine: previous.startLine,
          });
        else symbols.push(symbol);
        isOverloadOpen = declaration.overload === true;
      }
      if (!declarations.length && !scope.parent)
        for (const found of this.readStatement(node)) symbols.push(found);
      leading = [];
    }
    return symbols;
  }

  private symbolWithChildren(
    declaration: Declaration,
    leading: Node[],
    depth: number,
  ): CodeSymbol | undefined {
    const { members, body, kind } = declaration;
    let children: CodeSymbol[] = [];
    if (members && depth < MAX_DEPTH)
      children = this.readSiblings(members.namedChildren, this.scopeOf(declaration), depth + 1);
    if (kind === "field" && !children.length && !this.isDetailed) return undefined;
    const symbol = Object.assign(this.symbolOf(declaration, leading), { children });
    if (body) this.bodies.set(symbol, body);
    return symbol;
  }

  /** What a top-level statement holds (tests, routes, a module's wrapper) is all that there is to show of it. */
  private readStatement(node: Node): CodeSymbol[] {
    const promote = (symbols: CodeSymbol[], isOutermost: boolean): CodeSymbol[] => {
      for (const symbol of symbols) {
        const holdsDeclarations =
          symbol.kind === "suite" || symbol.kind === "class" || (isOutermost && symbol.kind === "block");
        if (isOutermost || (symbol.kind !== "block" && symbol.kind !== "test")) symbol.landmark = false;
        if (holdsDeclarations) promote(symbol.children, false);
      }
      return symbols;
    };
    return node.endPosition.row === node.startPosition.row && !node.text.includes("(")
      ? []
      : promote(this.readLandmarks(node), true);
  }

  private readLandmarks(body: Node): CodeSymbol[] {
    const { landmarks } = this.language;
    const scope = this.scopeOf();
    const outermost: CodeSymbol[] = [];
    const open: CodeSymbol[] = [];
    for (const node of body.descendantsOfType(Object.keys(landmarks))) {
      while ((open.at(-1)?.end ?? Infinity) <= node.startIndex) open.pop();
      if (open.length >= MAX_DEPTH) continue;
      for (const declaration of apply(landmarks[node.type], node, scope)) {
        const leading = this.isDetailed ? this.attributesBefore(declaration.extent ?? declaration.node) : [];
        const symbol = Object.assign(this.symbolOf(declaration, leading), { public: false, landmark: true });
        // Two callbacks of one call are one landmark.
        if (open.at(-1)?.start === symbol.start && open.at(-1)?.end === symbol.end) continue;
        (open.at(-1)?.children ?? outermost).push(symbol);
        open.push(symbol);
      }
    }
    return outermost;
  }

  private attributesBefore(node: Node): Node[] {
    const { attributes = [], comments } = this.language;
    const found: Node[] = [];
    for (let at = node.previousNamedSibling; at; at = at.previousNamedSibling) {
      if (attributes.includes(at.type)) found.unshift(at);
      else if (!comments.includes(at.type)) break;
    }
    return found;
  }

  private symbolOf(declaration: Declaration, leading: Node[]): CodeSymbol {
    const { kind, name, node, extent = node, members, body, parameters, owner } = declaration;
    const pieces: Piece[] = [
      ...leading.flatMap((attribute) => [attribute, " "]),
      ...(declaration.signature ?? [[node, members ?? body]]),
    ];
    const start = (leading[0] ?? declaration.first ?? extent).startIndex;
    const end = Math.max(start + 1, declaration.end ?? this.endOfCode(declaration.last ?? extent));
    const symbol: CodeSymbol = {
      name: typeof name === "string" ? name : signatureOf([name], this.lines.text, this.language),
      kind,
      signature: signatureOf(pieces, this.lines.text, this.language),
      startLine: this.lines.lineAt(start),
      endLine: this.lines.lineAt(end - 1),
      start,
      end,
      public: declaration.public ?? true,
      children: [],
      parameters,
      owner,
    };
    if (this.isDetailed) {
      if (typeof name !== "string") symbol.nameOffset = name.startIndex;
      this.declarations.set(symbol, declaration);
    }
    return symbol;
  }

  private endOfCode(node: Node): number {
    const { offside, optionalBraces, comments } = this.language;
    let last = node;
    const lastLine = (): string => this.lines.slice(this.lines.lineAt(last.endIndex - 1));
    while (offside && lastLine().includes("#")) {
      const child = last.children.findLast((candidate) => !comments.includes(candidate.type));
      if (!child) break;
      last = child;
    }
    let end = Math.min(last.endIndex, this.lines.text.length);
    for (;;) {
      while (this.lines.text.charCodeAt(end - 1) <= 32) end--;
      const leaf = optionalBraces ? node.descendantForIndex(end - 1, end) : null;
      const comment = [leaf, leaf?.parent].find((each) => each && comments.includes(each.type));
      if (!comment) return end;
      end = comment.startIndex;
    }
  }
}

function apply(rule: Rule | undefined, node: Node, scope: Scope): Declaration[] {
  const found = rule?.(node, scope) ?? [];
  return Array.isArray(found) ? found : [found];
}

/** A private class keeps its public methods: a subclass or an instance hands them out. */
function inheritPrivacy(symbol: CodeSymbol): void {
  for (const child of symbol.children) {
    child.public &&= symbol.public || symbol.kind === "class";
    inheritPrivacy(child);
  }
}
