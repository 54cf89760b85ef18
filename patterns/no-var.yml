id: no-var
description: Replace var with let where scope and hoisting make no difference
language: TypeScript
languages: [TypeScript, Tsx, JavaScript]
rule: { pattern: var, inside: { matches: holder } }
fix: let
utils: # $N is each name that the var binds, in turn.
  holder: { any: [kind: variable_declaration, { kind: for_in_statement, has: { field: kind, regex: ^var$ } }] }
  hoisted: { any: [kind: function_declaration, kind: generator_function_declaration] }
  function: { any: [matches: hoisted, kind: function_expression, kind: generator_function, kind: arrow_function, kind: method_definition, kind: class_body] }
  looped: { inside: { any: [kind: for_statement, kind: for_in_statement, kind: while_statement, kind: do_statement], stopBy: { matches: function } } }
  name: { any: [kind: identifier, kind: shorthand_property_identifier, kind: shorthand_property_identifier_pattern] }
  bound: { pattern: $N, matches: name, any: [inside: { kind: variable_declarator, field: name, stopBy: { matches: holder } }, inside: { matches: holder, field: left, stopBy: { matches: holder } }] }
  uses: { any: [{ pattern: $N, matches: name }, has: { pattern: $N, matches: name, stopBy: end }] }
  beside: { not: { any: [matches: function, kind: program] }, any: [follows: { matches: uses, stopBy: end }, precedes: { matches: uses, stopBy: end }] }
  escapes: { matches: holder, any: [{ kind: for_in_statement, matches: beside }, inside: { matches: beside, stopBy: { matches: function } }] }
  redeclares: { has: { pattern: $N, any: [matches: bound, inside: { matches: hoisted, field: name }], stopBy: { matches: function } } }
  repeated: { matches: holder, any: [precedes: { matches: redeclares, stopBy: end }, has: { field: body, matches: redeclares }] }
  own: { kind: variable_declarator, any: [has: { field: value, matches: uses, not: { matches: function } }, follows: { matches: uses, stopBy: end }, has: { field: name, regex: "=|\\]\\s*:" }] }
  early: { matches: holder, any: [follows: { matches: uses, stopBy: end }, has: { field: right, matches: uses }, has: { matches: own, has: { field: name, matches: uses } }] }
  later: { any: [{ matches: hoisted, has: { field: name, pattern: $F } }, { kind: export_statement, has: { matches: hoisted, has: { field: name, pattern: $F } } }] }
  calls: { has: { pattern: $F, matches: name, stopBy: end } }
  hoisted-use: { all: [matches: uses, any: [matches: hoisted, has: { matches: hoisted }]] }
  after-call: { all: [matches: holder, matches: redeclares, any: [matches: calls, follows: { matches: calls, stopBy: end }]] }
  called: { matches: holder, all: [precedes: { matches: hoisted-use, stopBy: end }, precedes: { matches: later, follows: { matches: after-call, stopBy: end }, stopBy: end }] }
  closure: { any: [{ matches: function, has: { matches: uses } }, has: { matches: function, has: { matches: uses }, stopBy: end }] }
  captured: { all: [matches: holder, any: [kind: for_in_statement, matches: looped], any: [matches: closure, precedes: { matches: closure, stopBy: end }]] }
  global: { matches: holder, inside: { kind: program, has: { kind: member_expression, regex: ^(window|globalThis|self|this)\., has: { field: property, pattern: $N }, stopBy: end } } }
  special: { matches: bound, any: [regex: ^(arguments|let)$, inside: { matches: global, stopBy: { matches: holder } }] }
  dynamic: { inside: { kind: program, has: { any: [kind: with_statement, pattern: eval], stopBy: end }, stopBy: end } }
  in-block: { inside: { any: [kind: program, kind: statement_block, kind: for_statement] } }
unless:
  - reason: it is exported, ambient, or not directly in a block
    rule: { inside: { kind: variable_declaration, any: [not: { matches: in-block }, follows: { regex: "^\\)$" }, inside: { regex: ^declare\s, stopBy: { kind: program }, not: { kind: program } }] } }
  - reason: without an initialiser, it keeps its value between turns of the loop
    rule: { inside: { matches: looped, has: { kind: variable_declarator, not: { has: { field: value, pattern: $_ } } } } }
  - reason: the name is also a parameter, or is used outside the block
    rule: { inside: { has: { matches: bound, inside: { matches: escapes, stopBy: { matches: holder } }, stopBy: { kind: statement_block } } } }
  - reason: the name is declared again, or may be used before this line
    rule: { inside: { has: { matches: bound, inside: { any: [matches: repeated, matches: early, matches: called], stopBy: { matches: holder } }, stopBy: { kind: statement_block } } } }
  - reason: a closure in the loop captures it
    rule: { inside: { has: { matches: bound, inside: { matches: captured, stopBy: { matches: holder } }, stopBy: { kind: statement_block } } } }
  - reason: it may be reached through the global object, eval, with or arguments
    rule: { inside: { any: [has: { matches: special, stopBy: { kind: statement_block } }, matches: dynamic] } }
examples:
  - { before: "var a = 1, { b } = a;", after: "let a = 1, { b } = a;" }
  - { before: "for (var k of o) { var v = k; }", after: "for (let k of o) { let v = k; }" }
  - before: "if (x) { var a = 1; } f(a);"
  - before: "f(a); var a = 1;"
  - before: "for (var i = 0; i < 2; i++) later(() => i);"
