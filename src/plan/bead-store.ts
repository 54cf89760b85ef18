// The few calls that we make to `bd`, the beads tracker.
import { attempt, Failure } from "../base/errors";
import { requireTool, run } from "../base/processes";
import { printable } from "../base/text";

const ID_PATTERN = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u;
const MAX_COMPLAINT_LENGTH = 400;

export interface Bead {
  id: string;
  status?: string;
  metadata?: Record<string, unknown>;
}

export interface NewBead {
  title: string;
  description: string;
  label: string;
  metadata: Record<string, string>;
}

/** `bd` prints an object, a list or `{"issues"}`, and may wrap that in `{"schema_version", "data"}`. */
function firstRecord(stdout: string): Record<string, unknown> {
  const printed = Object(attempt(() => JSON.parse(stdout)));
  const data = printed.data ?? printed;
  return Object([data.issues ?? data].flat()[0]);
}

export class BeadStore {
  private readonly program: string;
  private readonly prefix: string[] = [];

  constructor(private readonly root: string) {
    this.program = requireTool("bd", "install it from https://github.com/gastownhall/beads");
    const { GC_BIN, GC_CITY, GC_CITY_PATH, GC_RIG } = process.env;
    // Only Gas City knows each rig's store and server. `gc` on PATH could be Graphviz's.
    if (GC_BIN && (GC_CITY || GC_CITY_PATH)) {
      this.program = GC_BIN;
      this.prefix = GC_RIG ? ["bd", `--rig=${GC_RIG}`] : ["bd"];
    }
  }

  create({ title, description, label, metadata }: NewBead): Promise<Bead> {
    const options = [`--title=${title}`, "--type=task", `--labels=${label}`, "--body-file=-"];
    return this.call("create", [...options, `--metadata=${JSON.stringify(metadata)}`], description);
  }

  show(id: string): Promise<Bead> {
    if (!ID_PATTERN.test(id))
      throw new Failure(`"${printable(id)}" is not a bead's id; bd list --label ast-lens-plan shows them`);
    return this.call("show", [id]);
  }

  /** Other keys stay. `bd` would turn a value that looks like a number or a boolean into one. */
  setMetadata(id: string, values: Record<string, string>): Promise<Bead> {
    const options = Object.entries(values).map(([key, value]) => `--set-metadata=${key}=${value}`);
    return this.call("update", [id, ...options]);
  }

  private async call(verb: string, args: string[], input?: string): Promise<Bead> {
    const argv = [...this.prefix, verb, ...args, "--json"];
    const { code, stdout, stderr } = await run(this.program, argv, { cwd: this.root, input });
    const record = firstRecord(stdout);
    if (code === 0 && typeof record.id === "string") return record as unknown as Bead;
    // Advice on its own set-up comes before the error, whatever the command.
    const said = stderr.replace(/^warning: .*(\n +.*)*/gim, "").trim();
    const complaint = said || String(record.error ?? "it printed no bead; see bd doctor");
    throw new Failure(`bd ${verb} failed: ${printable(complaint).slice(0, MAX_COMPLAINT_LENGTH)}`);
  }
}
