// V8's flags hold for the whole process, and those that speed up one command slow down a server.
let isLongRun = false;

export function expectLongRun(): void {
  isLongRun = true;
}

export function tuneForShortRun(flags: string): void {
  if (!isLongRun) process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}
