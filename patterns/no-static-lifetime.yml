id: no-static-lifetime
description: Drop 'static from the reference type of a const or static item, which implies it
language: Rust
rule:
  pattern: { context: "const A: &'static $TYPE = a;", selector: reference_type }
  inside:
    field: type
    any: [kind: const_item, kind: static_item]
    not: { inside: { kind: declaration_list, not: { inside: { kind: mod_item } } } }
  not: { has: { kind: mutable_specifier } }
fix: "&$TYPE"
examples:
  - { before: "const A: &'static str = \"a\";", after: "const A: &str = \"a\";" }
  - before: "impl<'a> P<'a> { const A: &'static str = \"a\"; }"
  - before: "static mut A: &'static mut [u8] = &mut [];"
  - before: "fn f(a: &'static str) {}"
