// Joins the command line, and the libraries that every start loads, into a few files: Node takes longer to find and
// read their 2,500 modules than to run them.
import { chmod, readFile, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build } from 'rolldown';

const { bin, dependencies, optionalDependencies } = JSON.parse(await readFile('package.json', 'utf8'));

// Whatever imports one of these must be listed too, or it would get a second copy, whose classes are not ours.
const JOINED =
  /^(@nestjs\/|@apollo\/|@as-integrations\/|graphql|class-|typeorm|rxjs|reflect-metadata|dataloader|zod|commander|express|cors|uuid|temporal-polyfill|entities|markdown-it|htmlparser2)/;
const PAGE_SCRIPT = 'dist/src/devices/browser/page-script.js';
const installed = Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !JOINED.test(name));

// It would load second copies of the validators by a `require` of its own, and so miss what our classes declare.
const joinMappedTypes = {
  name: 'join-mapped-types',
  transform: {
    filter: { id: /mapped-types.dist.type-helpers/ },
    handler: (code) => code.replace('const require = createRequire(import.meta.url);', ''),
  },
};

await rm('dist/bin', { recursive: true, force: true });
await build({
  input: { testimony: 'dist/src/cli/main.js' },
  platform: 'node',
  external: (id, importer) =>
    id === 'pg' ||
    // The page's script is made of its functions' source, so their names must stay as they are.
    id === resolve(PAGE_SCRIPT) ||
    (!importer?.includes('node_modules') && installed.some((name) => id === name || id.startsWith(`${name}/`))),
  // Otherwise GraphQL checks each `instanceof` for a second copy of itself.
  transform: { define: { 'process.env.NODE_ENV': '"production"' } },
  plugins: [joinMappedTypes],
  makeAbsoluteExternalsRelative: false,
  // Nest names optional packages that we do not use.
  checks: { unresolvedImport: false },
  // GraphQL types and Nest's providers are known by the names of their classes.
  output: {
    dir: 'dist/bin',
    keepNames: true,
    comments: { legal: true, jsdoc: false, annotation: false },
    strictExecutionOrder: true,
    paths: { [resolve(PAGE_SCRIPT)]: `../../${PAGE_SCRIPT}` },
  },
});
await chmod(bin.testimony, 0o755);
