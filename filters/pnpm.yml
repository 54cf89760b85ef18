description: "pnpm: its errors, and what it added. A script's tool brings its own filter"
commands: ['^pnpm\b']
data: ['^pnpm (view|info|why|config|ls|list|outdated|licenses|audit$)']
keep: ['ELIFECYCLE', 'Ignored build scripts']
sections:
  - { from: 'ERR_PNPM_', until: '^Progress: ' }
  - { from: '^\S+\.[cm]?js:\d+$', until: '^Node\.js v' }
drop: ['^Progress: resolved ', '^[+-]+$', '^\sWARN\s+deprecated ']
mute: ['^ +at .*\(?node:internal/']
examples:
  - command: pnpm install
    input: |
      Progress: resolved 1, reused 0, downloaded 0, added 0
      Packages: +3
      +++
      + express 4.21.2
    output: |
      Packages: +3
      + express 4.21.2
