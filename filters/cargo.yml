description: "Cargo: failing tests with their output, compiler errors and warnings, and the totals"
commands: ['^cargo (\+\S+ )?(test|t|build|b|check|c|clippy|bench|doc|install|fetch|update)\b']
output: ['^running \d+ tests?$', '^ +(Compiling|Checking) \S+ v\d', '^error\[E\d+\]']
data: ['^cargo (\+\S+ )?(metadata|tree|expand|fmt)\b']
keep: ['^test .* \.\.\. (FAILED|bench:)', '^test result: ']
sections:
  - { from: '^failures:$', until: '^test result: ' }
  - { from: '^(error|warning)(\[\w+\])?: ', until: '^( +(Compiling|Checking|Finished|Running|Doc-tests) |running \d+ test)' }
  - { from: 'thread .* (panicked at|has overflowed)', until: '^test result: ' }
drop: ['^test .* \.\.\. (ok|ignored)\b', '^ +(Compiling|Checking|Download(ing|ed)|Fresh) ', '^[.iF]+( \d+/\d+)?$']
mute: ['^test .* \.\.\. ok$', '^ +\|$', '^note: run with `RUST_BACKTRACE']
tests:
  passes: '^test result: ok'
  fails: '^test .* \.\.\. FAILED|^FAILED$'
failures:
  from: '^---- (.+) stdout ----$'
  until: '^(failures:$|test result: )'
  ignore:
    # A backtrace's frames of the test itself, which is named before them.
    - '^ +\d+: \S*?(\w+)(?:::\{\{?closure\S*)?\n(?<=^thread ''(?:\S*::)?\1''[^]*)( +at .*\n)?'
    - '^thread ''.*?'' (\(\d+\) )?'
    - '(?<=^panicked at )tests/\S+'
examples:
  - command: cargo test
    input: |2
         Compiling shop v1.0.0 (/shop)
      test reports_error ... ok
      test adds ... FAILED
      failures:
      thread 'adds' panicked at src/lib.rs:2:13:
      1 is not 2
      test result: FAILED. 1 passed; 1 failed
    output: |
      test adds ... FAILED
      failures:
      thread 'adds' panicked at src/lib.rs:2:13:
      1 is not 2
      test result: FAILED. 1 passed; 1 failed
