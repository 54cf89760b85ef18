description: "pytest: the failures and errors with their output, the summary, and the totals"
commands: ['^(pytest|py\.test)\b']
output: ['^=+ test session starts =+$']
data: ['^(pytest|py\.test) .*--(collect-only|co|fixtures|markers)\b']
keep: ['^(FAILED|ERROR) ', '^=* ?\d+ (passed|failed|errors?)\b.* in \d', '^!+ .* !+$']
sections:
  - from: '^=+ (FAILURES|ERRORS) =+$'
    until: '^=+ (warnings summary|short test summary info|PASSES|tests coverage|slowest .*|\d+ \w+.* in \d.*) =+$'
  - { from: '^(FAILED|ERROR) \S+\.py', until: '^(=+ |(PASSED|SKIPPED|XFAIL) |\d+ \w+.* in \d)' }
drop:
  - '^\S+::.* (PASSED|SKIPPED|XFAIL)\b'
  - '^(\[gw\d+\] \[ *\d+%\] )?(PASSED|SKIPPED|XFAIL)\b'
  - '^(\S+ )?[.sxXFE]+ +\[ *\d+%\]$'
  - '^(platform \w+ --|cachedir:|plugins:) '
mute: ['^(_ ){10,}_?$', '^ +\^+$']
plain: ['^\S+\.py::']
# With -s, what a test prints stands between its name and its verdict.
tests:
  starts: '^\S+\.py::\S+ (?!.*\b(?:PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b)'
  passes: '(?:^|::.* )(?:PASSED|SKIPPED|XFAIL)\b'
  fails: '(?:^|::.* )(?:FAILED|ERROR)(?: +\[ *\d+%\])?$'
failures:
  from: '^_{3,} (.+) _{3,}$'
  until: '^=+ .* =+$'
  ignore:
    - '^[> ]   .*\n(?<!^-+ Captured [^]*)'
    - '^(\S*/)?(test_\w*|\w+_test)\.py:\d+:( in \w+)?'
    - '^self = <.*>\n'
examples:
  - command: python -m pytest -v
    input: |
      test_cart.py::test_reports_error PASSED [ 50%]
      === FAILURES ===
      ___ test_adds ___
      E   assert 1 == 2
      test_cart.py:4: AssertionError
      === 1 failed, 1 passed in 0.01s ===
    output: |
      === FAILURES ===
      ___ test_adds ___
      E   assert 1 == 2
      test_cart.py:4: AssertionError
      === 1 failed, 1 passed in 0.01s ===
