// Runs typecheck.go, with the files that give it a question to answer.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { packageRoot } from "../../../base/folders";
import { run } from "../../../base/processes";
import { type Go, outputOf } from "../project/command";

const SOURCES = join(packageRoot, "src/languages/go");
const MAIN = join(SOURCES, "check/typecheck.go");
/** Go keeps the program in its build cache, but `go run` takes longer to find it there than most checks take. */
const executables = new Map<string, string>();

/** `additions` are relative to src/. */
export async function askTypeChecker<T>(go: Go, additions: string[], request: object): Promise<T> {
  const options = { cwd: "/", env: go.ownEnvironment, input: JSON.stringify(request) };
  const key = JSON.stringify([go.path, go.settings.GOVERSION, additions]);
  const known = executables.get(key);
  if (known && existsSync(known))
    return JSON.parse(outputOf("go/types", await run(known, [], options))).answer;
  // `go run` wants its files in one folder.
  const Replace = Object.fromEntries(
    additions.map((path) => [join(dirname(MAIN), basename(path)), join(SOURCES, path)]),
  );
  const overlay = `-overlay=${go.copy("overlay.json", JSON.stringify({ Replace }))}`;
  const finished = await run(go.path, ["run", overlay, MAIN, ...Object.keys(Replace)], options);
  const { executable, answer } = JSON.parse(outputOf("go/types", finished));
  // One in a temporary folder may be gone by the time that it is run.
  if (executable.startsWith(go.settings.GOCACHE)) executables.set(key, executable);
  return answer;
}
