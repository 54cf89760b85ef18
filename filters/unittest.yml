description: "unittest: each failure with its traceback and diff, and the totals"
commands: ['^unittest\b']
output: ['^(FAIL|ERROR): \w+ \([\w.]+\)', '^test\w* \([\w.]+\) \.\.\. ']
keep: ['^Ran \d+ tests? in ', '^(OK|FAILED)( \(.*\))?$']
sections:
  - { from: '^(FAIL|ERROR): \w+ \(', until: '^Ran \d+ tests? in ' }
drop: [' \.\.\. (ok|skipped .*|expected failure)$', '^[.sxFE]+$']
mute: ['^(={70}|-{70})$']
failures:
  from: '^(?:FAIL|ERROR): (\w+ \(.*)'
  until: '^Ran \d+ tests? in '
  ignore:
    - '^  File "(.*/)?(test\w*|\w+_test)\.py", line .*\n(    .*\n)*'
examples:
  - command: python -m unittest -v
    input: |
      test_error (test_cart.Cart.test_error) ... ok
      FAIL: test_adds (test_cart.Cart.test_adds)
      AssertionError: [1] != [2]
      - [1]
      + [2]
      Ran 2 tests in 0.001s
    output: |
      FAIL: test_adds (test_cart.Cart.test_adds)
      AssertionError: [1] != [2]
      - [1]
      + [2]
      Ran 2 tests in 0.001s
