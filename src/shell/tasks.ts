// Commands that keep running after the call that started them. Each has a private folder in the state.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure } from "../base/errors";
import { makePrivateFolder, stateFolder } from "../base/folders";
import { readJson, refuseIfNewer } from "../base/json";
import { endProcesses, MARK } from "./task-processes";
import { asWord, requireTmux, startServer, tmux } from "./tmux";

const VERSION = 1;
const KEPT_ENDED_TASKS = 50;
const BOOKMARK_LENGTH = 1000;

interface Details {
  version: number;
  command: string[];
  cwd: string;
  started: string;
  mark: string;
}

export interface Look {
  isRunning: boolean;
  /** Null while it runs, or if it was lost, as in a restart. */
  exitCode: number | null;
  text: string;
}

const tasksFolder = (): string => join(stateFolder(), "tasks");
const ids = (): string[] => attempt(() => readdirSync(tasksFolder())) ?? [];
const byAge = (a: Task, b: Task): number => a.details.started.localeCompare(b.details.started);

export class Task {
  private constructor(
    readonly id: string,
    readonly details: Details,
  ) {}

  static async start(command: string[], cwd: string): Promise<Task> {
    requireTmux();
    const ours = ids().flatMap((id) => attempt(() => Task.stored(id)) ?? []);
    const ended = ours.filter((task) => task.read("exit") !== undefined).sort(byAge);
    for (const task of ended.slice(0, -KEPT_ENDED_TASKS)) task.forget();
    const mark = randomUUID();
    const task = new Task(mark.slice(0, 6), {
      version: VERSION,
      command,
      cwd,
      started: new Date().toISOString(),
      mark,
    });
    makePrivateFolder(task.folder);
    task.write("task.json", JSON.stringify(task.details));
    await startServer(task.folder, cwd, command, { [MARK]: mark }).catch((error) => {
      task.forget();
      throw error;
    });
    return task;
  }

  /** The oldest first. */
  static all(): Task[] {
    return ids()
      .flatMap((id) => Task.stored(id) ?? [])
      .sort(byAge);
  }

  private static stored(id: string): Task | undefined {
    const path = join(tasksFolder(), id, "task.json");
    const details = readJson<Details>(path);
    refuseIfNewer(details?.version, VERSION, path);
    return details?.version === VERSION ? new Task(id, details) : undefined;
  }

  static named(id: string): Task {
    requireTmux();
    const task = ids().includes(id) && Task.stored(id);
    if (!task) throw new Failure(`there is no task "${id}"; see ast-lens task list`);
    return task;
  }

  /** All that the terminal remembers, or only what it shows. */
  async look(isScreen: boolean = false): Promise<Look> {
    const live = await tmux(this.folder, ["capture-pane", "-p", "-J", ...(isScreen ? [] : ["-S", "-"])]);
    const text = (live ?? this.read("output") ?? "")
      .replace(/\nPane is dead.*\s*$/, "")
      .replace(/ +$/gm, "")
      .trimEnd();
    const exit = live === undefined ? this.read("exit") : undefined;
    return { isRunning: live !== undefined, exitCode: exit ? Number(exit) : null, text };
  }

  /** What `text` has after a bookmark. After a redraw that took the bookmark away, all of it. */
  since(bookmark: "seen" | "sent", text: string): string {
    const [end, before]: [number, string] = JSON.parse(this.read(bookmark) ?? '[0, ""]');
    // The place moves up as the oldest lines are forgotten.
    const at = text.lastIndexOf(before, end - before.length);
    return at < 0 ? text : text.slice(at + before.length).replace(/^[ \n]/, "");
  }

  setBookmarks(text: string, ...bookmarks: ("seen" | "sent")[]): void {
    for (const name of bookmarks)
      this.write(name, JSON.stringify([text.length, text.slice(-BOOKMARK_LENGTH)]));
  }

  async send(text: string | undefined, keys: string[]): Promise<void> {
    const { isRunning, text: before } = await this.look();
    if (!isRunning) throw new Failure(`task ${this.id} has ended; see ast-lens task status ${this.id}`);
    this.setBookmarks(before, "sent");
    if (text) await tmux(this.folder, ["load-buffer", "-", ";", "paste-buffer", "-d"], text);
    if (keys.length) await tmux(this.folder, ["send-keys", "--", ...keys.map(asWord)]);
  }

  async kill(): Promise<void> {
    await endProcesses(this.details.mark);
    this.forget();
  }

  private get folder(): string {
    return join(tasksFolder(), this.id);
  }

  private read(name: string): string | undefined {
    return attempt(() => readFileSync(join(this.folder, name), "utf8"));
  }

  private write(name: string, text: string): void {
    writeFileSync(join(this.folder, name), text, { mode: 0o600 });
  }

  private forget(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
