description: "Jest: each failure with its diff, line and output, and the totals"
commands: ['^((pnpm|yarn) )?jest\b']
output: ['^ ?(PASS|FAIL) +\S.*\.[cm]?[jt]sx?( \(.*\))?$', '^[>$] jest\b']
keep: ['^ ?FAIL ', '^ +✕ ', '^(Test Suites|Tests): ']
sections:
  - { from: '^ *● (?!Console$)', until: '^( ?(PASS|FAIL) |Test Suites: |  console\.\w+$)' }
  - { from: '^ ?FAIL ', until: '^( ?(PASS|FAIL) |Test Suites: |  console\.\w+$| +[✓○✎✕] |  ● (?!Console$))' }
drop: ['^ ?PASS ', '^ +[✓○✎] ', '^Ran all test suites', '^Snapshots: +0 total']
mute: ['^ +at .*(node_modules/|node:internal|\(<anonymous>\))', '^ {6,}\d+ \|( |$)']
tests:
  starts: '^  console\.\w+$'
  passes: '^ ?PASS '
  fails: '^ ?FAIL '
failures:
  from: '^  ● (?!Console$)(.+)'
  until: '^(\S| (PASS|FAIL) |  console\.\w+$|  ● Console$)'
  ignore:
    - '^ +> \d+ \|.*\n( +\|.*\n)?'
    - '^ +at .*(?:\b(?:tests?|__tests__)/\S*|[._-](?:test|spec)\.\w+):\d+.*\n'
examples:
  - command: jest --verbose
    input: |
      FAIL cart.test.js
        ✓ reports an error (1 ms)
        ✕ adds
        ● adds
          Expected: 2
          Received: 1
            1 | const cart = [];
          > 2 | expect(1).toBe(2);
            at Object.toBe (cart.test.js:2:11)
      Tests:       1 failed, 1 passed, 2 total
    output: |
      FAIL cart.test.js
        ✕ adds
        ● adds
          Expected: 2
          Received: 1
          > 2 | expect(1).toBe(2);
            at Object.toBe (cart.test.js:2:11)
      Tests:       1 failed, 1 passed, 2 total
