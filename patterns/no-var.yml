id: no-var
description: Replace var with let where scope and hoisting make no difference
language: TypeScript
languages: [TypeScript, Tsx, JavaScript]
rule:
  pattern: var
  inside: { any: [kind: variable_declaration, kind: for_in_statement] }
fix: let
unless:
  - analysis: var-scope
  - reason: it may be reached through eval or with
    inFile: { any: [kind: with_statement, pattern: eval] }
examples:
  - { before: "var a = 1, { b } = a;", after: "let a = 1, { b } = a;" }
  - { before: "for (var k of o) { var v = k; }", after: "for (let k of o) { let v = k; }" }
  - before: "if (x) { var a = 1; } f(a);"
  - before: "f(a); var a = 1;"
  - before: "for (var i = 0; i < 2; i++) later(() => i);"
