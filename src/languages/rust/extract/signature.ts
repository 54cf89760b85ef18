// Signatures for the new Rust function, with the lifetimes that rust-analyzer leaves out.
import { Refusal } from "../../../base/errors";
import { freshName } from "../../../refactor/statement-run";
import type { Draft, Parameter } from "./draft";
import type { Facts } from "./facts";

const ELIDED = /&(?!')|'_\b/g;

const tied = (type: string, lifetime: string): string =>
  type.replace(ELIDED, (mark) => (mark === "&" ? `&${lifetime} ` : lifetime));

/** Each is what follows the function's name. The first that compiles is as good as any. */
export function signaturesOf(
  facts: Facts,
  draft: Draft,
  parameters: Parameter[],
  returned: string,
): string[] {
  const spelled = (type: string): string =>
    draft.receiver || !facts.selfType ? type : type.replace(/\bSelf\b/g, facts.selfType);
  const unknown = [...parameters, { name: "the result", type: returned }].find(({ type }) =>
    /(?<![\w'])_(?!\w)|\{unknown\}/.test(type),
  );
  if (unknown) throw new Refusal(`rust-analyzer cannot tell the type of ${unknown.name}; annotate it first`);

  const write = (
    receiver: string | undefined,
    typeOf: (parameter: Parameter) => string,
    result: string,
  ): string => {
    const list = parameters.map((each) => `${each.isMutable ? "mut " : ""}${each.name}: ${typeOf(each)}`);
    const rest = spelled(
      `(${[...(receiver ? [receiver] : []), ...list].join(", ")})${result === "()" ? "" : ` -> ${result}`}${draft.where}`,
    );
    const declared = [
      "'_",
      "'static",
      ...draft.inherited,
      ...draft.generics.map((each) => each.replace(/:.*/s, "")),
    ];
    const missing = [...new Set(rest.match(/'\w+/g))].filter((each) => !declared.includes(each));
    const generics = [...missing, ...draft.generics];
    return (generics.length ? `<${generics.join(", ")}>` : "") + rest;
  };
  const plain = write(draft.receiver, ({ borrow, type }) => borrow + type, returned);
  const fresh = `'${freshName("a", facts.lifetimes.join(" "))}`;
  // The data that is pointed to outlives the call, and a borrow that is only for the call does not.
  const byData = [...facts.lifetimes, fresh].map((lifetime) =>
    write(
      draft.receiver,
      ({ borrow, type }) =>
        borrow + (type.startsWith("&mut ") ? `&mut ${tied(type.slice(5), lifetime)}` : tied(type, lifetime)),
      tied(returned, lifetime),
    ),
  );
  const byBorrow = write(
    draft.receiver && tied(draft.receiver, fresh),
    ({ borrow, type }) => (borrow + type).replace(/^&(?!')/, `&${fresh} `),
    tied(returned, fresh),
  );
  const isStatic = write(draft.receiver, ({ borrow, type }) => borrow + type, tied(returned, "'static"));
  const lends = returned.search(ELIDED) >= 0;
  return lends && facts.lifetimes.length
    ? [...byData, plain, byBorrow, isStatic]
    : [plain, ...byData, byBorrow, isStatic];
}
