// Remembers the sets of features under which a dependency does not build, so that each check need not find out again.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Workspace } from "../../../base/workspace";
import type { Build, Members } from "../project/cargo";
import type { Mirror } from "../project/mirror";
import type { FeatureSet } from "./features";

export class Clashes {
  /** A pending change to a manifest may itself be the cause, and then the gate must see the errors. */
  private readonly applies: boolean;

  constructor(
    private readonly mirror: Mirror,
    workspace: Workspace,
  ) {
    this.applies = workspace.changed.every((path) => path.endsWith(".rs"));
  }

  has(members: Members, set: FeatureSet): boolean {
    return this.applies && existsSync(this.markOf(members, set));
  }

  /** Takes note if no error of this failed build is in the project's own code. */
  learn(members: Members, set: FeatureSet, { errors, failed }: Build): void {
    if (!this.applies || !errors.length || failed.size) return;
    const mark = this.markOf(members, set);
    mkdirSync(dirname(mark), { recursive: true });
    writeFileSync(mark, "");
  }

  private markOf({ packages }: Members, { hasDefaults, added }: FeatureSet): string {
    const declared = packages.map(({ id, features, dependencies }) => [id, features, dependencies]);
    return `${this.mirror.targetFolder(JSON.stringify([declared, hasDefaults, added]))}.clash`;
  }
}
