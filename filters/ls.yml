description: "ls: the first 200 entries, the last 10, and its errors"
commands: ['^ls\b']
keep: ['^ls: ']
drop: ['^total [\d.]+\w?$']
plain: ['^\S+$', '^[-dlcbps][-rwxsStT]{9}']
head: 200
tail: 10
examples:
  - command: ls -l . gone
    input: |
      ls: cannot access 'gone': No such file or directory
      total 4
      -rw-r--r-- 1 ada ada 5 Jan  2 11:46 error.txt
    output: |
      ls: cannot access 'gone': No such file or directory
      -rw-r--r-- 1 ada ada 5 Jan  2 11:46 error.txt
