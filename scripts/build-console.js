// Builds the console into dist/console, after writing the types of its operations from schema/schema.graphql.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codegen } from '@graphql-codegen/core';
import * as documents from '@graphql-codegen/typed-document-node';
import * as operations from '@graphql-codegen/typescript-operations';
import { parse } from 'graphql';
import { build } from 'vite';

const ROOT = 'src/console';
const GENERATED = join(ROOT, 'api/generated.ts');

const read = async (path) => parse(await readFile(path, 'utf8'));
const paths = (await readdir(ROOT, { recursive: true })).filter((path) => path.endsWith('.graphql')).sort();

// An operation that the schema does not allow stops the build here.
const types = await codegen({
  filename: GENERATED,
  schema: await read('schema/schema.graphql'),
  documents: await Promise.all(
    paths.map(async (path) => ({ location: join(ROOT, path), document: await read(join(ROOT, path)) })),
  ),
  plugins: [{ operations: {} }, { documents: {} }],
  pluginMap: { operations, documents },
  config: { documentMode: 'string', enumType: 'const', scalars: { DateTime: 'string', JSON: 'unknown', ID: 'string' } },
});
await writeFile(GENERATED, types);

await build({
  root: ROOT,
  configFile: false,
  logLevel: 'warn',
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The first to have light-dark(), which the colours are written in.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    // The content security policy takes fonts only from files.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1_000,
    license: { fileName: 'assets/licences.md' },
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
});
