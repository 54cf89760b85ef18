import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { read } from "../support/ops";
import { project } from "../support/project";
import { connect } from "./support";

describe.each([
  ["2026-07-28", "2026-07-28"],
  ["2025-11-25", undefined],
])("in the protocol of %s", (version, pin) => {
  it("tools are listed and called, within the client's roots", async () => {
    const dir = project({ "in/a.txt": "one\n", "out/b.txt": "one\n" });
    const { client, execute } = await connect(dir, [join(dir, "in")], pin);
    expect(client.getNegotiatedProtocolVersion()).toBe(version);
    expect((await client.listTools()).tools).toHaveLength(8);
    expect(await execute("edit", { file: "a.txt", old: "one", new: "two" })).toMatchObject({
      isError: false,
    });
    expect((await execute("edit", { file: "../out/b.txt", old: "one", new: "two" })).text).toContain(
      "lies outside",
    );
    expect([read(dir, "in/a.txt"), read(dir, "out/b.txt")]).toEqual(["two\n", "one\n"]);
  });

  it("a long call reports progress, and cancelling it ends its check and frees the server", async () => {
    const dir = project({ "a.txt": "one\n" });
    const started = join(project(), "started");
    vi.stubEnv("STARTED", started);
    vi.stubEnv("AST_LENS_CHECK", 'touch "$STARTED"; sleep 1000');
    const { client, execute } = await connect(dir, undefined, pin);
    const cancel = new AbortController();
    const reports = [];
    const call = client.callTool(
      { name: "execute", arguments: { op: "edit", args: { file: "a.txt", old: "one", new: "two" } } },
      { signal: cancel.signal, onprogress: (report) => reports.push(report) },
    );
    await vi.waitFor(() => expect(reports.length && existsSync(started)).toBe(true), 60_000);
    expect(reports[0]).toMatchObject({ message: "running edit", progress: expect.any(Number) });
    cancel.abort();
    await expect(call).rejects.toThrow();

    vi.stubEnv("AST_LENS_CHECK", "");
    expect(await execute("edit", { file: "a.txt", old: "one", new: "three" })).toMatchObject({
      isError: false,
    });
    expect(read(dir, "a.txt")).toBe("three\n");
  });
});
