id: no-object-base
description: Drop object as the only base of a class, as Python 3 implies it
language: Python
rule: { kind: argument_list, regex: ^\(\s*object\s*\)$, inside: { kind: class_definition } }
fix: ""
unless:
  - reason: object may not be the built-in here
    inFile:
      kind: identifier
      regex: ^object$
      not: { inside: { any: [kind: argument_list, kind: attribute, kind: type, kind: call] } }
examples:
  - { before: "class A(object):\n    pass\n", after: "class A:\n    pass\n" }
  - before: "class A(B, object):\n    pass\n"
  - before: "from builtins import object\nclass A(object):\n    pass\n"
