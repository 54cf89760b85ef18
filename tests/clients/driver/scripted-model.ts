// A model that follows scripts. It knows no wire format and no client.
import { randomUUID } from "node:crypto";

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

export interface IssuedCall extends ToolCall {
  id: string;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

/** What came back for one call. `notices` is all the text that the client added beside that turn's results. */
export interface Received extends ToolResult {
  notices: string;
}

/** One request, reduced to what a script needs. */
export interface Prompt {
  userText: string;
  results: Map<string, ToolResult>;
  notices: string;
}

export type Reply = { calls: IssuedCall[] } | { text: string };

/** Yielding a call gives its `Received`. Yielding a list makes the calls in parallel and gives a list. */
export type Script<T> = () => Generator<ToolCall | ToolCall[], T, Received & Received[]>;

const FINAL_ANSWER: Reply = { text: "Finished." };

export class Conversation<T> {
  /** Put this in the prompt: it is how the model tells an agent from its subagents. */
  readonly marker = `conversation-${randomUUID()}`;
  #steps: ReturnType<Script<T>>;
  #pending: IssuedCall | IssuedCall[] | undefined;
  #end: { value: T } | { error: unknown } | undefined;

  constructor(script: Script<T>) {
    this.#steps = script();
  }

  /** What the script returned. Throws if it failed or the client left it unfinished. */
  outcome(): T {
    if (!this.#end) throw new Error(`the script was left waiting for ${JSON.stringify(this.#pending)}`);
    if ("error" in this.#end) throw this.#end.error;
    return this.#end.value;
  }

  answer(prompt: Prompt): Reply {
    if (this.#end) return FINAL_ANSWER;
    try {
      const step = this.#steps.next(this.#collect(prompt) as Received & Received[]);
      if (!step.done) {
        this.#pending = Array.isArray(step.value) ? step.value.map(issue) : issue(step.value);
        return { calls: [this.#pending].flat() };
      }
      this.#end = { value: step.value };
    } catch (error) {
      // Failing the request would only make the client retry it.
      this.#end = { error };
    }
    return FINAL_ANSWER;
  }

  #collect({ results, notices }: Prompt): Received | Received[] | undefined {
    const receive = (call: IssuedCall) => {
      const result = results.get(call.id);
      if (!result) throw new Error(`the client sent no result for ${JSON.stringify(call)}`);
      return { ...result, notices };
    };
    return Array.isArray(this.#pending)
      ? this.#pending.map(receive)
      : this.#pending && receive(this.#pending);
  }
}

function issue(call: ToolCall): IssuedCall {
  return { ...call, id: `toolu_${randomUUID().replaceAll("-", "")}` };
}

export class ScriptedModel {
  #conversations: Conversation<unknown>[] = [];

  start<T>(script: Script<T>): Conversation<T> {
    const conversation = new Conversation(script);
    this.#conversations.unshift(conversation);
    return conversation;
  }

  /** The newest script answers, because a continued conversation still holds the older markers. */
  answer(prompt: Prompt): Reply {
    const conversation = this.#conversations.find(({ marker }) => prompt.userText.includes(marker));
    return conversation?.answer(prompt) ?? FINAL_ANSWER;
  }
}
