description: "Any command: the head, the tail and the error lines"
data:
  - '^(cat|head|tail|sed|awk|cut|jq|yq|nl|diff|grep|egrep|rg|xxd|od|base64|sort|uniq|tr|man|printenv|env|curl|ast-lens|outline|op)( |$)'
  - ' (--json\b|--porcelain|--help( |$)|-print0|--null( |$))'
  - ' (-o|--output|--format|--reporter|--message-format|--output-format)[= ]?(json|yaml|xml|csv|tsv|junit|sarif)'
keep:
  - '[Ee]rror\b|ERROR|ERR!|FAIL|[Ff]ail(ed|ure)\b|[Ff]atal\b|FATAL|[Pp]anic|Exception\b|[Aa]ssertion|denied|not found|No such file|Segmentation fault|timed out|^\s*not ok\b|[✗✖✘]'
sections:
  - { from: '^Traceback \(most recent call last\)', until: '^(?!\s|[\w.]+(Error|Exception|Exit|Interrupt)\b)' }
head: 10
tail: 20
examples:
  - command: ./build.sh
    input: "\e[32mok\e[0m\n10%\r50%\r100%\nretrying\nretrying\nretrying\n"
    output: |
      ok
      100%
      retrying
      [repeated 2 more times]
