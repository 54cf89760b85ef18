import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "maven", name: "com.google.guava:guava", version: "33.4.0-jre" },
    { registry: "maven", name: "org.springframework:spring-web", version: "6.2.1" },
  ],
  files: /\.java$/,
  oracle: ctags({
    language: "Java",
    functions: ["method"],
    types: ["class", "interface", "enum", "annotation"],
  }),
};
