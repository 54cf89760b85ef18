description: "Gradle: compile errors, failing tests, what went wrong, and the totals"
commands: ['^gradlew?\b']
output: ['^> Task :']
data: ['^gradlew? .*\b(dependencies|dependencyInsight|tasks|properties|projects)\b']
keep: ['^BUILD (SUCCESSFUL|FAILED) ', '^> Task \S+ FAILED', '^\d+ tests? completed', '^e: ']
sections:
  - { from: '^\S+:\d+: error: ', until: '^(\d+ errors?$|> Task )' }
  - { from: '^\S.* > .* FAILED$', until: '^\S' }
  - { from: '^\* (What went wrong|Where):', until: '^\* Try:' }
drop: ['^> Task ', '^\S.* > .* (PASSED|SKIPPED)$', '^\* Try:', '^> (Run with|Get more help) ', '^Consider enabling ']
examples:
  - command: gradle build
    input: |
      > Task :core:processResources NO-SOURCE
      > Task :core:compileJava FAILED
      /shop/core/src/main/java/Cart.java:3: error: cannot find symbol
          return sum;
      > Task :app:clean UP-TO-DATE
      BUILD FAILED in 2s
    output: |
      > Task :core:compileJava FAILED
      /shop/core/src/main/java/Cart.java:3: error: cannot find symbol
          return sum;
      BUILD FAILED in 2s
