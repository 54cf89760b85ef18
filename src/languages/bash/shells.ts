// Which shell reads a script.
import type { Compiler } from "../../checking/compiler";

const INTERPRETER = /^#!.*?\b(sh|dash|ash|zsh|m?ksh)\b/;
const SETS_EXTGLOB = /^[^#\n]*\bshopt\s+-\w*s\b.*\bextglob\b|^#!.*extglob/m;
const SOURCES_A_FILE = /^[^#\n]*?(^|[;&|]|\b(then|do|else)\b)\s*(source|\.)\s/m;

/** `bash -n` runs no `shopt`, so the option is on where the script, or one that it meets, may have set it. */
function bashFor(text: string): Partial<Compiler> {
  const mayHaveExtglob = !text.startsWith("#!") || SETS_EXTGLOB.test(text) || SOURCES_A_FILE.test(text);
  return mayHaveExtglob ? {} : { args: ({ files }) => ["--norc", "-n", ...files] };
}

/** A script that its own shell already refuses is written for a system where `sh` is Bash, or is sourced. */
export function shellDialects(text: string): Partial<Compiler>[] {
  const name = INTERPRETER.exec(text)?.[1];
  if (!name) return [bashFor(text), {}];
  const isPosix = !/zsh|ksh/.test(name);
  const own: Partial<Compiler> = {
    programs: isPosix ? [name, "sh"] : [name],
    versionArguments: ["-n", "-c", ":"],
    howToInstall: `install ${name}`,
    args: ({ files }) => [...(name === "zsh" ? ["-f"] : []), "-n", ...files],
  };
  return isPosix ? [own, {}] : [own];
}
