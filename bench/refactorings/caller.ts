// Asks one `ast-lens mcp` for each case, so that its language servers stay warm.
import { type Answer, type Served, startServer } from "../lib/mcp";
import type { Scratch } from "../lib/scratch";
import type { Case } from "./case";
import type { Result } from "./results";

const SETTLING = /add to the op's args: (\{.*\})/;

export class Caller {
  private server?: Served;

  constructor(private readonly place: Scratch) {}

  /** Makes the call, and once more with the arguments that a refusal prints. */
  async attempt({ op, args }: Pick<Case, "op" | "args">): Promise<Pick<Result, "outcome" | "notes">> {
    const first = await this.execute(op, args);
    const settling = first.isError && SETTLING.exec(first.text)?.[1];
    const last = settling ? await this.execute(op, { ...args, ...JSON.parse(settling) }) : first;
    const notes = [...(settling ? [first.text] : []), last.text];
    if (!last.isError) return { outcome: settling ? "second call" : "first call", notes };
    if (/^Rejected at level/m.test(last.text)) return { outcome: "rejected", notes };
    return { outcome: /^(ast-lens: )?refused: /m.test(last.text) ? "refused" : "failed", notes };
  }

  async close(): Promise<void> {
    await this.server?.close();
    this.server = undefined;
  }

  private async execute(op: string, args: object): Promise<Answer> {
    this.server ??= await startServer(this.place);
    try {
      return await this.server.call("execute", { op, args }, true);
    } catch (error) {
      // It crashed or hangs, so the next case gets a new one.
      await this.close();
      return { isError: true, text: String(error) };
    }
  }
}
