import { readEvents } from "../agents/event-log";
import { type Command, jsonResult } from "./command";

export const stats: Command<object> = {
  name: "stats",
  summary: "Report the tokens that the Read hook has saved, net of outlines and read-backs",
  example: "--format json",
  parameters: [],
  async run(_args, { format }) {
    const events = readEvents();
    const count = (action: string): number => events.filter((event) => event.action === action).length;
    const sum = (key: "withheld" | "outline" | "readBack" | "cut"): number =>
      events.reduce((total, event) => total + (event[key] ?? 0), 0);
    const report = {
      since: events[0] ? new Date(events[0].time).toISOString() : null,
      events: events.length,
      replaced: count("replaced"),
      prepended: count("prepended"),
      readBacks: count("read-back"),
      writesDenied: count("denied"),
      withheldTokens: sum("withheld"),
      outlineTokens: sum("outline"),
      readBackTokens: sum("readBack"),
      netTokens: sum("withheld") - sum("outline") - sum("readBack"),
      shortened: count("shortened"),
      cutTokens: sum("cut"),
    };
    if (format === "json") return jsonResult(report);
    if (!report.since) return { output: "The Read hook has logged no events yet.\n" };
    const lines = [
      `# Read hook since ${report.since.slice(0, 10)} (estimated tokens)`,
      "",
      `- Withheld: ${report.withheldTokens} (Reads replaced: ${report.replaced})`,
      `- Outlines sent: ${report.outlineTokens} (prepended: ${report.prepended})`,
      `- Read back afterwards: ${report.readBackTokens} (Reads: ${report.readBacks})`,
      `- Net saving: ${report.netTokens}`,
      `- Writes denied: ${report.writesDenied}`,
    ];
    if (report.shortened)
      lines.push(
        `- Cut from shell results, apart from that: ${report.cutTokens} (results: ${report.shortened})`,
      );
    return { output: `${lines.join("\n")}\n` };
  },
};
