// The oracle is a plain keyword scan, not a parser: Ctags has none for Swift.
import type { LanguageRow, Tag } from "../lib/language-row";

const NOT_CODE = /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"/g;
const WORDS =
  /[{}]|(?<![.\w`])(?<!import )(?:(func|class|struct|enum|protocol|actor|extension|typealias|associatedtype) +(?!(?:func|var|let|override|subscript)\b)`?([\w.]+|[^\s\w(`]+)|(init)(?=[?!]? ?[(<]))/g;
const HAS_MEMBERS = /^(class|struct|enum|protocol|actor|extension)$/;

function scan(text: string): Tag[] {
  const tags: Tag[] = [];
  // For each open brace, whether it is a type's. What any other brace holds is local.
  const open: boolean[] = [];
  let keyword = "";
  const code = text.replace(NOT_CODE, (found) => found.replace(/[^\n]/g, ""));
  code.split("\n").forEach((line, i) => {
    for (const [word, kind = word, name = word] of line.matchAll(WORDS)) {
      if (word === "{") open.push(HAS_MEMBERS.test(keyword));
      else if (word === "}") open.pop();
      else if (open.every(Boolean)) tags.push({ name, kind, line: i + 1 });
      keyword = kind;
    }
  });
  return tags;
}

export const row: LanguageRow = {
  sources: [
    { registry: "npm", name: "expo-modules-core", version: "59.0.6" },
    { registry: "npm", name: "@capacitor/ios", version: "9.1.0" },
    { registry: "npm", name: "react-native-vision-camera", version: "4.7.3" },
  ],
  files: /\.swift$/,
  oracle: (_, text) => scan(text),
};
