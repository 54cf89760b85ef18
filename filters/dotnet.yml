description: "dotnet: errors, failing tests with their messages, and the totals"
commands: ['^dotnet (build|test|restore|publish|pack|msbuild)\b']
output: ['^ +Determining projects to restore']
keep: [': error \w*:', '^Build (succeeded|FAILED)', '^ +\d+ (Error|Warning)\(s\)', '^(Failed|Passed)! ']
sections:
  - { from: '^  Failed \S+', until: '^(  (Passed|Skipped) |(Failed|Passed)! )' }
drop: ['^ +(Determining projects|Restored |All projects are up-to-date|Passed |\S+ -> )', '^Time Elapsed ']
mute: ['^ +at System\.(Reflection|RuntimeMethodHandle)\.']
examples:
  - command: dotnet build
    input: |2
        Determining projects to restore...
        Restored /shop/shop.csproj (in 60 ms).
      /shop/Cart.cs(3,12): error CS0103: The name 'sum' does not exist in the current context [/shop/shop.csproj]
      Build FAILED.
    output: |
      /shop/Cart.cs(3,12): error CS0103: The name 'sum' does not exist in the current context [/shop/shop.csproj]
      Build FAILED.
