description: "gh: failed checks, runs and steps, and the first 60 lines (not run against GitHub)"
commands: ['^gh\b']
data: ['^gh (api|pr diff|(pr|issue|repo|release|gist) view)\b', '^gh .* (--jq|-q|--template|--log-failed)\b']
keep:
  - '\tfail\t'
  - '^completed\t(?!success|skipped|neutral|cancelled)\w+\t'
  - '##\[error\]'
# The line after an annotation says where it is.
sections:
  - { from: '^ *X ', until: '^(?! *X |.+: .*#\d+$)' }
drop: ['##\[(endgroup|debug)\]']
plain: ['\t(pass|skipping|OPEN|CLOSED|MERGED|DRAFT)\t', '^completed\t']
head: 60
tail: 40
examples:
  - command: gh run view 1 --log
    input: |
      test	Run tests	2026-01-02T11:46:00.0000000Z ##[endgroup]
      test	Run tests	2026-01-02T11:46:00.0000000Z ##[error]Process completed with exit code 1.
    output: |
      test	Run tests	2026-01-02T11:46:00.0000000Z ##[error]Process completed with exit code 1.
