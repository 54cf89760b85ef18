import { toolchainOf } from "../toolchains/registry";
import type { Refactorer } from "../checking/checker";
import { unsupported } from "./by-toolchain";

/** One ability of the refactorer for a file's language. `op` names it in the error for a language without. */
export async function abilityFor<K extends keyof Refactorer>(
  path: string,
  ability: K,
  op: string,
): Promise<NonNullable<Refactorer[K]>> {
  const refactorer = await toolchainOf(path)?.refactorer?.();
  const method = refactorer?.[ability];
  if (!method) throw unsupported(path, op);
  return (method as (...args: unknown[]) => unknown).bind(refactorer) as NonNullable<Refactorer[K]>;
}
