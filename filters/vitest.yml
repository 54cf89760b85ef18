description: "Vitest: each failure with its diff, frames and output, and the totals"
commands: ['^((pnpm|yarn|bun) )?vitest\b']
output: ['^ (RUN|DEV)  v\d+\.']
keep: ['^ +(×|❯ \S+ \(\d+ test|FAIL )', '^ +(Test Files|Tests|Errors|Snapshots)  \d']
sections:
  - { from: '^⎯+ .* ⎯+$', until: '^ +(Test Files|Start at)  ' }
drop: ['^ +[✓↓] ', '^ +Start at ', '^[·x*-]+$']
mute: ['^ ❯ .*(node_modules/|node:internal).*:\d+$', '^⎯+(\[\d+/\d+\]⎯)?$']
tests:
  starts: '^std(?:out|err) \| ((\S+).*)'
  passes: '^ ✓ (?:\|\S+\| +)?(?:(\S+) \(\d+ tests?\b|(.*?)(?: \d+ms)?$)'
  fails: '^ [×❯] (?:\|\S+\| +)?(?:(\S+) \(\d+ tests?\b|(.* > .*?)(?: \d+ms)?$)'
failures:
  from: '^ FAIL +(.+)'
  until: '^(⎯+ | +Test Files  )'
  ignore:
    - '^ ❯ .*(?:\b(?:tests?|__tests__)/\S*|[._-](?:test|spec)\.\w+):\d+.*\n( +\d*\|.*\n)*'
examples:
  - command: npm test
    input: |2
       RUN  v4.1.12 /shop
       ✓ cart.test.js > reports an error 1ms
      ⎯⎯⎯ Failed Tests 1 ⎯⎯⎯
       FAIL  cart.test.js > adds
      AssertionError: expected 1 to be 2
       ❯ cart.test.js:2:63
       ❯ run node_modules/lib/index.js:5:39
            Tests  1 failed | 1 passed (2)
    output: |2
       RUN  v4.1.12 /shop
      ⎯⎯⎯ Failed Tests 1 ⎯⎯⎯
       FAIL  cart.test.js > adds
      AssertionError: expected 1 to be 2
       ❯ cart.test.js:2:63
            Tests  1 failed | 1 passed (2)
