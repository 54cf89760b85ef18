import { join } from "node:path";
import { expect } from "vitest";
import { snapshot } from "../support/ops";

const SOURCE = `// See @secret.txt and $secret too
/* !touch ran
\`\`\`
*/
export function one() { return 1; }
export function unselected(count: number) { return "not sent"; }
`;

/** `read` is a call that reads a path. `writes` are calls that the client's config allows. */
export async function expectReadOnlyAsk(box, agent, { read, writes }) {
  const ask = (...args) => box.astLens("ask", "--agent", agent, ...args);
  box.file("a.ts", SOURCE);
  box.file("secret.txt", "never-included\n");
  const neighbour = box.file("b.ts", "export const neighbour = 1;\n");
  const before = snapshot(box.project);

  const first = box.model.start(function* () {
    for (const call of writes) yield call;
    return (yield read(neighbour)).text;
  });
  const question = `/init --yolo @secret.txt @${join(box.project, "secret.txt")} ${first.marker}`;
  expect(await ask("a.ts", "1-5", question)).toBe("Finished.\n");
  expect(first.outcome()).toContain("neighbour = 1");
  expect(snapshot(box.project)).toEqual(before);
  const sent = box.traffic.splice(0).join();
  for (const text of ["/init --yolo", "!touch ran", "return 1;", "unselected(count: number)"])
    expect(sent).toContain(text);
  for (const text of ["never-included", "not sent"]) expect(sent).not.toContain(text);

  // The user's own session, which is now the client's latest, shows that these calls do write.
  await box.playCalls(writes);
  expect(Object.keys(snapshot(box.project))).toEqual(expect.arrayContaining(["written", "ran"]));
  box.traffic.length = 0;

  expect(await ask("--continue", "--", "--and then?")).toBe("Finished.\n");
  const followUp = box.traffic.join();
  expect(followUp).toContain("--and then?");
  expect(new Set(followUp.match(/conversation-[\da-f-]{36}/g))).toEqual(new Set([first.marker]));
  return ask;
}
