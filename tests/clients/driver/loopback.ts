// The HTTP server under every mock API.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";

export interface MockApi {
  url: string;
  /** The body of every request, to show that some text was never sent at all. */
  traffic: string[];
  close(): void;
}

export async function serveOnLoopback(
  handle: (incoming: IncomingMessage, body: string, response: ServerResponse) => void,
): Promise<MockApi> {
  const traffic: string[] = [];
  const server = createServer(async (incoming, response) => {
    try {
      const body = await readAll(incoming);
      traffic.push(body);
      handle(incoming, body, response);
    } catch (error) {
      // A client does not retry a 400, so a fault here ends the run with its message.
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, traffic, close: () => server.close().closeAllConnections() };
}
