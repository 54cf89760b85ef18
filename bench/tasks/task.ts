import type { Received, ToolCall } from "../../tests/clients/driver/scripted-model";
import type { OpLanguage } from "../projects/catalogue";
import type { Checkout } from "../projects/checkout";

export const KINDS = {
  explain: "Find and explain",
  change: "Change a function",
  rename: "Rename across files",
  map: "Map a project",
  whole: "Read a whole file",
};
export type Kind = keyof typeof KINDS;

/** All that a policy knows at its start: the working directory, and what the prompt says. */
export interface Request {
  root: string;
  language: OpLanguage;
  /** The function or type, or for `whole` the file. */
  subject: string;
  /** The name to replace, and its replacement. */
  from: string;
  to: string;
}

export interface Task {
  id: string;
  kind: Kind;
  checkout: Checkout;
  prompt: string;
  request: Request;
  /** What is wrong after a run, given all the text of its tool results. */
  faults(received: string): string[];
}

/** Each yield is one turn, and its calls are made in parallel. */
export type Steps<T = void> = Generator<ToolCall[], T, Received[]>;
export type Policy = Record<Kind, (request: Request) => Steps>;
