import { json, toml, yaml } from "./data";
import { go } from "./go";
import { python } from "./python";
import { rust } from "./rust";
import type { Toolchain } from "./toolchain";
import { typescript } from "./typescript";

export const toolchains: Toolchain[] = [typescript, python, go, rust, json, yaml, toml];

export function toolchainOf(path: string): Toolchain | undefined {
  return toolchains.find((toolchain) => toolchain.sources.test(path));
}
