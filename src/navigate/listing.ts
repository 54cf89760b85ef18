// The files of a tree as one command finds them, and the answers that hold for as long as none of them changes.
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { remember } from "../base/cache";
import { attempt, Failure } from "../base/errors";
import { stampOf } from "../base/files";
import { remembered } from "../base/maps";
import { foldersAbove } from "../base/project";
import { listFiles } from "../base/project-files";
import { isVendored } from "./left-out";

/** Asks the disk once about each file under `root`, a real path. */
export class Stamps {
  private readonly now = Date.now();
  private readonly known = new Map<string, { stamp: string; size: number }>();

  constructor(readonly root: string) {}

  of(path: string): { stamp: string; size: number } {
    return remembered(this.known, path, () => {
      const stats = attempt(() => statSync(`${this.root}/${path}`, { throwIfNoEntry: false }));
      return { stamp: stampOf(stats, this.now), size: stats?.size ?? 0 };
    });
  }
}

export class Listing {
  /** A real path. */
  readonly root: string;
  readonly paths: Promise<string[]>;
  readonly stamps: Stamps;
  /** A file could not be read, for a reason that may pass. */
  hasFailures = false;

  constructor(folder: string) {
    this.root = realpathSync.native(folder);
    if (!attempt(() => accessSync(this.root, constants.R_OK | constants.X_OK) ?? true))
      throw new Failure(`${this.root}: permission denied; check the folder's mode`);
    this.paths = listFiles(this.root);
    this.stamps = new Stamps(this.root);
  }

  /** For an answer that depends on `question` and the tree alone. A known one needs neither the index nor SQLite. */
  async remember<T>(question: unknown, compute: () => Promise<T>): Promise<T> {
    const state = await this.state();
    return state ? remember(state, [this.root, question], compute, () => !this.hasFailures) : compute();
  }

  /** Undefined while a file is too new for its stamp to be trusted. */
  private async state(): Promise<Buffer | undefined> {
    // These are read even where they are ignored, or lie above the tree.
    const modules = foldersAbove(`${this.root}/.`).map((_, up) => `${"../".repeat(up)}go.mod`);
    const manifests = ["package.json", "Cargo.toml", ...modules].filter((path) => this.stamps.of(path).size);
    let state = `${manifests.length}\0`;
    for (const path of [...manifests, ...(await this.paths)]) {
      const stamp = isVendored(path) ? "unread" : this.stamps.of(path).stamp;
      if (!stamp) return undefined;
      state += `${path}\0${stamp}\0`;
    }
    return Buffer.from(state);
  }
}
