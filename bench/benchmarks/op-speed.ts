// What does the gate cost, beside the tools that a user would run without it?
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { opCommand } from "../lib/op";
import { BENCH, MODULES, ROOT } from "../lib/paths";
import type { Command } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { chosenLanguages, countSetting } from "../lib/settings";
import { sum } from "../lib/stats";
import { printTable } from "../lib/table";
import { timeInterleaved } from "../lib/timing";
import { OP_LANGUAGES, TIMED } from "../projects/catalogue";
import { Checkout } from "../projects/checkout";

const ROUNDS = countSetting("BENCH_ROUNDS", 3);
const ACCEPTED = /"accepted": ?true/;

interface Times {
  op: number;
  peer: number;
}

function timeRename(checkout: Checkout): Times {
  const { dir: cwd, env } = checkout;
  const args = ["src/internal/util/isFunction.ts", "isFunction", "isCallable"];
  const tsc = ["-p", ".", "--incremental", "false", "--ignoreDeprecations", "6.0", "--diagnostics"];
  const ms = timeInterleaved(
    {
      op: {
        command: () => {
          checkout.reset();
          return opCommand(checkout, ["rename-symbol", ...args]);
        },
        expect: ACCEPTED,
      },
      rename: {
        command: () => ({
          argv: [process.execPath, join(BENCH, "peers/typescript-rename.js"), ...args],
          cwd,
          env,
        }),
        expect: /^\d{2,} edits/,
      },
      tsc: {
        // rxjs has one error under TypeScript 6, before and after.
        command: () => ({
          argv: [process.execPath, join(MODULES, "typescript/bin/tsc"), ...tsc],
          cwd,
          env,
          statuses: [1, 2],
        }),
        expect: /^(?![\s\S]*(isFunction|isCallable))[\s\S]*Check time/,
      },
    },
    ROUNDS,
  );
  return { op: ms.op, peer: ms.rename + ms.tsc };
}

export interface OneFileEdit {
  path: string;
  /** Text that stands once in the file. A function is added before it. */
  anchor: string;
  added: (name: string) => string;
  checker: (buildDir: string) => Pick<Command, "argv" | "statuses">;
  expect?: RegExp;
}

export const freshName = (): string => `added_${randomBytes(6).toString("hex")}`;

const rustEdit = (anchor: string): OneFileEdit => ({
  path: "src/lib.rs",
  anchor,
  added: (name) => `/// One.\npub fn ${name}() -> u8 {\n    1\n}\n\n`,
  checker: (buildDir) => ({
    argv: ["cargo", "check", "--offline", "--all-targets", "--target-dir", buildDir],
  }),
});

// Each file is one that most of its package depends on. A package without an edit gets the rename.
export const EDITS: Partial<Record<string, OneFileEdit>> = {
  toolz: {
    path: "toolz/itertoolz.py",
    anchor: "def remove(predicate, seq):",
    added: (name) => `def ${name}():\n    return 1\n\n\n`,
    checker: () => ({
      argv: [process.execPath, join(ROOT, "node_modules/basedpyright/index.js"), "--level", "error"],
      statuses: [0, 1],
    }),
    expect: /^\d+ errors?, /m,
  },
  chi: {
    path: "chi.go",
    anchor: "// NewRouter returns",
    added: (name) => `func ${name.toUpperCase()}() int { return 1 }\n\n`,
    checker: () => ({ argv: ["go", "vet", "./..."] }),
  },
  regexSyntax: rustEdit("/// Escapes all regular expression meta characters in `text`."),
  xmlparser: rustEdit("/// An XML token."),
};

/** Both sides have warm caches, and neither has seen the edit: a build cache would answer for the second. */
function timeEdit(checkout: Checkout, { path, anchor, added, checker, expect }: OneFileEdit): Times {
  const freshText = () => {
    checkout.reset();
    return added(freshName()) + anchor;
  };
  return timeInterleaved(
    {
      op: {
        command: () => opCommand(checkout, ["edit!", path, "--old", anchor, "--new", freshText(), "--now"]),
        expect: ACCEPTED,
      },
      peer: {
        command: () => {
          checkout.write(path, checkout.originalText(path).replace(anchor, freshText()));
          return { ...checker(checkout.buildDir), cwd: checkout.dir, env: checkout.env };
        },
        expect,
      },
    },
    ROUNDS,
  );
}

export function opSpeed(): void {
  const scratch = createScratch();
  const header = ["Language", "Package", "Lines", "op ms", "Peer ms", "Ratio", "Target"];
  const languages = chosenLanguages(OP_LANGUAGES);
  const chosen = Object.entries(TIMED).filter(([, { language }]) => languages.includes(language));
  const rows = chosen.map(([key, source]) => {
    const checkout = new Checkout(source, scratch);
    const lines = sum(checkout.sources.map((path) => checkout.read(path).split("\n").length - 1));
    const edit = EDITS[key];
    const { op, peer } = edit ? timeEdit(checkout, edit) : timeRename(checkout);
    const ratio = `${(op / peer).toFixed(2)}x`;
    const row = [
      source.language,
      source.name,
      lines,
      Math.round(op),
      Math.round(peer),
      ratio,
      edit ? "1.5x" : "0.5x",
    ];
    printTable(header, [row]);
    return row;
  });
  if (rows.length > 1) printTable(header, rows);
}
