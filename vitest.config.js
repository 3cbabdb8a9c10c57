import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Node 20 has no `using` syntax.
  oxc: { target: 'node20' },
  test: {
    include: ['{cli,authoring,grading,services,shared,test}/**/*.test.ts'],
    // Tests time real programs on leased cores, so files take turns.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
