// Quicker tests cover the same ground as these, so only `test:long` and `test:eventstore` run them.
const OVERLAPPING = process.env.TEST_THOROUGH
  ? []
  : ['e2e/todomvc', 'e2e/crashes', 'faults/lost-connections', 'backup/backup-under-load', 'store/store-copy'];

export default {
  roots: ['src', 'test'],
  testMatch: ['**/*.spec.ts'],
  testPathIgnorePatterns: ['/node_modules/', '/test/live/', '/test/long/', '/test/azure/', ...OVERLAPPING],
  modulePathIgnorePatterns: ['/test/bench/', '/test/azure/node_modules/'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  setupFiles: ['<rootDir>/test/support/seed.ts'],
  testTimeout: 120_000,
  maxWorkers: 2,
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2022',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
        },
      },
    ],
  },
};
