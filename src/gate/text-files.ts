import { attempt } from "../base/errors";
import type { Workspace } from "../base/workspace";
import { FIXTURE } from "../checking/data-checker";

const EXTENSIONS = [
  ...["md", "mdx", "markdown", "rst", "adoc", "txt", "text", "org", "tex", "log", "patch", "diff", "help"],
  ...["html", "htm", "xml", "svg", "css", "scss", "sass", "less", "styl", "webmanifest"],
  ...["hbs", "handlebars", "mustache", "template"],
  ...["csv", "tsv", "json5", "jsonl", "ndjson", "po", "pot", "snap", "golden", "map", "cff"],
  ...["ini", "cfg", "conf", "properties", "env", "lock", "sum", "example", "typed"],
  ...["pem", "crt", "csr", "key", "pub", "asc"],
];
const NAMES =
  /^(README|(UN)?LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|MAINTAINERS|CHANGELOG|CHANGES|NEWS|(CODE)?OWNERS|VERSION|TODO)([-_][A-Z\d]+)*$|^MANIFEST\.in$|\.[1-9]$|^\.(\w*ignore|git[\w-]+|editorconfig|env(\..*)?|(npm|nvm|coverage|prettier|browserslist)rc|flake8|mailmap|keep|[\w-]+-versions?)$/;

/** Prose, markup, plain or binary data, or a test's input. Any other file is taken for code, which needs a checker. */
export function hasNothingToCompile(path: string, workspace?: Workspace): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name === "CMakeLists.txt") return false;
  const extension = name.includes(".") ? name.replace(/.*\./, "").toLowerCase() : "";
  if (NAMES.test(name) || EXTENSIONS.includes(extension) || FIXTURE.test(path)) return true;
  const state = workspace?.state(path) ?? attempt(() => workspace?.original.state(path));
  return state?.bytes.subarray(0, 8000).includes(0) === true;
}
