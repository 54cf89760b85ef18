// Stands in for bd 1.0.3 where AST_LENS_TEST_BD names no real one. It keeps its beads in $BEADS_DIR.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { parseArgs } = require("node:util");

const { BEADS_DIR, BD_JSON_ENVELOPE, FAKE_BD_SHAPE } = process.env;
const text = { type: "string" };
const texts = { ...text, multiple: true };
const FLAGS = {
  create: { title: text, type: text, labels: text, "body-file": text, metadata: text },
  show: {},
  list: { all: { type: "boolean" }, assignee: text, status: text },
  update: { "set-metadata": texts, "unset-metadata": texts, status: text, assignee: text },
  close: { reason: text },
};

const [verb, ...args] = process.argv.slice(2);
const options = { ...FLAGS[verb], json: { type: "boolean" } };
const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
const file = join(BEADS_DIR, "fake.json");
const beads = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
const FIELDS = ["status", "assignee"].filter((field) => field in values);

function stop(message, code = 1) {
  console.error(`warning: beads.role not configured.\n  Fix: git config beads.role maintainer\n${message}`);
  process.exit(code);
}

function create() {
  if (Buffer.byteLength(values.title) > 500) stop("title must be 500 characters or less");
  const bead = {
    id: `al-${Object.keys(beads).length + 1}`,
    title: values.title,
    description: readFileSync(values["body-file"] === "-" ? 0 : values["body-file"], "utf8"),
    status: "open",
    issue_type: values.type,
    metadata: JSON.parse(values.metadata),
  };
  beads[bead.id] = { ...bead, labels: values.labels.split(",") };
  return { ...bead, schema_version: 1 };
}

function show() {
  const [id] = positionals;
  if (beads[id]) return [beads[id]];
  console.log(JSON.stringify({ error: "no issues found matching the provided IDs", schema_version: 1 }));
  stop(`Error fetching ${id}: no issue found matching "${id}"`);
}

function update() {
  const [id] = positionals;
  const bead = beads[id] ?? stop(`Error resolving ${id}: no issue found matching "${id}"`, 0);
  for (const pair of values["set-metadata"] ?? []) {
    const [, key, value] = /^([a-zA-Z_][\w.]*)=(.*)$/s.exec(pair);
    bead.metadata[key] = /^(true|false|null|-?\d+(\.\d+)?)$/.test(value) ? JSON.parse(value) : value;
  }
  for (const key of values["unset-metadata"] ?? []) delete bead.metadata[key];
  for (const field of FIELDS) bead[field] = values[field];
  if (verb === "close") bead.status = "closed";
  return [bead];
}

const list = () =>
  Object.values(beads).filter((bead) => FIELDS.every((field) => bead[field] === values[field]));

const data = { create, show, list, update, close: update }[verb]();
writeFileSync(file, JSON.stringify(beads));
const shapes = { plain: data, issues: { issues: [data].flat() }, silent: null };
const shaped = FAKE_BD_SHAPE ? shapes[FAKE_BD_SHAPE] : data;
console.log(JSON.stringify(BD_JSON_ENVELOPE ? { schema_version: 1, data: shaped } : shaped));
