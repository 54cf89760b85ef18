import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { programs, writeFiles } from "./project";

const SCRIPT = `here=\${0%/*}
printf '%s\\n' "$0" "$@" > "$here/argv"
/bin/cat > "$here/prompt"
. "$here/behaviour"`;

/** Programs of these names that record their call. `PATH` has them, Node and no real client. */
export function fakeClients(...names) {
  const bin = programs(Object.fromEntries(names.map((name) => [name, SCRIPT])));
  symlinkSync(process.execPath, join(bin, "node"));
  const fake = {
    PATH: bin,
    does: (behaviour) => writeFiles(bin, { behaviour }),
    answers: (answer) => writeFiles(bin, { answer, behaviour: '/bin/cat "$here/answer"' }),
    saw: (name) => readFileSync(join(bin, name), "utf8"),
  };
  fake.answers("It adds.\n");
  return fake;
}
