import { execFileSync } from "node:child_process";
import { writeFiles } from "./project";

/** The user's own config may have no name, or may sign commits. */
const SETTINGS = ["user.name=Test", "user.email=test@example.com", "commit.gpgSign=false"];

export function git(cwd, ...args) {
  const flags = SETTINGS.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...flags, ...args], { cwd, encoding: "utf8", stdio: "pipe" });
}

/** Writes `files`, and commits all that the repository holds. */
export function commit(dir, files = {}) {
  writeFiles(dir, files);
  git(dir, "add", "--all");
  git(dir, "commit", "--quiet", "--allow-empty", "--message", "A change");
  return dir;
}
