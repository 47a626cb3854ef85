import { createRequire } from 'node:module';

export const VERSION = (createRequire(import.meta.url)('testimony/package.json') as { version: string }).version;
