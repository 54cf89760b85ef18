import type { LanguageRow } from "../lib/language-row";
import { ctags } from "../oracles/ctags";

export const row: LanguageRow = {
  sources: [
    { registry: "debian", name: "libmojolicious-perl", version: "9.31*" },
    { registry: "debian", name: "libwww-perl", version: "6.68*" },
    { registry: "debian", name: "perl-modules-5.36", version: "5.36.0*" },
  ],
  files: /\.pm$/,
  oracle: ctags({
    language: "Perl",
    functions: ["subroutine"],
    types: ["package"],
    // Ctags names `sub IO::File::open` "IO".
    isWrong: ({ name }, line) => line.includes(`sub ${name}::`),
  }),
};
