// Importing this makes a file's tests share one compiler process, which then parses its libraries only once.
import { afterAll, afterEach } from "vitest";
import { Session } from "../../src/base/session";

const shared = new Session(true);
const { resource } = Session.prototype;

Session.prototype.resource = function (key, start) {
  if (!key.startsWith("typescript ")) return resource.call(this, key, start);
  // Programs are remembered by the API object, so each session gets one of its own.
  const borrow = async () => {
    const { api } = await resource.call(shared, "typescript", start);
    return { api: Object.create(api), close() {} };
  };
  return resource.call(this, key, borrow);
};

// A compiler that crashed or timed out is replaced.
afterEach(() => shared.endCommand());
afterAll(async () => {
  Session.prototype.resource = resource;
  await shared.close();
});
