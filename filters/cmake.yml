description: "CMake, Ninja and CTest: errors, the compiler's diagnostics, and failing tests"
commands: ['^(cmake|ninja|ctest)\b']
output: ['^CMake (Error|Warning)\b', '^ninja: ']
data: ['^cmake (.* )?(-E|-L\w*|--help\S*)( |$)', '^ninja (.* )?-t ', '^ctest (.* )?-N\b']
keep:
  - '^(FAILED: |ninja: |g?make(\[\d+\])?: \*\*\* )'
  - '^\S+: In (function|member function|instantiation) |undefined reference to '
  - '^-- (Configuring incomplete|Build files have been written)|^\d+% tests passed'
sections:
  - { from: '^CMake (Error|Warning)\b', until: '^(-- |\[)' }
  - { from: '^\S+:\d+(:\d+)?: (fatal error|error|warning|note): ', until: '^\S' }
  - { from: '^ *\d+/\d+ Test +#\d+: .*\*\*\*', until: '^( +Start +\d+: |\d+% tests passed)' }
  - { from: '^The following tests FAILED', until: '^\S' }
drop: ['^-- ', '^\[( *\d+%|\d+/\d+)\] ', '^ +Start +\d+: ', '^ *\d+/\d+ Test +#\d+: .* Passed ']
plain: ['^(\S*/)?(cc|gcc|g\+\+|c\+\+|clang(\+\+)?|ar) ']
examples:
  - command: cmake --build build
    input: |
      [1/2] Building C object CMakeFiles/shop.dir/cart.c.o
      FAILED: CMakeFiles/shop.dir/cart.c.o
      cart.c:2:10: error: 'sum' undeclared
          2 |   return sum;
      ninja: build stopped: subcommand failed.
    output: |
      FAILED: CMakeFiles/shop.dir/cart.c.o
      cart.c:2:10: error: 'sum' undeclared
          2 |   return sum;
      ninja: build stopped: subcommand failed.
