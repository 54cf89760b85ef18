// The HTTP server under every mock API.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";

export interface MockApi {
  url: string;
  /** The body of every request, to show that some text was never sent at all. */
  traffic: string[];
  close(): void;
}

/** A list is sent as server-sent events, an object as JSON, and undefined as a 404. */
type Respond = (path: string, body: string) => object[] | object | undefined;

const toEvent = (data: object): string =>
  `${"type" in data ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;

export async function serveOnLoopback(respond: Respond): Promise<MockApi> {
  const traffic: string[] = [];
  const server = createServer(async (incoming, response) => {
    try {
      const body = await readAll(incoming);
      traffic.push(body);
      const reply = respond(incoming.url?.replace(/\?.*/, "") ?? "", body);
      const [type, text] = Array.isArray(reply)
        ? ["text/event-stream", reply.map(toEvent).join("")]
        : ["application/json", JSON.stringify(reply)];
      response.writeHead(reply ? 200 : 404, { "content-type": type }).end(text);
    } catch (error) {
      // A client does not retry a 400, so a fault here ends the run with its message.
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, traffic, close: () => server.close().closeAllConnections() };
}
