// Serves a scripted model on loopback, in the wire format of Anthropic's Messages API.
import { randomUUID } from "node:crypto";
import { type MockApi, serveOnLoopback } from "./loopback";
import type { Prompt, Reply, ScriptedModel } from "./scripted-model";

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: string | Block[];
}

interface MessagesRequest {
  model: string;
  messages: { role: string; content: string | Block[] }[];
  tools?: unknown[];
}

// Read asks the API whether a file is over its token cap, so the count has to be plausible.
const CHARACTERS_PER_TOKEN = 4;

export function serveMessagesApi(model: ScriptedModel): Promise<MockApi> {
  return serveOnLoopback((path, body) => {
    if (path === "/v1/messages/count_tokens")
      return { input_tokens: Math.round(body.length / CHARACTERS_PER_TOKEN) };
    if (path !== "/v1/messages") return undefined;
    const request: MessagesRequest = JSON.parse(body);
    // Housekeeping requests, such as for a title, quote the prompt but offer no tools.
    const reply = request.tools?.length ? model.answer(toPrompt(request)) : { text: "Noted." };
    return [...toEvents(reply, request.model)];
  });
}

function toBlocks(content: string | Block[] = []): Block[] {
  return Array.isArray(content) ? content : [{ type: "text", text: content }];
}

function joinText(blocks: Block[]): string {
  return blocks.flatMap((block) => block.text ?? []).join("\n");
}

function toPrompt({ messages }: MessagesRequest): Prompt {
  const fromUser: Block[] = [];
  let latest: Block[] = [];
  for (const { role, content } of messages) {
    if (role === "user") fromUser.push(...toBlocks(content));
    latest = role === "assistant" ? [] : [...latest, ...toBlocks(content)];
  }
  const results: Prompt["results"] = new Map();
  for (const { tool_use_id: id, content, is_error: isError = false } of latest) {
    if (id) results.set(id, { text: joinText(toBlocks(content)), isError });
  }
  return { userText: joinText(fromUser), results, notices: joinText(latest) };
}

function* toEvents(reply: Reply, model: string) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    content: [],
    model,
    usage,
  };
  yield { type: "message_start", message };
  if ("text" in reply) {
    yield* blockEvents(0, { type: "text", text: "" }, { type: "text_delta", text: reply.text });
  } else {
    for (const [index, { id, name, input }] of reply.calls.entries()) {
      const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
      yield* blockEvents(index, { type: "tool_use", id, name, input: {} }, delta);
    }
  }
  yield { type: "message_delta", delta: { stop_reason: "text" in reply ? "end_turn" : "tool_use" }, usage };
  yield { type: "message_stop" };
}

function* blockEvents(index: number, opening: object, delta: object) {
  yield { type: "content_block_start", index, content_block: opening };
  yield { type: "content_block_delta", index, delta };
  yield { type: "content_block_stop", index };
}
