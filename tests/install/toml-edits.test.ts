import { parse } from "smol-toml";
import { describe, expect, it } from "vitest";
import { withElement, without, withoutElement, withTable } from "../../src/install/toml/edits";

const RIG = ["rigs", 0, "imports", "ast-lens"];
const TOWN = ["imports", "ast-lens"];
const LIST = ["agent_defaults", "append_fragments"];
const at = (text, path) => path.reduce((value, key) => value?.[key], parse(text));
const addImport = (text, path) => withTable(text, "c.toml", path, 'source = "p"');
const addElement = (text) => withElement(text, "c.toml", LIST, "x");
const removeElement = (text) => withoutElement(text, "c.toml", LIST, "x");

const ENDINGS = {
  LF: (text) => `${text}\n`,
  CRLF: (text) => `${text}\n`.replaceAll("\n", "\r\n"),
  "no final newline": (text) => text,
  "blank lines at the end": (text) => `${text}\n\n\n`,
  "a comment at the end": (text) => `${text}\n# 終わり 🎉`,
};

const IMPORTS = [
  [RIG, '[[rigs]]\nname = "a" # first\n\n# about b\n[[rigs]]\nname = "b"'],
  [RIG, '[[rigs]]\nname = "a"\n# about b\n[[rigs]]\nname = "b"\n[rigs.imports.z]\nsource = "z"'],
  [RIG, '[[rigs]]\n  name = "a"\n  [rigs.imports]\n    [rigs.imports.z]\n\tsource = "z"\n[daemon]'],
  [RIG, '[[rigs]]\nname = "a"\n[rigs.imports]'],
  [RIG, '[[rigs]]\nname = "a"\n[daemon]\n[[rigs.patches]]\nagent = """\n[[rigs]]\n"""'],
  [RIG, '[[rigs]]\nname = "a"\nimports = { z = { source = "z" } } # inline'],
  [RIG, '[[rigs]]\nname = "a"\nimports = {}'],
  [RIG, '[[rigs]]\nname = "a"\nimports = { }'],
  [RIG, '[[rigs]]\nname = "a"\nimports.z.source = "z"'],
  [RIG, 'rigs = [\n  { name = "a" }, # first\n  { name = "b" },\n]'],
  [RIG, 'rigs = [{name="a",imports.z.source="z"}]'],
  [TOWN, ""],
  [TOWN, '[pack]\nname = "c"'],
  [TOWN, '[imports]\nz = { source = "z" }\n\n[pack]\nname = "c"'],
  [TOWN, '"imports" = { z.source = "z" }\n[pack]'],
  [TOWN, 'imports.z.source = "z"\n[pack]'],
];

const LISTS = [
  "",
  "# only a comment",
  "[agent_defaults]",
  '[agent_defaults] # mine\n  model = "m" # why\n\n[daemon]',
  "[agent_defaults.env]\nA = 1",
  'agent_defaults.model = "m"\n[daemon]',
  "agent_defaults = {}",
  'agent_defaults = { model = "m" }',
  "agent_defaults = { append_fragments = [] }",
  'agent_defaults.append_fragments = ["a"]',
  ...[
    "[]",
    "[ ]",
    "[\n]",
    "[ # none\n]",
    '["a,"]',
    "[ 'a' , 'b', ] # two",
    '[\n  "a", # why\n]',
    '[\n\t"a" # why\n]',
    '[\n  "a"]',
    '[\n  "a"\n  , "b"\n]',
    '[\n  "a"\n  ,\n]',
  ].map((list) => `[agent_defaults]\nappend_fragments = ${list}`),
];

describe.each(Object.entries(ENDINGS))("with %s", (name, end) => {
  const expectOwnEndings = (text) => expect(text).not.toMatch(name === "CRLF" ? /(?<!\r)\n/ : /\r/);

  it.each(IMPORTS)("an import at %j goes into and out of %j", (path, body) => {
    const added = addImport(end(body), path);
    expect(at(added, path)).toEqual({ source: "p" });
    expectOwnEndings(added);
    expect(addImport(added, path)).toBe(added);
    expect(without(added, "c.toml", path)).toBe(end(body));
  });

  it.each(LISTS)("an element goes into and out of %j", (body) => {
    const added = addElement(end(body));
    expect(at(added, LIST)).toEqual([...(at(body, LIST) ?? []), "x"]);
    expectOwnEndings(added);
    expect(addElement(added)).toBe(added);
    expect(removeElement(added)).toBe(end(body));
  });
});

it("an import is indented like its rig, and follows the rig's closing comment", () => {
  expect(addImport('  [[rigs]]\n    name = "a"\n    # prefix = "x"\n\n[daemon]\n', RIG)).toBe(
    '  [[rigs]]\n    name = "a"\n    # prefix = "x"\n\n  [rigs.imports.ast-lens]\n    source = "p"\n\n[daemon]\n',
  );
});

it.each([
  ['[imports.ast-lens]\nsource = "p"\n# mine\nversion = "1"\n[pack]\n', "# mine\n[pack]\n"],
  ['[imports]\nast-lens.source = "p"\nz = 1\n"ast-lens".version = "1"\n', "[imports]\nz = 1\n"],
  ['imports = { ast-lens = { source = "p" }, z = 1 }\n', "imports = { z = 1 }\n"],
])("an import that the user wrote comes out of %j", (before, after) => {
  expect(without(before, "c.toml", TOWN)).toBe(after);
});

it.each([
  ['["x", "a", "x"]', '["a"]'],
  ['[\n  "x",\n  "a",\n]', '[\n  "a",\n]'],
  ['[\n  "a",\n  "x", # why\n]', '[\n  "a",\n  # why\n]'],
  ['["x"\n, "a"]', '[\n "a"]'],
])("an element comes out of %j", (before, after) => {
  const file = (list) => `[agent_defaults]\nappend_fragments = ${list}\n`;
  expect(removeElement(file(before))).toBe(file(after));
});

it.each([
  ['"x"]', '"x", "mine"]', '[pack]\n\n[agent_defaults]\nappend_fragments = ["mine"]\n'],
  ["append", 'model = "m"\nappend', '[pack]\n\n[agent_defaults]\nmodel = "m"\n'],
])("a table that we made stays once the user has changed %j to %j", (from, to, after) => {
  expect(removeElement(addElement("[pack]\n").replace(from, to))).toBe(after);
});

it.each([
  [() => addElement('agent_defaults.append_fragments = "a"'), "append_fragments is not a list"],
  [() => addImport("imports = 1", TOWN), "c.toml: cannot edit imports.ast-lens"],
  [() => addImport("a = 1\n[b", TOWN), "c.toml:2: not valid TOML"],
])("a config of another shape is refused (%#)", (edit, message) => {
  expect(edit).toThrow(message);
});
