import { defineConfig } from 'vitest/config';

const slow = '**/*.slow.test.ts';
const project = (name, files) => ({ extends: true, test: { name, ...files } });

export default defineConfig({
  // Node 20 has no `using` syntax.
  oxc: { target: 'node20' },
  test: {
    projects: [
      project('quick', { include: ['{cli,authoring,grading,services,shared,test}/**/*.test.ts'], exclude: [slow] }),
      project('slow', { include: [slow] }),
    ],
    // Tests time real programs on leased cores, so files take turns.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
