// Serves a scripted model on loopback, in a wire format that a driver gives.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";
import type { MessagesApi } from "../../clients/driver/messages-api";

/** A list is sent as server-sent events, an object as JSON, and undefined as a 404. */
type Respond = (route: string, body: string) => object[] | object | undefined;

export async function serveJsonApi(respond: Respond): Promise<MessagesApi> {
  const traffic: string[] = [];

  const server = createServer(async (incoming, response) => {
    try {
      const body = await readAll(incoming);
      traffic.push(body);
      const reply = respond(incoming.url ?? "", body);
      const isStream = Array.isArray(reply);
      response.writeHead(reply ? 200 : 404, {
        "content-type": isStream ? "text/event-stream" : "application/json",
      });
      response.end(
        isStream
          ? reply.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")
          : JSON.stringify(reply),
      );
    } catch (error) {
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, traffic, close: () => server.close().closeAllConnections() };
}
