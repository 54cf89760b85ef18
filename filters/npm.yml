description: "npm: its errors and the totals. A script's tool brings its own filter"
commands: ['^npm\b']
data: ['^npm (view|info|show|explain|query|config|pkg|diff|ls|list|outdated|audit$)']
keep: ['^npm (error|ERR!) ', '^(added|removed|changed) \d+ package', '^\d+ .*vulnerabilit']
drop: ['^npm (http|timing|sill|silly|verb|verbose|info) ', '^npm (warn|WARN) deprecated ']
sections:
  - { from: '^\S+\.[cm]?js:\d+$', until: '^Node\.js v' }
mute: ['^ +at .*\(?node:internal/']
examples:
  - command: npm install
    input: |
      npm http fetch GET 200 https://registry.example/http-errors 5ms
      npm warn deprecated old@1.0.0: use new
      npm error code ERESOLVE
    output: |
      npm error code ERESOLVE
