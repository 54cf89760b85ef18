id: use-replace-all
description: Write strings.Replace(s, a, b, -1) as strings.ReplaceAll(s, a, b), and the same for bytes
language: Go
rule:
  pattern: { context: "func f() { $PACKAGE.Replace($TEXT, $OLD, $NEW, -1) }", selector: call_expression }
constraints:
  PACKAGE: { regex: ^(strings|bytes)$ }
fix: $PACKAGE.ReplaceAll($TEXT, $OLD, $NEW)
unless:
  - reason: a comment would be lost
    rule: { has: { field: arguments, has: { kind: comment } } }
examples:
  - before: "package a\n\nvar s = strings.Replace(t, a, b, -1)\n"
    after: "package a\n\nvar s = strings.ReplaceAll(t, a, b)\n"
  - before: "package a\n\nvar s = strings.Replace(t, a, b, 1)\n"
