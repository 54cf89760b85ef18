// The methods that the standard library calls on any object that has them, as it calls `write`.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withLf } from "../../../base/text";
import { typeshedFolder } from "../project/layout";

const PROTOCOL = /^class \w+\(.*(?:Protocol|ABCMeta).*\n(?:(?: .*)?\n)*/gm;

/** For each protocol that has a method of this name, its other methods. */
export function protocolsWith(method: string): string[][] {
  const stubsIn = (name: string, files: RegExp): string[] => {
    const folder = join(typeshedFolder, "stdlib", name);
    return readdirSync(folder)
      .filter((file) => files.test(file))
      .map((file) => withLf(readFileSync(join(folder, file), "utf8")));
  };
  return [...stubsIn("_typeshed", /\.pyi$/), ...stubsIn("importlib", /abc\.pyi$/)]
    .flatMap((stub) => stub.match(PROTOCOL) ?? [])
    .map((protocol): string[] => protocol.match(/(?<= def )[a-z]\w*/g) ?? [])
    .filter((methods) => methods.includes(method))
    .map((methods) => methods.filter((other) => other !== method));
}
