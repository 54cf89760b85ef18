import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "debian", name: "bash-completion", version: "1:2.11*" },
    { registry: "debian", name: "bats", version: "1.8.2*" },
    { registry: "debian", name: "liquidprompt", version: "2.1.2*" },
  ],
  files: /\.bash$|\/bash_completion$|\/completions\/[\w-]+$|\/bats-core\/bats[\w-]*$|\/bin\/liquidprompt$/,
  oracle: ctags({
    language: "Sh",
    functions: ["function"],
    types: [],
    // Ctags takes an empty array, `words=()`, for a function.
    isWrong: ({ name }) => name.endsWith("="),
  }),
};
