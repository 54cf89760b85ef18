// What a language gives to `test`: which of its tests a change can reach, and how they are run.
import type { Context } from "../base/context";
import type { Workspace } from "../base/workspace";

/** Where one run takes place. */
export interface Stage {
  /** The project's root, or a copy's. */
  root: string;
  env: Record<string, string | undefined>;
  /** An empty folder, for reports. */
  scratch: string;
  /** More arguments for the runner. */
  args?: string[];
}

export interface FailedTest {
  /** The same in every run, wherever it takes place. */
  name: string;
  /** The file, package or class by which it can be run again. Unset if the runner does not say. */
  unit?: string;
  /** What picks it from its unit, where the runner has large units. */
  filter?: string;
  message: string;
}

export interface Outcome {
  passed: number;
  failed: FailedTest[];
}

/** Without `units`, all tests. With `filters`, only those tests of the units. */
export interface Selection {
  units?: string[];
  filters?: string[];
}

/** The tests that one runner has in one folder. */
export interface Suite {
  runner: string;
  /** Root-relative. */
  folder: string;
  /** The files, packages or classes to run, each with its reason. */
  units: Map<string, string>;
  /** Why all must run, whatever `units` holds. */
  whole?: string;
  /** A small part that is the likeliest to fail. */
  nearest?: Selection;
  run(stage: Stage, selection: Selection): Promise<Outcome>;
  /** Where the runner has a cheaper way than a whole copy to see pending changes. Otherwise it gives undefined. */
  staged?(
    workspace: Workspace,
    scratch: string,
    work: (stage: Stage) => Promise<Outcome>,
  ): Promise<Outcome> | undefined;
}

/** The suites that the change in `context.workspace` can reach. Where reach cannot be told, it gives more. */
export type SelectTests = (context: Context) => Promise<Suite[]>;
