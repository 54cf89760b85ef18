description: "Bun: each failing test with its output, install errors, and the totals"
commands: ['^bun (test|install|i|add|remove|update)\b']
output: ['^bun test v\d']
keep: ['^\S+\.[cm]?[jt]sx?:$', '^(\(fail\)|✗) ', '^  \^ this test', '^ *\d+ (pass|fail|errors?)$']
sections:
  - { from: '^# Unhandled error', until: '^(\((pass|fail|skip|todo)\) |\S+\.[cm]?[jt]sx?:$|Ran \d+ test)' }
drop: ['^(\((pass|skip|todo)\)|✓|») ', '^Resolving dependencies']
mute: ['^-{20,}$']
tests:
  starts: '^(?:\((?:pass|fail|skip|todo)\) |\S+\.[cm]?[jt]sx?:$)'
  passes: '^(?:\((?:pass|skip|todo)\) |Ran \d+ test)'
  fails: '^\(fail\) '
examples:
  - command: bun test
    input: |
      cart.test.js:
      (pass) reports an error [0.05ms]
      error: expect(received).toBe(expected)
            at <anonymous> (/shop/cart.test.js:2:63)
      (fail) adds [4.98ms]
       1 fail
    output: |
      cart.test.js:
      error: expect(received).toBe(expected)
            at <anonymous> (/shop/cart.test.js:2:63)
      (fail) adds [4.98ms]
       1 fail
