import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "maven", name: "com.squareup.okhttp3:okhttp", version: "4.12.0" },
    { registry: "maven", name: "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm", version: "1.9.0" },
  ],
  files: /\.kt$/,
  oracle: ctags({
    language: "Kotlin",
    functions: ["method"],
    types: ["class", "interface", "object", "typealias"],
    // Ctags calls lambdas, loop variables and destructured names methods.
    isWrong: ({ kind, name }, line) => kind === "method" && (name === "<lambda>" || !/\bfun\b/.test(line)),
  }),
};
