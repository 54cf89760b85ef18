import { test } from "vitest";
import { bash, edit, read } from "./driver/claude-tools";
import { withClient } from "./support";
import { expectTurnsJudged } from "./turn-checks";

test("Claude Code is sent back by the errors that its turn added", () =>
  withClient({ permissions: { allow: ["Edit", "Bash"] } }, (box) =>
    expectTurnsJudged(box, { edit: (path, from, to) => [read(path), edit(path, from, to)], shell: bash }),
  ));
