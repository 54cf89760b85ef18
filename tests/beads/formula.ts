import { parse } from "smol-toml";
import { read } from "../support/ops";
import { checkout } from "../support/project";

const formula = parse(read(checkout, "formulas/ast-lens-apply.toml"));

/** The shell blocks of the formula's step, in order. */
export function formulaBlocks(vars) {
  const text = formula.steps[0].description.replace(
    /{{(\w+)}}/g,
    (_, name) => vars[name] ?? formula.vars[name].default,
  );
  return [...text.matchAll(/```sh\n(.*?)\n```/gs)].map((match) => match[1]);
}
