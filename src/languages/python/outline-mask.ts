// Valid Python that the grammar cannot parse, rewritten in place to something that it can.

/** A definition's name and its type parameters, up to the bracket that closes them. */
const GENERIC = /^[ \t]*(?:async +)?(?:def|class|type) +[^\s([:=]+ *\[/gm;
const TOKEN = /#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[()[\]{}]|=\s*\*?/g;
const LAZY_IMPORT = /^([ \t]*)lazy( +)(import|from)\b/gm;

/** The default in `[T = int]` becomes a bound, so that its names are still seen. */
function withoutTypeDefaults(text: string): string {
  let [masked, depth] = ["", 0];
  TOKEN.lastIndex = 0;
  for (const { 0: head, index } of text.matchAll(GENERIC)) {
    if (depth) break;
    if (index < TOKEN.lastIndex) continue;
    TOKEN.lastIndex = index + head.length - 1;
    for (let token = TOKEN.exec(text); token; token = depth ? TOKEN.exec(text) : null) {
      const [found] = token;
      if ("([{".includes(found)) depth++;
      else if (")]}".includes(found)) depth--;
      else if (depth === 1 && found.startsWith("="))
        masked += `${text.slice(masked.length, token.index)}:${found.slice(1).replace("*", " ")}`;
    }
  }
  return masked + text.slice(masked.length);
}

export const mask = (text: string): string => withoutTypeDefaults(text).replace(LAZY_IMPORT, "$1$3$2    ");
