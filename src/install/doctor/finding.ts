export interface Finding {
  name: string;
  /** A `note` is something that the user may not need, such as another language's toolchain. */
  status: "ok" | "note" | "problem";
  detail: string;
  /** What to do about it. */
  fix?: string;
  /** Does that, where it takes no download of another program. */
  apply?(): Promise<unknown>;
}
