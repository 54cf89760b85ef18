// States of a clone's working files, kept as git trees. Its branch and its commits are left alone.
import type { Clone } from "../history/clone";
import { tryRun } from "../lib/process";
import type { Change } from "./results";

export class Snapshots {
  readonly original: string;

  constructor(private readonly clone: Clone) {
    this.original = clone.git(["rev-parse", "HEAD^{tree}"]).trim();
  }

  take(): string {
    this.clone.git(["add", "--all"]);
    return this.clone.git(["write-tree"]).trim();
  }

  restore(tree: string): void {
    this.clone.git(["add", "--all"]);
    this.clone.git(["read-tree", "--reset", "-u", tree]);
    this.clone.git(["clean", "--quiet", "--force", "-d"]);
  }

  /** The same change on top of another tree, or undefined if it does not apply there. */
  replay({ before, after }: Change, onto: string): Change | undefined {
    this.restore(onto);
    const input = this.clone.git(["diff-tree", "-p", "-M", "--binary", before, after]);
    const { dir: cwd, env } = this.clone;
    const { status } = tryRun({ argv: ["git", "apply", "--index", "--whitespace=nowarn"], cwd, env, input });
    return status === 0 ? { before: onto, after: this.take(), isReplayed: true } : undefined;
  }
}
