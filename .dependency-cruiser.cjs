const adapters = 'projections|src/(evidence|engines|devices|sources|transcripts|network|worker|workflows|reports)';
const forbid = (name, from, to) => ({ name, severity: 'error', from: { path: from }, to });

module.exports = {
  forbidden: [
    { name: 'no-cycles-between-files', severity: 'error', from: {}, to: { circular: true } },
    { name: 'no-cycles-between-folders', severity: 'error', scope: 'folder', from: {}, to: { circular: true } },
    forbid('domain-is-pure', '^src/domain/', { pathNot: '^src/domain/|node_modules/(zod|big\\.js|@types/big\\.js)/' }),
    forbid('record-is-below-adapters', '^src/record/', { path: `^(${adapters}|src/features|src/cli)/` }),
    forbid('adapters-are-below-features', `^(${adapters})/`, { path: '^src/(features|cli)/' }),
    forbid('features-are-below-cli', '^src/features/', { path: '^src/cli/' }),
    forbid('evidence-works-offline', '^src/evidence/', { path: 'node_modules/(pg|typeorm|@nestjs)/', reachable: true }),
    forbid('a-worker-has-no-database', '^src/(worker/|cli/client/run-worker)', {
      path: 'node_modules/(pg|typeorm|@nestjs|openai|@anthropic-ai)/',
      reachable: true,
    }),
    forbid('console-uses-only-the-api', '^src/console/', {
      path: '^(src|projections|migrations)/',
      pathNot: '^src/console/',
    }),
    forbid('no-test-code-in-the-product', '^(src|projections|migrations)/', { path: '^test/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.spec\\.ts$' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
