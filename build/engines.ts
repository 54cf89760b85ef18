// The engines that are copied into dist/engines. As dependencies, their commands would replace a project's own
// `tsc` and `pyright`.
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";

/** For each package, the files and folders that are needed at run time. */
const ENGINES: Record<string, RegExp> = {
  typescript6: /^(lib|lib\/(typescript\.js|lib\.[\w.]*d\.ts)|LICENSE\.txt|ThirdPartyNoticeText\.txt)$/,
  basedpyright: /^(dist|dist\/(pyright-langserver\.js|typeshed-fallback(\/.*)?)|LICENSE\.txt)$/,
};

export function copyEngines(modules: string, destination: string): void {
  for (const [name, needed] of Object.entries(ENGINES)) {
    const [from, to] = [join(modules, name), join(destination, name)];
    const [manifest, copied] = [join(from, "package.json"), join(to, "version.json")];
    // It is written last, so a copy that has it is whole.
    if (existsSync(copied) && readFileSync(copied).equals(readFileSync(manifest))) continue;
    rmSync(to, { recursive: true, force: true });
    cpSync(from, to, {
      recursive: true,
      filter: (path) => path === from || needed.test(relative(from, path)),
    });
    cpSync(manifest, copied);
  }
}
