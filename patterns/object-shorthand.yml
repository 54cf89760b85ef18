id: object-shorthand
description: "Write { a: a } as { a }"
language: TypeScript
languages: [TypeScript, Tsx, JavaScript]
rule:
  kind: pair
  all:
    - has: { field: key, kind: property_identifier, pattern: $NAME }
    - has: { field: value, kind: identifier, pattern: $NAME }
fix: $NAME
unless:
  - reason: only the long form sets the prototype
    rule: { regex: ^__proto__\b }
  - reason: a comment would be lost
    rule: { has: { kind: comment } }
examples:
  - { before: "f({ a: a, b: c });", after: "f({ a, b: c });" }
  - before: "f({ __proto__: __proto__, [a]: a });"
