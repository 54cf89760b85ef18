// Decides line by line what of a long output is shown. It holds a bounded number of lines, whatever the length.
import { plural } from "../base/text";
import type { Filter } from "./filter-file";
import { filtersFor } from "./filters";
import { Queue } from "./queue";
import { Repeats } from "./repeats";
import { Rules } from "./rules";
import { type Kind, type SortedLine, Verdicts } from "./verdicts";
import { visible } from "./visible";

const [MAX_LINE_LENGTH, MAX_KEPT_LENGTH] = [400, 2000];
const LINES_AFTER_ERROR = 3;
/** Past these, even failures are only counted. */
const [MAX_GUESSED_ERRORS, MAX_KEPT_LINES] = [200, 5000];
/** So few lines cost no more than the note that they were cut. */
const MAX_UNCUT_LINES = 2;

/** What Compose (`web-1  | `), `kubectl logs --prefix` (`[pod/web/app] `) and `--timestamps` put before each line. */
const LABEL = /^([A-Za-z][\w.-]* +\| |\[[^\]\s]+\] )?(?:\d{4}-\d\d-\d\dT\S+ )?/;
const MAX_LABELS = 100;

interface Line {
  number: number;
  text: string;
  repeats: number;
  isKept: boolean;
  /** An error past the limit. */
  isExtra: boolean;
  isShown: boolean;
}

export class Shortener {
  lines = 0;
  /** Blank lines count too: nobody need fetch them. */
  shown = 0;
  /** Lines that would have been kept as errors, had there been fewer. */
  unshownErrors = 0;
  private rules: Rules;
  private readonly repeats: Repeats;
  private readonly verdicts = new Verdicts((line) => this.take(line));
  /** By stream: the summary on one may overtake the failures on the other. */
  private readonly sectionEnds: (RegExp | undefined)[] = [];
  private readonly labelledEnds = new Map<string, RegExp | undefined>();
  private readonly counts = { kept: 0, guessed: 0, ordinary: 0, following: 0 };
  /** The tail so far. A line's fate is settled when it leaves. */
  private readonly recent = new Queue<Line>();
  /** The first few of the lines since the last that was shown, and the number of the last of them. */
  private readonly cut: Line[] = [];
  private lastCut = 0;

  constructor(filters: Filter[], command: string, print: (line: string) => void) {
    this.repeats = new Repeats(print);
    const active = filtersFor(filters, command);
    this.rules = new Rules(
      active,
      filters.filter((filter) => !active.includes(filter)),
    );
  }

  add(raw: string, stream = 1): void {
    this.lines++;
    const text = visible(raw);
    const kind = this.kindOf(text.slice(0, MAX_KEPT_LENGTH), stream);
    if (text) this.verdicts.add({ number: this.lines, text, kind }, this.rules.runners);
    else this.shown++;
  }

  private take({ number, text, kind }: SortedLine): void {
    const { counts, recent } = this;
    const { last } = recent;
    if (kind === "noise" || kind === "muted") return;
    if (last?.text === text && (last.isShown || kind !== "kept")) {
      last.repeats++;
      return;
    }
    const isKept =
      kind === "kept"
        ? ++counts.kept <= MAX_KEPT_LINES
        : kind === "error" && ++counts.guessed <= MAX_GUESSED_ERRORS;
    const isHead = kind === "ordinary" && ++counts.ordinary <= this.rules.head;
    const isExtra = !isKept && kind !== "ordinary";
    recent.push({
      number,
      text,
      repeats: 0,
      isKept,
      isExtra,
      isShown: isKept || isHead || counts.following > 0,
    });
    counts.following--;
    if (isExtra) this.unshownErrors++;
    // Nothing is known of such an error's shape, so its neighbours come with it.
    if (isKept && kind === "error") {
      counts.following = LINES_AFTER_ERROR;
      if (last) last.isShown = true;
    }
    while (recent.length > this.rules.tail + 1) this.settle(recent.shift());
  }

  end(): void {
    this.verdicts.end();
    for (const [at, line] of this.recent.all().entries())
      this.settle({ ...line, isShown: line.isShown || at >= this.recent.length - this.rules.tail });
    this.endCut();
    this.repeats.end();
    this.shown -= this.repeats.hidden;
  }

  private print(line: string): void {
    this.repeats.add(line, this.rules.failures);
  }

  private kindOf(text: string, stream: number): Kind {
    const { sectionEnds } = this;
    if (sectionEnds[stream]?.test(text)) sectionEnds[stream] = undefined;
    if (!text) return "noise";
    if (this.rules.calls.test(text)) this.rules = this.rules.with(text);
    const { rules } = this;
    if (!sectionEnds[stream] && rules.opens.test(text)) sectionEnds[stream] = rules.endOfSection(text);
    if (rules.keep.test(text)) return "kept";
    if (rules.mute.test(text)) return "muted";
    if (sectionEnds[stream] || this.isInLabelledSection(text)) return "kept";
    if (rules.drop.test(text)) return "noise";
    return rules.guess.test(text) && !rules.plain.test(text) ? "error" : "ordinary";
  }

  /** The lines of several services are mixed, so each has its own section. */
  private isInLabelledSection(text: string): boolean {
    const { labelledEnds, rules } = this;
    const [prefix, label = ""] = LABEL.exec(text) ?? [];
    if (!prefix) return false;
    const rest = text.slice(prefix.length);
    if (labelledEnds.get(label)?.test(rest)) labelledEnds.delete(label);
    if (!labelledEnds.has(label) && labelledEnds.size < MAX_LABELS && rules.opens.test(rest))
      labelledEnds.set(label, rules.endOfSection(rest));
    return labelledEnds.has(label);
  }

  private settle(line: Line): void {
    if (line.isShown) {
      this.endCut();
      this.show(line);
    } else {
      this.lastCut = line.number;
      if (this.cut.length <= MAX_UNCUT_LINES) this.cut.push(line);
    }
  }

  private endCut(): void {
    const cut = this.cut.splice(0);
    if (cut.length > MAX_UNCUT_LINES) this.print(`[cut ${cut[0]?.number}-${this.lastCut}]`);
    else for (const line of cut) this.show(line);
  }

  private show({ text, repeats, isKept, isExtra }: Line): void {
    const length = isKept ? MAX_KEPT_LENGTH : MAX_LINE_LENGTH;
    this.shown++;
    if (isExtra) this.unshownErrors--;
    this.print(text.length > length ? `${text.slice(0, length)}… [line cut]` : text);
    if (repeats) this.print(`[repeated ${plural(repeats, "more time")}]`);
  }
}
