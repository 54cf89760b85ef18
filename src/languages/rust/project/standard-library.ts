// The standard library's sources, for rust-analyzer. Given their own manifest, it needs crates that are not
// downloaded, and offline then resolves nothing in std. Given the bare crates, it links them itself.
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../../base/processes";
import { OFFLINE } from "../tools";
import type { Mirror } from "./mirror";

const CRATES = ["core", "alloc", "std", "proc_macro", "test"];

/** A folder of links to those crates, or undefined if their sources are not installed. */
export async function standardLibrary(mirror: Mirror): Promise<string | undefined> {
  const { stdout } = await run("rustc", ["--print=sysroot"], { cwd: mirror.root, env: OFFLINE });
  const library = process.env.RUST_SRC_PATH || join(stdout.trim(), "lib/rustlib/src/rust/library");
  if (!existsSync(join(library, "std"))) return undefined;
  const folder = mirror.targetFolder(library);
  mkdirSync(folder, { recursive: true });
  for (const name of CRATES)
    if (existsSync(join(library, name)) && !existsSync(join(folder, name)))
      symlinkSync(join(library, name), join(folder, name));
  return folder;
}
