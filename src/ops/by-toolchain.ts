import { Failure } from "../base/errors";
import { toolchainOf } from "../toolchains/registry";

export const unsupported = (path: string, op: string): Failure =>
  new Failure(`${path}: ${op} does not work in this language; use edit or batch`);

/** Loads the entry for a file's toolchain. `op` names it in the error for a language that has none. */
export function byToolchain<T>(
  table: Record<string, () => Promise<T>>,
  path: string,
  op: string,
): Promise<T> {
  const load = table[toolchainOf(path)?.name ?? ""];
  if (!load) throw unsupported(path, op);
  return load();
}
