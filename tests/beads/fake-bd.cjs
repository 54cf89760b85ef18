// Stands in for bd, which needs a Dolt server. It takes only flags that the real one has, and keeps its
// beads in $FAKE_BD_STORE. Called as `gc bd`, it has one store for each rig.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { parseArgs } = require("node:util");

const { FAKE_BD_STORE, FAKE_BD_SHAPE, FAKE_BD_FAIL } = process.env;
const text = { type: "string" };
const FLAGS = {
  create: { title: text, type: text, labels: text, "body-file": text, metadata: text },
  show: {},
  update: { "set-metadata": { ...text, multiple: true }, status: text, assignee: text },
};

const argv = process.argv.slice(2);
let scope = "local";
if (argv[0] === "bd") {
  argv.shift();
  scope = argv[0].startsWith("--rig=") ? argv.shift().slice("--rig=".length) : "city";
}
const verb = argv.shift();
const options = { ...FLAGS[verb], json: { type: "boolean" } };
const { values, positionals } = parseArgs({ args: argv, options, allowPositionals: true });
const file = join(FAKE_BD_STORE, `${scope}.json`);
const beads = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};

function fail(message) {
  console.error(message);
  process.exit(1);
}

if (FAKE_BD_FAIL === verb) fail("Error: database is locked\nHint: try again");
const id = verb === "create" ? `al-${Object.keys(beads).length + 1}` : positionals[0];
if (verb === "create") {
  if (Buffer.byteLength(values.title) > 500) fail("title must be 500 characters or less");
  beads[id] = {
    id,
    title: values.title,
    description: readFileSync(values["body-file"] === "-" ? 0 : values["body-file"], "utf8"),
    status: "open",
    issue_type: values.type,
    labels: values.labels.split(","),
    metadata: JSON.parse(values.metadata),
  };
}
const bead = beads[id] ?? fail(`Issue ${id} not found`);
for (const pair of values["set-metadata"] ?? []) {
  const [, key, value] = /^([a-zA-Z_][\w.]*)=(.*)$/s.exec(pair);
  bead.metadata[key] = /^(true|false|null|-?\d+(\.\d+)?)$/.test(value) ? JSON.parse(value) : value;
}
for (const field of ["status", "assignee"]) if (field in values) bead[field] = values[field];
writeFileSync(file, JSON.stringify(beads));

const data = verb === "create" ? bead : [bead];
const shapes = {
  envelope: { schema_version: 1, data },
  issues: { issues: [bead] },
  both: { schema_version: 1, data: { issues: [bead] } },
  silent: null,
};
console.log(values.json ? JSON.stringify(FAKE_BD_SHAPE ? shapes[FAKE_BD_SHAPE] : data) : id);
