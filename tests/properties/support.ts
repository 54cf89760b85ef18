// PROPERTY_CASES sets the number of cases of every property, and PROPERTY_SEED their seed.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "../../src/base/errors";

const { PROPERTY_CASES, PROPERTY_SEED } = process.env;
const numRuns = Number(PROPERTY_CASES || 300);
const seed = Number(PROPERTY_SEED || 1);

/**
 * `check` returns a word for what became of the case. Each of `outcomes` must come up, so that a generator
 * that no longer reaches the code fails too.
 */
export function property(title, arbitrary, outcomes, check) {
  test(title, { timeout: Math.max(120_000, numRuns * 100) }, async () => {
    const counts = {};
    const counted = fc.asyncProperty(arbitrary, async (value) => {
      const outcome = await check(value);
      counts[outcome] = (counts[outcome] ?? 0) + 1;
    });
    await fc.assert(counted, { numRuns, seed });
    if (PROPERTY_CASES) console.log(`${title}: ${JSON.stringify(counts)}`);
    expect(Object.keys(counts)).toEqual(expect.arrayContaining(outcomes));
  });
}

export const textOf = (pieces, maxLength, separator = "") =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((all) => all.join(separator));

/** Up to four changes to a text: each cuts, inserts one of `noise`, copies a part, or ends the text early. */
export function mutations(noise) {
  const place = fc.noBias(fc.nat(9999));
  const kind = fc.constantFrom("cut", "cut", "insert", "insert", "insert", "replace", "copy", "end");
  return fc.array(fc.tuple(kind, place, place, fc.nat(30), fc.constantFrom(...noise)), { maxLength: 4 });
}

export function mutated(original, changes) {
  return changes.reduce((text, [kind, place, otherPlace, length, noise]) => {
    const [at, from] = [place, otherPlace].map((share) => Math.floor((share * (text.length + 1)) / 10_000));
    const rest = {
      cut: text.slice(at + length),
      insert: noise + text.slice(at),
      replace: noise + text.slice(at + 1),
      copy: text.slice(from, from + 3 * length) + text.slice(at),
      end: "",
    };
    return text.slice(0, at) + rest[kind];
  }, original);
}

/** Any other error would reach the user as "unexpected". The printer keeps a message to one line. */
export function expectCleanRefusal(error) {
  if (!(error instanceof Failure)) throw error;
  expect(error.exitCode, error.message).toBe(2);
  return "refused";
}
