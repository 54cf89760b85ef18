description: "node --test: each failure with its diff and frames, and the totals"
commands: ['^(node|tsx) (.* )?--test( |$)']
output: ['^TAP version \d+$', '^[>$] (node|tsx) (.* )?--test( |$)', '^✖ failing tests:$']
keep: ['^ *✖ ', '^[#ℹ] (pass|fail|cancelled) [1-9]']
sections:
  - { from: '^ *not ok \d', until: '^ *(# Subtest: |ok \d|1\.\.\d+$)' }
  - { from: '^✖ failing tests:$', until: '^(npm |TAP version )' }
drop:
  - '^ *(ok \d|# Subtest: |1\.\.\d+$|TAP version |[✔﹣▶] )'
  - '^[#ℹ] ((tests|suites|duration_ms) [\d.]+|(pass|fail|cancelled|skipped|todo) 0)$'
mute: ['^test at \S+$', '^ +(---|\.\.\.|duration_ms: [\d.]+|type: .(test|suite).)$', '^ +(at )?(\S.* \()?node:(internal/|async_hooks)\S+$']
failures:
  from: '^ *(?:not ok \d+ -|✖) (?!failing tests:$)(.+?)(?: \([\d.]+ms\))?$'
  until: '^\S'
  ignore:
    - '^ *location: .*\n'
    - '^ +(at )?(\S+ \()?(file://)?/\S*(?:\b(?:tests?|__tests__)/\S*|[._-](?:test|spec)\.\w+):\d+:\d+\)?( \{)?\n'
examples:
  - command: node --test
    input: |
      # Subtest: reports an error
      ok 1 - reports an error
        ---
        duration_ms: 0.5
        ...
      not ok 2 - adds
        error: |-
          + 1
          - 2
      1..2
      # fail 1
    output: |
      not ok 2 - adds
        error: |-
          + 1
          - 2
      # fail 1
