import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "debian", name: "php-twig", version: "3.5.1*" },
    { registry: "debian", name: "php-symfony-console", version: "5.4.*" },
    { registry: "debian", name: "php-guzzlehttp-guzzle", version: "7.4.5*" },
  ],
  files: /\.php$/,
  oracle: ctags({ language: "PHP", functions: ["function"], types: ["class", "interface", "trait"] }),
};
