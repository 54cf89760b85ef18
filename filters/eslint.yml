description: "ESLint: every problem under its file, and the totals"
commands: ['^((pnpm|yarn) )?eslint\b']
output: ['^[>$] .*\beslint\b', '^ +\d+:\d+ +(error|warning)  ']
data: ['^eslint .*(--print-config|-f json)']
keep: ['^(/|[A-Z]:\\).*\.\w+$', '^✖ \d+ problem']
sections:
  - { from: '^ +\d+:\d+ +(error|warning)  ', until: '^$' }
# A file's name comes before the line that brings this filter in.
tests: { passes: '^✖ \d+ problem', fails: '^ +\d+:\d+ +(?:error|warning)  ' }
examples:
  - command: eslint src
    input: |
      /shop/src/cart.js
        4:16  error  'sum' is not defined  no-undef

      ✖ 1 problem (1 error, 0 warnings)
    output: |
      /shop/src/cart.js
        4:16  error  'sum' is not defined  no-undef
      ✖ 1 problem (1 error, 0 warnings)
