id: no-double-negation
description: Drop !! from a condition, which is made a boolean anyway
language: TypeScript
languages: [TypeScript, Tsx, JavaScript]
rule:
  pattern: "!!$VALUE"
  inside:
    kind: parenthesized_expression
    inside: { field: condition, any: [kind: if_statement, kind: while_statement, kind: do_statement] }
fix: $VALUE
examples:
  - { before: "if (!!a.b) run();", after: "if (a.b) run();" }
  - before: "const ok = !!a; switch (!!a) {}"
