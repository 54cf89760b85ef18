import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "npm", name: "react-native-windows", version: "0.57.2" },
    { registry: "pypi", name: "pythonnet", version: "3.0.5" },
  ],
  files: /\.cs$/,
  oracle: ctags({
    language: "C#",
    functions: ["method"],
    types: ["class", "struct", "interface", "enum"],
  }),
};
