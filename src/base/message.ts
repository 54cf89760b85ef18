// Wording for the user in which the paths of files are kept apart, so that each interface can spell them its way:
// from the current folder on the command line, and from the project's root in JSON.
import { printable } from "./text";

export type MessagePart = string | { path: string };

export class Message {
  constructor(readonly parts: readonly MessagePart[]) {}

  /** With root-relative paths. */
  toString(): string {
    return render(this, (path) => path);
  }

  toJSON(): string {
    return this.toString();
  }
}

export type Wording = string | Message;

export const partsOf = (text: Wording): readonly MessagePart[] =>
  typeof text === "string" ? [text] : text.parts;

export function render(text: Wording, spell: (path: string) => string): string {
  return partsOf(text)
    .map((part) => (typeof part === "string" ? part : printable(spell(part.path))))
    .join("");
}

/** A root-relative path, as a part of a message. */
export const pathText = (path: string | undefined): Message => new Message([{ path: path ?? "" }]);

/** A tag for templates, as in say`${pathText(path)}:${line} is empty`. */
export function say(strings: TemplateStringsArray, ...values: unknown[]): Message {
  const partsAt = (index: number): readonly MessagePart[] => {
    const value = values[index];
    return value instanceof Message ? value.parts : index < values.length ? [String(value)] : [];
  };
  return new Message(strings.flatMap((string, index) => [string, ...partsAt(index)]));
}

export function joined(texts: readonly Wording[], separator: string): Message {
  return new Message(texts.flatMap((text, index) => [index ? separator : "", ...partsOf(text)]));
}

/** At most `limit` items on one line, and a count of the rest. Repeated ones count once. */
export function someOf(
  items: readonly (Wording | number)[],
  limit: number,
  separator: string = ", ",
): Message {
  const all = distinct(items.map((item) => say`${item}`));
  return say`${joined(all.slice(0, limit), separator)}${all.length > limit ? ` and ${all.length - limit} more` : ""}`;
}

export const distinct = <T extends Wording>(texts: readonly T[]): T[] => [
  ...new Map(texts.map((text) => [String(text), text])).values(),
];

/** As `printable`, for a message that holds untrusted text. */
export const oneLine = (text: Wording): Message =>
  new Message(partsOf(text).map((part) => (typeof part === "string" ? printable(part) : part)));
