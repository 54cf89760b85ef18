import { spawnSync } from "node:child_process";

/** A zombie has ended, though it still takes signals. */
export const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout.trim());
