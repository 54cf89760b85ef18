// Chooses which `#if` branches to read: all of them, unless they are rival parts of one declaration.
import { depthChange, isDirective, type Token } from "./tokens";

interface Conditional {
  /** From `#if` to `#endif`. */
  directives: Token[];
  /** It stands between declarations or statements, and each branch holds whole ones. */
  isTidy: boolean;
}

interface Branching {
  /** What is to be read, without directives. */
  code: Token[];
  dropped: Token[];
  conditionals: Conditional[];
}

const ENDS_ITEM = /^[;}]$/;
const AWAITS_VALUE = /(=|= >|\breturn)$/;
const NEVER = /^#\s*(el)?if\s+(0|false)\s*($|\/[/*])/;

/** How many of a branch's tokens make up whole items. */
function wholeLength(branch: Token[]): number {
  let [depth, length] = [0, 0];
  for (const [i, token] of branch.entries()) {
    depth += depthChange(token);
    if (depth < 0) return 0;
    if (depth === 0 && (ENDS_ITEM.test(token.text) || (token.text === "," && i === branch.length - 1)))
      length = i + 1;
  }
  return length;
}

export function chooseBranches(tokens: Token[]): Branching {
  const code: Token[] = [];
  const dropped: Token[] = [];
  const conditionals: Conditional[] = [];
  const open: { directives: Token[]; starts: number[] }[] = [];

  function close(directives: Token[], starts: number[]): void {
    const lead = code.slice(Math.max(0, (starts[0] as number) - 2), starts[0]);
    const isValue = AWAITS_VALUE.test(lead.map(({ text }) => text).join(" "));
    const branches = starts.map((start, i) => {
      const all = code.slice(start, starts[i + 1]);
      const isDead = NEVER.test(directives[i]?.text ?? "");
      const whole = isDead || isValue ? 0 : wholeLength(all);
      return { all, whole, isOpen: !isDead && whole < all.length, isDead };
    });
    // Only one branch may leave something for the code after `#endif` to finish.
    const unfinished = branches.filter(({ isOpen }) => isOpen);
    const chosen = unfinished.findLast(({ whole }) => whole > 0) ?? unfinished[0];
    code.length = starts[0] as number;
    const isTidy =
      /^[;{}]$/.test(code.at(-1)?.text ?? ";") && branches.every(({ all, whole }) => whole === all.length);
    for (const branch of branches)
      for (const [i, token] of branch.all.entries())
        (branch === chosen || i < branch.whole ? code : dropped).push(token);
    conditionals.push({ directives, isTidy });
  }

  for (const token of tokens) {
    if (!isDirective(token)) {
      code.push(token);
      continue;
    }
    const word = /^#\s*(if|el|endif)/.exec(token.text)?.[1];
    if (word === "if") open.push({ directives: [], starts: [] });
    const current = word && open.at(-1);
    if (!current) continue;
    current.directives.push(token);
    if (word !== "endif") current.starts.push(code.length);
    else {
      open.pop();
      close(current.directives, current.starts);
    }
  }
  return { code, dropped, conditionals };
}
