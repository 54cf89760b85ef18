// Runs the project's own tests on many cases at once, and finds the guilty ones if they fail.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { attempt } from "../../src/base/errors";
import type { Scratch } from "../lib/scratch";
import { printResult, type Results, type Written } from "./results";
import type { Snapshots } from "./snapshots";

/** A change can make a test loop for ever. */
const TIMEOUT_MS = 600_000;
const OUTPUT_CHARACTERS = 3000;

/** The end of the command's output, or "" if it passed. */
async function failureOf(command: string, { dir, env }: Scratch): Promise<string> {
  const child = spawn("sh", ["-c", command], {
    cwd: dir,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-OUTPUT_CHARACTERS);
    });
  const stop = (): void => void attempt(() => process.kill(-(child.pid as number), "SIGKILL"));
  const timer = setTimeout(stop, TIMEOUT_MS);
  process.prependListener("exit", stop);
  const [status] = await once(child, "close");
  clearTimeout(timer);
  process.off("exit", stop);
  return status === 0 ? "" : `${output.trim()}\n(${status === null ? "did not finish" : `exit ${status}`})`;
}

export class Judge {
  private readonly failures = new Map<string, string>();

  constructor(
    private readonly command: string,
    private readonly place: Scratch,
    private readonly snapshots: Snapshots,
    private readonly results: Results,
  ) {}

  /** Leaves no written case unjudged. A case that must be made again is taken out of the results. */
  async settle(): Promise<void> {
    for (let cases = this.results.unjudged; cases.length > 0; cases = this.results.unjudged) {
      const passing = await this.countPassing(cases);
      const guilty = cases[passing];
      if (guilty && passing === 0 && (await this.ask(guilty.change.before)))
        throw new Error(`the judge fails before ${guilty.id} too:\n${await this.ask(guilty.change.before)}`);
      for (const { change } of cases.slice(0, passing)) change.isJudged = true;
      if (guilty) await this.convict(guilty, cases.slice(passing + 1));
      this.results.save();
    }
  }

  /** How many cases come before the first that fails. */
  private async countPassing(cases: Written[]): Promise<number> {
    let [low, high] = [0, cases.length + 1];
    for (let count = cases.length; high - low > 1; count = (low + high) >> 1) {
      if (await this.ask((cases[count - 1] as Written).change.after)) high = count;
      else low = count;
    }
    return low;
  }

  private async convict(guilty: Written, later: Written[]): Promise<void> {
    const { before, after, isReplayed } = guilty.change;
    // A test that fails only now and then convicts nobody.
    this.failures.delete(after);
    const failure = await this.ask(after);
    if (!failure) return;
    // A replayed case may only have needed the one that was dropped. So may the next, and asking the op again
    // costs less than another search.
    if (isReplayed) {
      for (const result of [guilty, ...later]) this.forget(result);
      return;
    }
    guilty.outcome = "broke";
    guilty.notes.push(`The change: git diff ${before} ${after}`, failure);
    printResult(guilty);
    let tree = before;
    for (const result of later) {
      const change = this.snapshots.replay(result.change, tree);
      if (change) [result.change, tree] = [change, change.after];
      else this.forget(result);
    }
  }

  private forget(result: Written): void {
    console.log(`${result.id} may rest on a dropped case, and will be drawn again`);
    this.results.all = this.results.all.filter((other) => other !== result);
  }

  private async ask(tree: string): Promise<string> {
    const known = this.failures.get(tree);
    if (known !== undefined) return known;
    this.snapshots.restore(tree);
    const started = performance.now();
    const failure = await failureOf(this.command, this.place);
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    const last = this.results.kept.find(({ change }) => change.after === tree)?.id ?? "no case";
    console.log(`judge, after ${last}: ${failure ? "fails" : "passes"}, ${seconds} s`);
    this.failures.set(tree, failure);
    return failure;
  }
}
