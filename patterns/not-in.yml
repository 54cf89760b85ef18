id: not-in
description: Write "not a in b" as "a not in b"
language: Python
rule: { pattern: not $A in $B, has: { kind: comparison_operator, not: { has: { nthChild: 3 } } } }
fix: $A not in $B
examples:
  - { before: "x = not a in b", after: "x = a not in b" }
  - before: "x = not a in b in c"
  - before: "x = not a not in b"
