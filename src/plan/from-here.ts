// Ops and the gate name files from the project's root. Someone in a subfolder needs them from there.

import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Wording } from "../base/message";
import { render } from "../base/message";

export class FromHere {
  private readonly here: string;

  constructor(
    private readonly root: string,
    cwd: string,
  ) {
    this.here = realpathSync.native(cwd);
  }

  get isRoot(): boolean {
    return this.here === this.root;
  }

  path = (path: string): string =>
    this.isRoot ? path : relative(this.here, resolve(this.root, path)) || ".";

  render = (text: Wording): string => render(text, this.path);
}
