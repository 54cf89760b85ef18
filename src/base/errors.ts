import { render, say, type Wording } from "./message";

export const Exit = { done: 0, rejected: 1, badInput: 2, stale: 3, missingTool: 4 } as const;
export type ExitCode = (typeof Exit)[keyof typeof Exit];

/** A failure that the user can act on. Its message names the cause and the next step. */
export class Failure extends Error {
  /** `text` is what gets printed, so change that, with `reword`. */
  declare readonly message: string;
  /** Further lines, which are shown below the message. */
  details: Wording[] = [];

  constructor(
    public text: Wording,
    readonly exitCode: ExitCode = Exit.badInput,
  ) {
    super(String(text));
  }

  /** Says where it happened. */
  within(prefix: string): this {
    return this.reword((text) => say`${prefix}: ${text}`);
  }

  /** Writes its paths as the reader needs them. */
  spell(spell: (path: string) => string): this {
    this.details = this.details.map((line) => render(line, spell));
    return this.reword((text) => render(text, spell));
  }

  reword(change: (text: Wording) => Wording): this {
    this.text = change(this.text);
    return Object.assign(this, { message: String(this.text) });
  }
}

/** A path that the user gave leads nowhere. The command line may know a better next step than ours. */
export class MissingPath extends Failure {
  /** The message without its next step. */
  problem: Wording;

  constructor(
    readonly path: Wording,
    what: string = "file",
  ) {
    super(say`${path}: no such ${what}; check the path`);
    this.problem = say`${path}: no such ${what}`;
  }

  override reword(change: (text: Wording) => Wording): this {
    this.problem = change(this.problem);
    return super.reword(change);
  }
}

/** An op will not make a change that it cannot make safely. */
export class Refusal extends Failure {
  constructor(reason: Wording) {
    super(say`refused: ${reason}`, Exit.rejected);
  }
}

/** A refusal that other arguments settle. Each interface adds its own way to give them, after `advice`. */
export class NeedsArguments extends Refusal {
  constructor(
    reason: Wording,
    readonly advice: string,
    readonly suggested: object,
  ) {
    super(reason);
  }
}

/** Why a change can be neither proved nor rejected on this machine. */
export interface Gap {
  /** What is missing, such as "the package zod is not installed". */
  cause: Wording;
  /** The one command or step that supplies it, such as "run pnpm install". */
  remedy: Wording;
  /** The remedy downloads what a manifest on disk names. */
  isDownload?: boolean;
}

/** Exit 4: the answer cannot be told here. */
export class Inconclusive extends Failure {
  constructor(readonly gap: Gap) {
    super(say`${gap.cause}; ${gap.remedy}`, Exit.missingTool);
  }
}

export class MissingTool extends Inconclusive {
  constructor(tool: string, howToInstall: string) {
    super({ cause: `${tool} is not installed`, remedy: howToInstall });
  }
}

/** The parser aborted or ran out of time on one text. Others can still be parsed. */
export class ParserGaveUp extends Error {}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For work whose failure changes no result, such as reading or writing a cache. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function refuse(reason: Wording): never {
  throw new Refusal(reason);
}
