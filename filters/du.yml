description: "du: the first 100 lines, the last 40, sizes in G or T, and its errors"
commands: ['^du\b']
keep: ['^du: ', '^ *[\d.,]+[GT]\t']
plain: ['^ *[\d.,]+\w?\t']
head: 100
tail: 40
examples:
  - command: du -h
    input: |
      4.0K	./error
      1.2G	.
    output: |
      4.0K	./error
      1.2G	.
