description: "Biome: every diagnostic with its message and line, without the suggested diff"
commands: ['^((pnpm|yarn) )?(@biomejs/)?biome (check|lint|ci|format)\b']
output: [' (lint/\S+|assist/\S+|format|parse) .*━{5}']
data: ['^biome .*--stdin-file-path']
keep: ['^(Checked|Found) \d+ ', '^Diagnostics not shown']
sections:
  - { from: '^\S.* ━{5,}$', until: '^\S' }
mute: ['^ +(\d+ +){0,2}│', '^ +[·]+ │', '^  i (Safe|Unsafe) fix']
examples:
  - command: biome lint
    input: |
      cart.ts:4:9 lint/correctness/noUndeclaredVariables ━━━━━━━━━━
        × The sum variable is undeclared.
          3 │ function total() {
        > 4 │   return sum;
            │          ^^^
      Found 1 error.
    output: |
      cart.ts:4:9 lint/correctness/noUndeclaredVariables ━━━━━━━━━━
        × The sum variable is undeclared.
        > 4 │   return sum;
      Found 1 error.
