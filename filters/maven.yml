description: "Maven: compile errors, failing tests, and the totals"
commands: ['^mvnw?\b']
output: ['^\[INFO\] Scanning for projects']
data: ['^mvnw? .*\b(help:|dependency:(tree|list|build-classpath))']
keep: ['^\[\w+\] (BUILD (SUCCESS|FAILURE)$|Tests run: .*Skipped: \d+$)', '^\[INFO\] .* (FAILURE|SKIPPED)( \[|$)']
sections:
  - { from: '^\[(ERROR|FATAL)\] ', until: '^\[(INFO|WARNING)\]' }
drop: ['^\[INFO\]', '^(Download(ing|ed) from|Progress) ']
mute:
  - '^\[ERROR\] *($|-> \[Help|\[Help|To see the full stack|Re-run Maven|For more information about|After correcting|  mvn <args>)'
  - '^\s+at (java\.base/(jdk|java\.(lang\.reflect|util))|org\.(junit|apache\.maven))\.'
examples:
  - command: mvn test
    input: |
      [INFO] Compiling 2 source files with javac [debug target 17] to target/classes
      [ERROR] /shop/src/main/java/Cart.java:[3,12] cannot find symbol
        symbol:   variable sum
      [INFO] 1 error
      [INFO] BUILD FAILURE
      [ERROR] Re-run Maven using the -X switch to enable full debug logging.
    output: |
      [ERROR] /shop/src/main/java/Cart.java:[3,12] cannot find symbol
        symbol:   variable sum
      [INFO] BUILD FAILURE
