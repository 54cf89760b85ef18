// Valid Go that the grammar cannot parse, rewritten in place to something that it can.

import { blank } from "../../syntax/rules";

/** Comments and strings come first, so that a match in one is passed over. */
const NEW =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|(?<![.\w]|func |\) )new\(/g;
const TYPE =
  /[\s*]*(?:[[(]|<-\s*chan\b|(?:map|chan|func|struct|interface)\b|(?!\d)[\w.]+(?:\[[^()\n]*\])?\s*\))/y;
const METHOD_TYPE_PARAMETERS = /^(func \([^()\n]*\) *[^\s([]+)(\[(?:[^[\]]|\[[^[\]]*\])*\])(?=\()/gm;

/** The grammar takes only a type in `new`, so `new(1)` becomes a call of some other function. */
function withNewOfValues(text: string): string {
  return text.replace(NEW, (match, offset: number) => {
    TYPE.lastIndex = offset + match.length;
    return match === "new(" && !TYPE.test(text) ? "neW(" : match;
  });
}

export const mask = (text: string): string =>
  (text.includes("new(") ? withNewOfValues(text) : text).replace(
    METHOD_TYPE_PARAMETERS,
    (_, head: string, list: string) => head + blank(list),
  );
