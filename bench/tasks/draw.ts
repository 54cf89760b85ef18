// One seeded task of each kind for a package, with the check of its result. No policy sees what is here.
import { basename } from "node:path";
import { type Declared, type File, isSpecial, newName, readSites } from "../changes/sites";
import { hasWord } from "../lib/listing";
import { shuffled } from "../lib/sample";
import type { OpLanguage } from "../projects/catalogue";
import type { Checkout } from "../projects/checkout";
import { buildErrors } from "../projects/judge";
import { hunk, linesIn, wordPattern } from "./habits";
import { KINDS, type Kind, type Request, type Task } from "./task";

const MIN_FUNCTION_LINES = 8;
const MAX_CHANGED_LINES = 12;
const MIN_FILE_LINES = 200;
const FUNCTION_OR_TYPE = /function|method|class|interface|enum|struct|trait|type_(spec|alias|item)/;
const EXAMPLES = /^(_?examples|benches)\//;

interface Package {
  checkout: Checkout;
  files: File[];
  /** Without tests and examples. */
  code: File[];
  /** What the package's own build says of the files as they are now. */
  judge(): string[];
}

type Draft = Pick<Task, "prompt" | "faults"> &
  Partial<Pick<Request, "subject" | "from" | "to">> & {
    /** The files as a correct run could leave them. They must build. */
    solution?: [path: string, text: string][];
  };

const IS_PUBLIC: Record<OpLanguage, (declared: Declared, file: File) => boolean> = {
  TypeScript: ({ whole }) => whole.type === "export_statement",
  JavaScript: ({ name }, { text }) => hasWord(/^module\.exports.*/ms.exec(text)?.[0] ?? "", name.text),
  Python: ({ name }) => !name.text.startsWith("_"),
  Go: ({ name }) => /^[A-Z]/.test(name.text),
  Rust: ({ whole }) => whole.text.startsWith("pub ") && whole.parent?.type === "source_file",
};

const lineCount = (text: string): number => text.split("\n").length;
const isFunctionOrType = ({ name }: Declared): boolean => FUNCTION_OR_TYPE.test(name.parent?.type ?? "");

function lacks(received: string, wanted: string): string[] {
  const lines = linesIn(received).map(({ text }) => text.trimEnd());
  const isThere = lines.join("\n").includes(wanted.replace(/[ \t\r]+$/gm, "").trim());
  return isThere ? [] : ["the model did not receive the text"];
}

/** Functions and types whose name nothing else in the package declares, so that the prompt needs no path. */
function unique({ files, code }: Package): (Declared & { file: File })[] {
  const all = files.flatMap(({ declared }) => declared.map(({ name }) => name.text));
  const isAlone = (name: string): boolean => all.indexOf(name) === all.lastIndexOf(name);
  return code
    .flatMap((file) => file.declared.map((declared) => ({ ...declared, file })))
    .filter((found) => found.scope !== "local" && found.scope !== "parameter" && isFunctionOrType(found))
    .filter(({ name }) => isAlone(name.text) && !isSpecial(name.text));
}

function functionsOf(opened: Package) {
  return unique(opened).flatMap(({ name, file }) => {
    const node = file.functions.find((fn) => fn.name?.id === name.id)?.node;
    return node && lineCount(node.text) >= MIN_FUNCTION_LINES ? [{ subject: name.text, node, file }] : [];
  });
}

