description: "Go: failing tests with their output, panics, races and compile errors"
commands: ['^go (test|build|vet|install|get|mod (tidy|download))\b']
output: ['^=== RUN   ', '^--- FAIL: ', '^(ok  |FAIL|\?   )\t\S', '^# \S+ \[\S+\.test\]$']
data: ['^go (doc|env|list|mod (graph|why))\b', '^go .* -json\b', '^gofmt\b']
keep: ['^ *--- FAIL: ', '^FAIL\b', '^\S+\.go:\d+(:\d+)?: ', '^Benchmark\S+\s+\d']
sections:
  - { from: '^(panic: |fatal error: |WARNING: DATA RACE)', until: '^((ok  |FAIL)\t|=== |={18}$)' }
  - { from: '^ *--- FAIL: ', until: '^(\S| +--- (PASS|SKIP): )' }
  - { from: '^\S+\.go:\d+:\d+: ', until: '^\S' }
drop: ['^=== (RUN|CONT|NAME) ', '^ *--- (PASS|SKIP): ', '^PASS$', '^\?   \t', '^go: downloading ']
mute:
  - '^=== PAUSE '
  - '^(created by )?testing\.\S+(\(.*\)| in goroutine \d+)$'
  - '^\t(\S*/src/(testing/testing|runtime/panic)|_testmain)\.go:\d'
plain: ['^ok  \t']
tests:
  starts: '^=== (?:RUN|CONT|NAME) +(\S+)'
  passes: '^ *--- (?:PASS|SKIP): (\S+)|^ok  \t'
  fails: '^ *--- FAIL: (\S+)|^FAIL\t'
failures:
  from: '^(?:=== RUN +| *--- FAIL: )(\S+)'
  until: '^(FAIL|ok  |PASS)\b'
  ignore:
    - '(?<=^ +)\w+_test\.go:\d+: '
examples:
  - command: go test -v ./...
    input: |
      === RUN   TestReportsError
      --- PASS: TestReportsError (0.00s)
      === RUN   TestAdds
          cart_test.go:3: got 1, want 2
      --- FAIL: TestAdds (0.00s)
      FAIL	shop	0.038s
    output: |
      === RUN   TestAdds
          cart_test.go:3: got 1, want 2
      --- FAIL: TestAdds (0.00s)
      FAIL	shop	0.038s
