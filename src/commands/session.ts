import { Session } from "../base/session";
import { skipWasmOptimiser } from "../syntax/parser";
import type { Context } from "./command";

/** Uses the caller's session if it keeps one. Otherwise all that `work` started ends with it. */
export async function withSession<T>(context: Context, work: (session: Session) => Promise<T>): Promise<T> {
  if (context.session) return work(context.session);
  skipWasmOptimiser();
  const session = new Session();
  return work(session).finally(() => session.close());
}
