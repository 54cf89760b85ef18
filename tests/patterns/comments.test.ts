import { expect, test } from "vitest";
import { rewrite } from "../../src/ops/patterns/rewrite";
import { planned } from "../ops/planning";
import { program } from "../support/program";

const CASES = {
  "a comment follows its argument": {
    before: program`
      const b = sub(
        1, // the total
        // the discount
        2,
      );
    `,
    after: program`
      const b = sub(
        // the discount
        2,
        1, // the total
      );
    `,
  },
  "a block comment stays in its line": {
    before: "sub(1 /* total */, /* discount */ 2);\n",
    after: "sub(/* discount */ 2, 1 /* total */);\n",
  },
  "Go gets the comma that a line break needs": {
    file: "a.go",
    before: program`
      func f() {
      	sub(1, // the total
      		2)
      }
    `,
    after: program`
      func f() {
      	sub(
      		2,
      		1, // the total
      	)
      }
    `,
  },
  "a comment with no place in the template goes above the line": {
    file: "a.py",
    to: "$A - $B",
    before: program`
      def f():
          return sub(
              1,  # the total
              2,
          )
    `,
    after: program`
      def f():
          # the total
          return 1 - 2
    `,
  },
  "a comment does not become the text of an element": {
    file: "a.tsx",
    to: "$A - $B",
    before: program`
      const a = <b>
        {sub(1, /* why */ 2)}
      </b>;
    `,
    after: program`
      /* why */
      const a = <b>
        {1 - 2}
      </b>;
    `,
  },
  "a comment that ends a list of captures swallows nothing": {
    pattern: "sub($$$ALL)",
    to: "minus($$$ALL)",
    before: program`
      sub(1, 2 // the discount
      );
    `,
    after: program`
      minus(1, 2 // the discount
      );
    `,
  },
  "a comment in a capture that is left out goes with it": {
    to: "only($A)",
    before: "sub(f(/* kept */), g(/* dropped */));\n",
    after: "only(f(/* kept */));\n",
  },
};

test.each(Object.entries(CASES))("%s", async (_, each) => {
  const { file = "a.ts", pattern = "sub($A, $B)", to = "sub($B, $A)", before, after } = each;
  const { texts, target } = await planned(rewrite, { [file]: before }, { path: file, pattern, to });
  expect(texts[file]).toBe(after);
  expect(String(target)).toContain("1 place in 1 file");
});
