id: use-any
description: Write interface{} as any (Go 1.18)
language: Go
rule: { kind: interface_type, regex: '^interface\s*\{\s*\}$' }
fix: any
unless:
  - reason: this file declares its own any
    inFile:
      regex: ^any$
      any: [kind: identifier, inside: { kind: type_spec, field: name }, inside: { kind: type_alias, field: name }]
examples:
  - { before: "package a\n\nvar m map[string]interface{}\n", after: "package a\n\nvar m map[string]any\n" }
  - before: "package a\n\ntype R interface{ Read() }\n"
  - before: "package a\n\ntype any = interface{}\n"
