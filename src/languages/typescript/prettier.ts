// One Prettier serves a whole command, since starting it takes far longer than formatting a file.
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packageRoot } from "../../base/folders";
import { type Child, start } from "../../base/processes";
import type { Resource } from "../../base/session";
import { timeLimitMs } from "../../base/time-limit";

export interface PrettierJob {
  filepath: string;
  ignoreFiles: string[];
  text: string;
}

/** Line readers also end a line at these, which JSON leaves as they are. */
export const asLine = (value: unknown): string =>
  `${JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;

export class Prettier implements Resource {
  private readonly child: Child;
  private readonly answers: AsyncIterator<string>;

  /** `home` is the folder of the installed package. */
  constructor(home: string, cwd: string) {
    this.child = start(process.execPath, [join(packageRoot, "dist", "js", "prettier.js"), home], { cwd });
    this.child.process.stderr.resume();
    this.answers = createInterface({ input: this.child.process.stdout })[Symbol.asyncIterator]();
  }

  /** It gives "" if Prettier fails. */
  async format(job: PrettierJob): Promise<string> {
    const timer = setTimeout(this.child.stop, timeLimitMs());
    this.child.process.stdin.write(asLine(job));
    const { value, done } = await this.answers.next().finally(() => clearTimeout(timer));
    return done ? "" : JSON.parse(value);
  }

  close(): void {
    this.child.stop();
  }
}
