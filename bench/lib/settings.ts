export function countSetting(name: string, fallback: number): number {
  const count = Number(process.env[name] ?? fallback);
  if (!Number.isInteger(count) || count < 1) throw new Error(`${name} must be a positive whole number`);
  return count;
}

/** Those of `all` that BENCH_LANGUAGES names. */
export function chosenLanguages<Name extends string>(all: readonly Name[]): Name[] {
  if (!process.env.BENCH_LANGUAGES) return [...all];
  return process.env.BENCH_LANGUAGES.split(",").map((given) => {
    const name = all.find((known) => known.toLowerCase() === given.trim().toLowerCase());
    if (!name) throw new Error(`BENCH_LANGUAGES: no language "${given}"; choose from ${all.join(", ")}`);
    return name;
  });
}
