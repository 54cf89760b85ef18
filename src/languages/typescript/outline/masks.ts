// Valid TypeScript and JavaScript that the grammar cannot parse, rewritten in place to something that it can.
import { blank } from "../../../syntax/rules";

const VARIANCE = /\b(?:in out|in|out)(?= [A-Z_])(?<=(?:[<,]|\*\/|\/\/.{0,120}\n)\s{0,80}(?:in out|in|out))/g;
const TYPE_STAR_EXPORT = /\btype(?= \*)(?<=export type)/g;
const IMPORT_TYPE = /\bimport\((?:"[^"\n]*"|'[^'\n]*')\)(?=\.)/g;
/** The grammar allows no escapes in a template literal type. */
const ESCAPE = /\\[\\`]/g;

const IMPORT_PHASE =
  /\b(?:defer(?= \*)|source(?= [\w$]+ from\b))(?<=import \w+)|\.(?:defer|source)(?=\()(?<=\bimport\.\w+)/g;
const EXPORT_ATTRIBUTES =
  /(\bexport\s+(?:\{[^{}]*\}|\*(?: as \S+)?)\s*from\s*["'][^"'\n]*["'])( with \{[^{}]*\};?)/g;
const USING_IN_LOOP = /(?<=\bfor (?:await )?\()(?:await )?using(?= [\w$]+ of\b)/g;
const STATIC_ACCESSOR = /\baccessor(?= [#\w$])(?<=static accessor)/g;
const ACCESSOR = /\baccessor(?= #?[\w$]+\s*[=;}\n])(?<=(?:[\n{;)]|@[\w.]{1,80} )[ \t]{0,80}accessor)/g;

/** The grammar takes no expression in parentheses, `!` or type arguments in a decorator. */
const ODD_DECORATOR = /(?<=^|[\s(,])@(?:\(|[\w$.]+(?:<|![.(\s]))/gm;
const IN_DECORATOR = /"[^"\n]*"|'[^'\n]*'|=>|[^\n"']/y;

/** Turns such a decorator into a plain name, if it ends on its line. Its arguments stay. */
function maskDecorators(text: string): string {
  let masked = "";
  for (const { index } of text.matchAll(ODD_DECORATOR)) {
    let [end, depth] = [index + 1, 0];
    for (IN_DECORATOR.lastIndex = end; ; end = IN_DECORATOR.lastIndex) {
      const token = IN_DECORATOR.exec(text)?.[0] ?? "\n";
      if (token === "\n" || (!depth && end > index + 1 && !/^[\w$.!<]$/.test(token))) break;
      depth += Number(token === "(" || token === "<") - Number(token === ")" || token === ">");
    }
    // In a comment or a string, the `*/` or the closing quote must stay.
    if (!depth && index >= masked.length && !/\*\/|`/.test(text.slice(index, end)))
      masked += text.slice(masked.length, index + 1) + "_".repeat(end - index - 1);
  }
  return masked + text.slice(masked.length);
}

function maskRecentSyntax(text: string): string {
  return maskDecorators(text)
    .replace(IMPORT_PHASE, blank)
    .replace(
      EXPORT_ATTRIBUTES,
      (_, head: string, attributes: string) => `${head}${blank(attributes).slice(0, -1)};`,
    )
    .replace(USING_IN_LOOP, (match) => "const".padEnd(match.length))
    .replace(STATIC_ACCESSOR, blank);
}

/** `accessor` becomes a decorator, so that the field still starts there. */
export const maskScript = (text: string): string => maskRecentSyntax(text).replace(ACCESSOR, "@accesso");

export function maskTypes(text: string): string {
  return maskRecentSyntax(text)
    .replace(VARIANCE, blank)
    .replace(TYPE_STAR_EXPORT, blank)
    .replace(ESCAPE, (match) => match.replace("\\`", " '"))
    .replace(IMPORT_TYPE, (match) => "_".repeat(match.length));
}

/** The offset of the last character of code before `offset`, skipping comments on lines of their own. */
function previousCode(text: string, offset: number): number {
  let at = offset - 1;
  for (;;) {
    while (at > 0 && text.charCodeAt(at) <= 32) at--;
    const lineStart = text.lastIndexOf("\n", at) + 1;
    const comment = text.startsWith("*/", at - 1)
      ? text.lastIndexOf("/*", at)
      : /^\s*\/\//.test(text.slice(lineStart, at + 1))
        ? lineStart
        : -1;
    if (comment <= 0) return at;
    at = comment - 1;
  }
}

/** Without a semicolon before it, a generic call signature is taken for the last line's type arguments. */
export function separateCallSignatures(text: string): string {
  return text.replace(/[ \t]<(?=[\w\r\n])(?<=\n[ \t]{1,80}<)/g, (match, offset: number) => {
    const at = previousCode(text, offset);
    return /[\w\])}"']$|[^=]>$/.test(text.slice(at - 1, at + 1)) ? ";<" : match;
  });
}
