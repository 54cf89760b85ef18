const EXTENSIONS = [
  ...["md", "markdown", "rst", "adoc", "txt", "text", "org", "tex", "log", "patch", "diff", "snap", "golden"],
  ...["html", "htm", "xml", "svg", "css", "csv", "tsv", "jsonl", "ndjson", "po", "pot"],
  ...["ini", "cfg", "conf", "properties", "env", "lock", "sum", "example", "typed"],
];
const NAMES =
  /^(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CHANGES|CODEOWNERS|VERSION|TODO)([-_][A-Z\d]+)*$|^\.(\w*ignore|git\w+|editorconfig|env(\..*)?|npmrc|nvmrc|mailmap|keep|[\w-]+-versions?)$/;

/** Prose, markup or plain data. Any other file is taken for code, which needs a checker. */
export function hasNothingToCompile(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name === "CMakeLists.txt") return false;
  return (
    NAMES.test(name) || (name.includes(".") && EXTENSIONS.includes(name.replace(/.*\./, "").toLowerCase()))
  );
}
