description: "find: the first 200 paths, the last 10, and its errors"
commands: ['^find\b']
data: ['^find .* -(exec|execdir|printf)\b']
keep: ['^find: ']
plain: ['^\S+$', '^\./']
head: 200
tail: 10
examples:
  - command: find . gone
    input: |
      ./error.txt
      find: 'gone': No such file or directory
    output: |
      ./error.txt
      find: 'gone': No such file or directory
