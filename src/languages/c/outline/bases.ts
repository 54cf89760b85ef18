// The base classes in a signature, which the mask keeps from the parser.

const TEMPLATE_ARGUMENTS = /<[^<>]*>/g;

export function basesIn(signature: string): string[] {
  let bare = signature;
  while (bare.match(TEMPLATE_ARGUMENTS)) bare = bare.replace(TEMPLATE_ARGUMENTS, "");
  const [, list = ""] = bare.split(/(?<!:):(?!:)/);
  return list.match(/[\p{L}\p{N}_]+(?=\s*(,|$))/gu) ?? [];
}
