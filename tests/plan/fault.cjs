// Preloaded into `op`: at the FAULT_AT-th call that changes the disk, it gets the signal or the error FAULT.
const fs = require("node:fs");

let calls = 0;
for (const name of ["writeFileSync", "fsyncSync", "renameSync", "rmSync", "rmdirSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++calls !== Number(process.env.FAULT_AT)) return real(...args);
    fs.writeSync(2, "fault\n");
    if (process.env.FAULT.startsWith("SIG"))
      return process.kill(process.pid, process.env.FAULT) && real(...args);
    throw Object.assign(new Error(process.env.FAULT), { code: process.env.FAULT });
  };
}
