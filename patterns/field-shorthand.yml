id: field-shorthand
description: "Write Point { x: x } as Point { x }"
language: Rust
rule:
  kind: field_initializer
  all:
    - has: { field: field, pattern: $NAME }
    - has: { field: value, kind: identifier, pattern: $NAME }
fix: $NAME
unless:
  - reason: an attribute or a comment would be lost
    rule: { regex: "#\\[|/" }
examples:
  - { before: "fn f() -> P { P { x: x, y: z } }", after: "fn f() -> P { P { x, y: z } }" }
  - before: "fn f() -> P { P { #[cfg(unix)] x: x } }"
