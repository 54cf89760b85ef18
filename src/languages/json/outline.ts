// JSON, with comments, trailing commas and several documents. No value is ever part of a name or a signature.
import { createScanner } from "jsonc-parser";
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

const SCALAR = /^("|-?\d|(true|false|null|NaN|Infinity)$)/;

interface Open {
  part: Part;
  inner: Range;
  closer: string;
  /** A string that is a key if a colon follows. */
  quoted?: Range & { name: string };
  /** The key that waits for its value. */
  key?: Part;
  needsComma?: boolean;
}

/** It keeps its own stack and reads on after an error, so neither depth nor damage hides the rest. */
class JsonReader {
  private readonly documents: Part[] = [];
  private readonly broken: Range[] = [];
  private readonly open: Open[] = [];

  read({ text }: Lines): Scanned {
    const scanner = createScanner(text, true);
    let last: Range = { start: 0, end: 0 };
    for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
      last = { start: scanner.getTokenOffset(), end: scanner.getPosition() };
      const token = text.slice(last.start, last.end);
      const fits = token === "\ufeff" || this.take(token, scanner.getTokenValue(), last);
      if (!fits || scanner.getTokenError()) this.broken.push(last);
    }
    for (const { part } of this.open) part.end = last.end;
    if (this.open.length) this.broken.push(last);
    return { parts: ofDocuments(this.documents), broken: this.broken };
  }

  /** Whether the token may stand here. */
  private take(token: string, value: string, range: Range): boolean {
    const top = this.open.at(-1);
    if (token !== ":" && top?.quoted) {
      this.broken.push(top.quoted);
      top.quoted = undefined;
    }
    if (token === "{" || token === "[") {
      const part = this.value(range);
      const inner = { start: range.end, end: range.end, isList: true };
      this.open.push({ part, inner, closer: token === "{" ? "}" : "]" });
      return true;
    }
    if (top && /^[}\],:]$/.test(token)) return this.punctuation(token, top, range);
    if (!SCALAR.test(token)) return false;
    if (top?.closer === "}" && !top.key && token.startsWith('"')) top.quoted = { ...range, name: value };
    else {
      const part = this.value(range);
      part.isMinor = part.kind === "item";
      if (top?.part.kind === "item" && isNamingKey(part.name))
        top.part.aliases = [...(top.part.aliases ?? []), value];
    }
    return true;
  }

  private punctuation(token: string, top: Open, range: Range): boolean {
    const { quoted, key, needsComma = false } = top;
    top.key = top.quoted = undefined;
    if (token === ":") {
      if (quoted) top.key = this.add({ ...quoted, end: range.end, kind: "key", children: [] }, top);
      return quoted !== undefined && !key;
    }
    if (token === ",") {
      top.needsComma = false;
      return needsComma && !key;
    }
    this.open.pop();
    top.inner.end = range.start;
    Object.assign(top.part, { end: range.end, inner: top.inner });
    return token === top.closer && !key;
  }

  /** The part that a value belongs to. */
  private value(range: Range): Part {
    const top = this.open.at(-1);
    if (top?.key) {
      const { key } = top;
      top.key = undefined;
      key.end = range.end;
      return key;
    }
    const item: Part = { ...range, kind: "item", name: String(top?.part.children.length), children: [] };
    if (!top) this.documents.push(item);
    else if (top.closer === "]") this.add(item, top);
    else this.broken.push(range);
    return item;
  }

  private add(part: Part, top: Open): Part {
    if (top.needsComma) this.broken.push({ start: part.start, end: part.end });
    top.needsComma = part.isInList = true;
    if (this.open.length <= MAX_PART_DEPTH) top.part.children.push(part);
    return part;
  }
}

export const outline: OutlineRules = scannedBy(
  (lines) => new JsonReader().read(lines),
  /"(?:[^"\\\n]+|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g,
);
