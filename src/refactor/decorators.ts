import { say } from "../base/message";
import type { Node } from "../syntax/outline-rules";
import type { Site } from "./site";

const spelling = (decorator: string): string =>
  decorator.replace(/(["'`])((?:\\.|(?!\1).)*)\1|\s+|,(?=\s*\))/g, (_, quote, value) =>
    quote ? `"${value}"` : "",
  );

const calleeOf = (decorator: string): string => spelling(decorator).replace(/\(.*/s, "");

/** Whether `decorator` is among those that are `present`. It warns of one that differs only in its arguments. */
export function hasDecorator(
  present: Node[],
  { layout, description, warnings }: Site,
  decorator: string,
): boolean {
  const texts = present.map((one) =>
    layout.text.slice(one.startIndex, layout.codeBefore(one.endIndex)).trim(),
  );
  if (texts.some((text) => spelling(text) === spelling(decorator))) return true;
  const namesake = texts.find((text) => calleeOf(text) === calleeOf(decorator));
  if (namesake) warnings.push(say`${description} also has ${calleeOf(namesake)} with other arguments`);
  return false;
}
