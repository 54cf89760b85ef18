// CI installs every toolchain, so a skipped test there means that an installation broke.
export default class FailOnSkip {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    if (!skipped.length) return;
    console.error(`Skipped:\n${skipped.map((test) => `  ${test.fullName}`).join("\n")}`);
    if (process.env.REQUIRE_ALL_TESTS) process.exitCode = 1;
  }
}
