import { attempt } from "../base/errors";
import type { Workspace } from "../base/workspace";
import { languageOf } from "../languages/registry";
import { compilers } from "./compilers";
import { json, template, toml, yaml } from "../checking/data-checker";
import { go } from "../languages/go";
import { python } from "../languages/python";
import { rust } from "../languages/rust";
import type { Toolchain } from "../checking/checker";
import { typescript } from "../languages/typescript";

export const toolchains: Toolchain[] = [
  typescript,
  python,
  go,
  rust,
  json,
  yaml,
  toml,
  template,
  ...compilers,
];

export function toolchainOf(path: string, workspace?: Workspace): Toolchain | undefined {
  const byPath = toolchains.find(({ sources }) => sources?.test(path));
  const text = (): string | undefined =>
    attempt(() => workspace?.read(path) ?? workspace?.original.read(path));
  const language = byPath ? undefined : languageOf(path, text);
  return language ? toolchains.find((toolchain) => toolchain.language === language.name) : byPath;
}
