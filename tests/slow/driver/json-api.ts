// Serves a scripted model on loopback, in a wire format that a driver gives.
import { type MockApi, serveOnLoopback } from "../../clients/driver/loopback";

/** A list is sent as server-sent events, an object as JSON, and undefined as a 404. */
type Respond = (route: string, body: string) => object[] | object | undefined;

export function serveJsonApi(respond: Respond): Promise<MockApi> {
  return serveOnLoopback((incoming, body, response) => {
    const reply = respond(incoming.url ?? "", body);
    const isStream = Array.isArray(reply);
    response.writeHead(reply ? 200 : 404, {
      "content-type": isStream ? "text/event-stream" : "application/json",
    });
    response.end(
      isStream ? reply.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("") : JSON.stringify(reply),
    );
  });
}
