id: remove-console
description: Remove console calls whose arguments have no side effects
language: TypeScript
languages: [TypeScript, Tsx, JavaScript]
rule: { kind: expression_statement, has: { matches: call }, inside: { matches: block } }
fix: ""
utils:
  call: { kind: call_expression, has: { field: function, kind: member_expression, has: { field: object, regex: ^console$ } } }
  block: { any: [kind: program, kind: statement_block, kind: switch_case, kind: switch_default] }
  effect: { any: [kind: call_expression, kind: new_expression, kind: await_expression, kind: yield_expression, kind: spread_element, kind: update_expression, kind: assignment_expression, kind: augmented_assignment_expression, { kind: unary_expression, regex: ^delete }] }
  binding: { regex: ^console$, any: [kind: identifier, kind: shorthand_property_identifier_pattern], not: { inside: { kind: member_expression } } }
unless:
  - reason: an argument may have a side effect
    rule: { has: { has: { field: arguments, has: { matches: effect, stopBy: end } } } }
  - reason: console may not be the global one here
    inFile: { matches: binding }
  - reason: the next statement would join the one before, or become a directive
    rule: { precedes: { regex: "^[-+(\\[`/<'\"]", not: { kind: comment }, stopBy: { not: { kind: comment } } } }
examples:
  - { before: "console.log(a);\nrun();\n", after: "run();\n" }
  - before: "console.log(i++);"
  - before: "function f(console) { console.log(1); }"
---
id: remove-console-body
description: Leave an empty block where the call was a whole body
language: TypeScript
languages: [TypeScript, Tsx, JavaScript]
rule: { kind: expression_statement, has: { matches: call }, not: { inside: { matches: block } } }
fix: "{}"
utils:
  call: { kind: call_expression, has: { field: function, kind: member_expression, has: { field: object, regex: ^console$ } } }
  block: { any: [kind: program, kind: statement_block, kind: switch_case, kind: switch_default] }
  effect: { any: [kind: call_expression, kind: new_expression, kind: await_expression, kind: yield_expression, kind: spread_element, kind: update_expression, kind: assignment_expression, kind: augmented_assignment_expression, { kind: unary_expression, regex: ^delete }] }
  binding: { regex: ^console$, any: [kind: identifier, kind: shorthand_property_identifier_pattern], not: { inside: { kind: member_expression } } }
unless:
  - reason: an argument may have a side effect
    rule: { has: { has: { field: arguments, has: { matches: effect, stopBy: end } } } }
  - reason: console may not be the global one here
    inFile: { matches: binding }
examples:
  - { before: "if (x) console.log(a);\nrun();", after: "if (x) {}\nrun();" }
