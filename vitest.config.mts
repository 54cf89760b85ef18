import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { BUILD_ID: '"test"' },
  test: {
    include: ["tests/**/*.test.ts"],
    setupFiles: ["tests/support/isolate.ts"],
    reporters: ["default", "./tests/support/fail-on-skip.ts"],
    // By default one core is left idle, which on two cores doubles the time.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 300_000,
    unstubEnvs: true,
    restoreMocks: true,
    coverage: {
      include: ["src/**/*.ts"],
      reporter: ["text"],
      skipFull: true,
      reportOnFailure: true,
      // Where tests are skipped for want of a toolchain, its adapter goes uncovered.
      thresholds: process.env.REQUIRE_ALL_TESTS ? { branches: 90 } : undefined,
    },
  },
});
