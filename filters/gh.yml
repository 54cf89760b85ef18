description: "gh: failed checks and steps, and the first 60 lines (not run against GitHub)"
commands: ['^gh\b']
data: ['^gh (api|pr diff|(pr|issue|repo|release|gist) view)\b', '^gh .* (--jq|-q|--template|--log-failed)\b']
keep: ['\tfail\t', '^ *X ', '##\[error\]']
drop: ['##\[(endgroup|debug)\]']
plain: ['\t(pass|skipping|OPEN|CLOSED|MERGED)\t']
head: 60
tail: 40
examples:
  - command: gh run view 1 --log
    input: |
      test	Run tests	##[endgroup]
      test	Run tests	##[error]Process completed with exit code 1.
    output: |
      test	Run tests	##[error]Process completed with exit code 1.
