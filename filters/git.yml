description: "git: conflicts, rejections and the first 100 lines. Diffs and file contents stay whole"
commands: ['^git\b']
data:
  - '^git (-[Cc] \S+ |--\S+ )*(diff|show|blame|annotate|grep|cat-file|format-patch|range-diff|archive|config|rev-list|ls-files|ls-tree|stash show)\b'
  - '^git .*\b(log|reflog)\b.* (-p|-u|--patch|-L\S*|--format\S*|--pretty\S*|-n ?\d+|-\d+|--max-count\S*)( |$)'
keep:
  - '^(CONFLICT |fatal: |error: | ! \[)'
  - '^\t(both \w+|(added|deleted) by (us|them)): '
  - '^(Changes (to be|not staged)|Untracked files:|Unmerged paths:| \d+ files? changed)'
drop: ['^(remote: )?(Enumerating|Counting|Compressing|Receiving|Resolving|Writing|Unpacking|Updating) (objects|deltas|files): ', '^  \(use "git ']
plain: ['^(\t|[*|/\\ ]*[0-9a-f]{7,} |[ MADRU?]{2} \S+$| (create|delete) mode | \S+ +\| |(add|remove) .\S+$|    )']
head: 100
tail: 10
examples:
  - command: git pull
    input: |
      remote: Counting objects: 100% (5/5), done.
      CONFLICT (content): Merge conflict in cart.js
    output: |
      CONFLICT (content): Merge conflict in cart.js
