description: "tsc: every error with its explanation"
commands: ['^((pnpm|yarn) )?(tsc|tsgo|vue-tsc)\b']
output: ['\berror TS\d+: ']
data: ['^(tsc|tsgo) .*--(showConfig|listFiles|explainFiles|traceResolution)']
keep: ['^Found \d+ errors?']
sections:
  - { from: '\berror TS\d+: ', until: '^[^\s\d]' }
drop: ['^Errors +Files$', '^ +\d+  \S+:\d+$']
mute: ['^ +~+$']
examples:
  - command: tsc --pretty
    input: |
      cart.ts:4:9 - error TS2304: Cannot find name 'sum'.
      4  return sum;
                ~~~
      Found 1 error in cart.ts:4
    output: |
      cart.ts:4:9 - error TS2304: Cannot find name 'sum'.
      4  return sum;
      Found 1 error in cart.ts:4
