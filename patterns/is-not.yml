id: is-not
description: Write "not a is b" as "a is not b"
language: Python
rule: { pattern: not $A is $B, has: { kind: comparison_operator, not: { has: { nthChild: 3 } } } }
fix: $A is not $B
examples:
  - { before: "x = not a is None", after: "x = a is not None" }
  - before: "x = not a is b is c"
  - before: "x = not a is not b"
