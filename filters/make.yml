description: "make: the failed targets and the compiler's diagnostics. A recipe's tool brings its own filter"
commands: ['^g?make\b']
data: ['^g?make (.* )?(-n|-p|--dry-run|--just-print)( |$)']
keep: ['^g?make(\[\d+\])?: \*\*\* ', '^\S+: In (function|member function|instantiation) ', 'undefined reference to ']
sections:
  - { from: '^\S+:\d+(:\d+)?: (fatal error|error|warning|note): ', until: '^\S' }
drop: ['^g?make(\[\d+\])?: (Entering|Leaving) directory ']
plain: ['^(\S*/)?(cc|gcc|g\+\+|c\+\+|clang(\+\+)?|ar) ', '^\[ *\d+%\] (Building|Built|Linking) ']
examples:
  - command: make
    input: |
      make[1]: Entering directory '/shop'
      cart.c:2:10: error: 'sum' undeclared
          2 |   return sum;
      make[1]: *** [cart.o] Error 1
    output: |
      cart.c:2:10: error: 'sum' undeclared
          2 |   return sum;
      make[1]: *** [cart.o] Error 1