const DRAFTS: Record<Kind, (opened: Package) => Draft[]> = {
  explain: (opened) =>
    functionsOf(opened).map(({ subject, node }) => ({
      subject,
      prompt: `Explain what the function ${subject} does.`,
      faults: (received) => lacks(received, node.text),
    })),

  change: (opened) =>
    functionsOf(opened).flatMap(({ subject, node, file }) => {
      const { checkout, judge } = opened;
      const isInside = ({ name, scope }: Declared): boolean =>
        scope === "local" && name.startIndex > node.startIndex && name.endIndex < node.endIndex;
      return file.declared.filter(isInside).flatMap(({ name: { text: from } }) => {
        const to = newName(from, file.dialect);
        const size = lineCount(hunk(node.text, { from, to })[0]);
        const uses = node.descendantsOfType("identifier").filter(({ text }) => text === from);
        const isOnlyCode = uses.length === node.text.match(wordPattern(from))?.length;
        if (isSpecial(from) || !isOnlyCode || size < 2 || size > MAX_CHANGED_LINES) return [];
        const body = node.text.replace(wordPattern(from), to);
        const text = file.text.slice(0, node.startIndex) + body + file.text.slice(node.endIndex);
        const isDone = (): boolean => checkout.changed().size === 1 && checkout.read(file.path) === text;
        return {
          subject,
          from,
          to,
          prompt: `In the function ${subject}, change ${from} to ${to}.`,
          solution: [[file.path, text]],
          faults: (received) => [
            ...lacks(received, node.text),
            ...(isDone() ? judge() : ["the files are not as asked"]),
          ],
        } satisfies Draft;
      });
    }),

  rename: (opened) =>
    unique(opened).flatMap(({ name: { text: from }, file }) => {
      const { checkout, files, judge } = opened;
      const to = newName(from, file.dialect);
      const own = files.filter(({ path }) => !EXAMPLES.test(path));
      const users = own.filter(({ text }) => hasWord(text, from));
      // In a file whose code does not use it, the name is probably an English word.
      if (users.length < 2 || !users.every(({ names }) => names.some(({ text }) => text === from))) return [];
      const renamed = ({ text }: File): string => text.replace(wordPattern(from), to);
      const wrong = (): File[] => own.filter((each) => checkout.read(each.path) !== renamed(each));
      return {
        subject: from,
        from,
        to,
        prompt: `Rename ${from} to ${to} in all source files, comments included.`,
        solution: files.map((each) => [each.path, renamed(each)]),
        faults: () => [...wrong().map(({ path }) => `${path} is not as asked`), ...judge()],
      } satisfies Draft;
    }),

  map: ({ checkout, code }) => [
    {
      prompt: "Map this project: its source files, and the public functions and types of each.",
      faults: (received) =>
        code.flatMap((file) => {
          const names = file.declared
            .filter((declared) => declared.scope === "top-level" && isFunctionOrType(declared))
            .filter((declared) => IS_PUBLIC[checkout.source.language](declared, file))
            .map(({ name }) => name.text);
          const missing = [basename(file.path), ...names].filter((name) => !hasWord(received, name));
          return missing.length ? `${file.path}: the model did not receive ${missing.join(", ")}` : [];
        }),
    },
  ],

  whole: ({ code }) =>
    code
      .filter(({ text }) => lineCount(text) >= MIN_FILE_LINES)
      .map(({ path, text }) => ({
        subject: path,
        prompt: `Review every line of ${path}.`,
        faults: (received) => lacks(received, text),
      })),
};

/** Both policies mostly make the same change, which is then built once. */
function judgeOf(checkout: Checkout): Package["judge"] {
  const verdicts = new Map<string, string[]>();
  return () => {
    const diff = checkout.diff();
    if (!verdicts.has(diff)) verdicts.set(diff, buildErrors(checkout) ?? []);
    return verdicts.get(diff) as string[];
  };
}

export async function drawTasks(checkout: Checkout, kinds: Kind[]): Promise<Task[]> {
  const { name, language } = checkout.source;
  const files = await readSites(checkout);
  const code = files.filter(({ isTest, path }) => !isTest && !EXAMPLES.test(path));
  const opened = { checkout, files, code, judge: judgeOf(checkout) };
  const builds = ({ solution }: Draft): boolean => {
    if (!solution) return true;
    for (const [path, text] of solution) checkout.write(path, text);
    const errors = opened.judge();
    checkout.reset();
    return errors.length === 0;
  };
  return kinds.map((kind) => {
    const draft = shuffled(DRAFTS[kind](opened), ({ prompt }) => `${name} ${prompt}`).find(builds);
    if (!draft) throw new Error(`${name} has no task of the kind "${KINDS[kind]}"`);
    const { subject = "", from = "", to = "", prompt, faults } = draft;
    return {
      id: `${name} ${kind} ${subject}`.trim(),
      kind,
      checkout,
      prompt: `This is a ${language} project. ${prompt}`,
      request: { root: checkout.dir, language, subject, from, to },
      faults,
    };
  });
}
