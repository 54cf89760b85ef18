// Globs as in ripgrep and .gitignore.
import picomatch from "picomatch";
import { Failure } from "../base/errors";

function compile(given: string): { excludes: boolean; matches(path: string): boolean } {
  const excludes = given.startsWith("!");
  const written = given.slice(excludes ? 1 : 0);
  if (!written) throw new Failure("the glob is empty; give one such as '*.ts'");
  const bare = written.replace(/\/+$/, "");
  // Brackets of this kind are part of many folders' names.
  const escaped = bare.replace(/(?<!\\)[()|]/g, "\\$&");
  const glob = bare.includes("/") ? escaped.replace(/^\.?\//, "") : `**/${escaped}`;
  const takesFolders = excludes || !/[*?]/.test(bare);
  const globs = bare !== written ? [`${glob}/**/*`] : takesFolders ? [glob, `${glob}/**`] : [glob];
  const isMatch = picomatch(/^\.?$/.test(bare) ? "**" : globs, { dot: true, posix: true, nonegate: true });
  return { excludes, matches: (path) => isMatch(path) };
}

/** The last glob that matches any spelling of a path decides. One that starts with `!` excludes. */
export function globFilter(globs: string[]): (spellings: string[]) => boolean {
  const rules = globs.map(compile);
  const byDefault = rules.every(({ excludes }) => excludes);
  return (spellings) => {
    const rule = rules.findLast(({ matches }) => spellings.some(matches));
    return rule ? !rule.excludes : byDefault;
  };
}
