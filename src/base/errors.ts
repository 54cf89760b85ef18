export const Exit = { done: 0, rejected: 1, badInput: 2, stale: 3, missingTool: 4 } as const;
export type ExitCode = (typeof Exit)[keyof typeof Exit];

/** A failure that the user can act on. Its message names the cause and the next step. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: ExitCode = Exit.badInput,
  ) {
    super(message);
  }
}

/** An op will not make a change that it cannot make safely. */
export class Refusal extends Failure {
  constructor(reason: string) {
    super(`refused: ${reason}`, Exit.rejected);
  }
}

/** Why a change can be neither proved nor rejected on this machine. */
export interface Gap {
  /** What is missing, such as "the package zod is not installed". */
  cause: string;
  /** The one command or step that supplies it, such as "run pnpm install". */
  remedy: string;
}

/** Exit 4: the answer cannot be told here. */
export class Inconclusive extends Failure {
  constructor(readonly gap: Gap) {
    super(`${gap.cause}; ${gap.remedy}`, Exit.missingTool);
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

export function refuse(reason: string): never {
  throw new Refusal(reason);
}
