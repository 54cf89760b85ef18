// YAML, from the library's concrete syntax: no alias is expanded, and no value is part of a name or a signature.
import { CST, Parser } from "yaml";
import type { Lines, Range } from "../../base/lines";
import type { OutlineRules } from "../../syntax/outline-rules";
import {
  isNamingKey,
  MAX_PART_DEPTH,
  ofDocuments,
  type Part,
  type Scanned,
  scannedBy,
} from "../../syntax/parts";

type Token = CST.Token | null | undefined;
type Collection = CST.BlockMap | CST.BlockSequence | CST.FlowCollection;

const isContent = ({ type }: CST.Token): boolean => !/^(space|newline|comment|comma)$/.test(type);

/** Where a token's last character is, without the comments and blank lines after it. */
function endOf(token: Token): number | undefined {
  if (!token) return undefined;
  if (token.type === "block-scalar") {
    const header = token.props.map((prop) => ("source" in prop ? prop.source : "")).join("");
    const source = header + token.source;
    // With `+`, the blank lines at its end are part of the value.
    return token.offset + (/^\S*\+/.test(header) ? source.replace(/\r?\n$/, "") : source.trimEnd()).length;
  }
  if (!CST.isCollection(token)) return token.offset + ("source" in token ? token.source.length : 0);
  const closer = token.type === "flow-collection" ? token.end.find(isContent) : undefined;
  const last = (token.items as CST.CollectionItem[]).findLast((item) => contentOf(item).length);
  return endOf(closer ?? (last && contentOf(last).at(-1))) ?? token.offset + 1;
}

function contentOf({ start, key, sep = [], value }: CST.CollectionItem): CST.Token[] {
  return [...start, key, ...sep, value].filter((token): token is CST.Token => !!token && isContent(token));
}

const isExplicit = ({ start }: CST.CollectionItem): boolean =>
  start.some(({ type }) => type === "explicit-key-ind");

const rangeOf = (token: CST.Token): Range => ({ start: token.offset, end: endOf(token) as number });

class YamlReader {
  private readonly broken: Range[] = [];

  constructor(private readonly lines: Lines) {}

  read(): Scanned {
    const documents: Part[] = [];
    for (const token of new Parser().parse(this.lines.text)) {
      if (token.type === "error") this.broken.push(rangeOf(token));
      if (token.type !== "document" || !token.value) continue;
      const marker = token.start.find(({ type }) => type === "doc-start");
      const { start, end } = rangeOf(token.value);
      const part: Part = { kind: "document", name: "", start: marker?.offset ?? start, end, children: [] };
      part.filler = "{}";
      this.fill(part, token.value, 0);
      documents.push(part);
    }
    return { parts: ofDocuments(documents), broken: this.broken };
  }

  private fill(parent: Part, value: Token, depth: number): void {
    if (!CST.isCollection(value)) {
      parent.isMinor = parent.kind === "item";
      if (value?.type.endsWith("quoted-scalar")) this.textOf(value);
      return;
    }
    parent.inner = rangeOf(value);
    if (value.type === "flow-collection") {
      parent.inner = { start: value.offset + 1, end: parent.inner.end - 1, isList: true };
      if (!value.end.some(isContent)) this.broken.push(rangeOf(value));
    }
    if (depth >= MAX_PART_DEPTH) return;
    for (const item of value.items as CST.CollectionItem[]) {
      const part = this.partOf(item, value, parent.children.length);
      if (!part) continue;
      parent.children.push(part);
      // In `key: some: text`, what looks like an inner key is the start of a value.
      const isMisread =
        part.kind === "key" &&
        item.value?.type === "block-map" &&
        !isExplicit(item) &&
        !item.sep?.some(({ type }) => type === "newline");
      if (isMisread) this.broken.push({ start: part.start, end: part.end });
      else this.fill(part, item.value, depth + 1);

      if (isNamingKey(part.name) && CST.isScalar(item.value) && !isMisread)
        this.name(parent, [this.textOf(item.value) ?? ""]);
      if (part.name === "metadata" && parent.kind === "document") this.name(parent, part.aliases ?? []);
      if (part.kind === "key") part.aliases = undefined;
    }
  }

  private name(part: Part, aliases: string[]): void {
    part.aliases = [...(part.aliases ?? []), ...aliases];
  }

  private partOf(item: CST.CollectionItem, within: Collection, index: number): Part | undefined {
    const content = contentOf(item);
    if (!content[0]) return undefined;
    const range = { start: content[0].offset, end: endOf(content.at(-1)) as number };
    const isInList = within.type === "flow-collection";
    const isItem = within.type === "block-seq" || (isInList && within.start.source === "[");
    const common = { ...range, children: [], isInList, filler: isInList ? undefined : isItem ? "[]" : "{}" };
    const hasSign = content.some(({ type }) => type === (isItem ? "seq-item-ind" : "map-value-ind"));
    if (!hasSign && !isInList && !isExplicit(item)) this.broken.push(range);
    if (isItem) return { ...common, kind: "item", name: String(index) };
    // Text without a colon, or over several lines, is more likely a stray value than a key.
    const name = hasSign ? this.textOf(item.key) : undefined;
    if (name === undefined) return undefined;
    if (!CST.stringify(item.key as CST.Token).includes("\n")) return { ...common, kind: "key", name };
    this.broken.push(range);
    return undefined;
  }

  private textOf(token: Token): string | undefined {
    if (token?.type === "alias") return token.source;
    return CST.resolveAsScalar(token, true, () => this.broken.push(rangeOf(token as CST.Token)))?.value;
  }
}

export const outline: OutlineRules = scannedBy(
  (lines) => new YamlReader(lines).read(),
  /(?<![^\s[{,])(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')|(?<!\S)#.*/g,
);
