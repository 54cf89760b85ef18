id: strict-typeof
description: Compare typeof with a string by === and !==
language: TypeScript
languages: [TypeScript, Tsx, JavaScript]
rule: { regex: ^==$, inside: { matches: comparison } }
fix: "==="
utils:
  comparison: { kind: binary_expression, all: [has: { kind: unary_expression, regex: ^typeof\b }, has: { kind: string }] }
examples:
  - { before: 'f(typeof a == "string");', after: 'f(typeof a === "string");' }
  - before: 'f(a == "1");'
---
id: strict-typeof-unequal
description: The same for !=
language: TypeScript
languages: [TypeScript, Tsx, JavaScript]
rule: { regex: ^!=$, inside: { matches: comparison } }
fix: "!=="
utils:
  comparison: { kind: binary_expression, all: [has: { kind: unary_expression, regex: ^typeof\b }, has: { kind: string }] }
examples:
  - { before: 'f("object" != typeof a);', after: 'f("object" !== typeof a);' }
