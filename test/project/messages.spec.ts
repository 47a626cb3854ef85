import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';

const SHOWN_EVERYWHERE = /^(domain|engines|workflows|reports|features|console|devices|sources)\/.*(?<!\.spec)\.tsx?$/;
/** Only a command ever reaches these. */
const OF_COMMANDS = /start-server|recover-record-key|backup\/restore|generated/;
const WHOLE_COMMAND = /(npx |npm |testimony |`verify )[^"`]*/g;

const bareFlagsIn = (text) =>
  text
    .replace(WHOLE_COMMAND, '')
    .match(/.*(?:[\s>]|\s\(|["'`](?=--[a-z-]+ ))--[a-z].*/g)
    ?.filter((line) => !/^\s*(\/\/|\/?\*)/.test(line)) ?? [];

it('names a flag only within its whole command, in a message that the console and the API show too', () => {
  expect(
    ['Give one with --base-url.', "'--parallel runs'", 'Run "testimony sync --record".'].flatMap(bareFlagsIn),
  ).toHaveLength(2);
  const files = readdirSync('src', { recursive: true }).filter(
    (path) => SHOWN_EVERYWHERE.test(path) && !OF_COMMANDS.test(path),
  );
  expect(files).toContain('domain/runs/placement.ts');
  expect(files.flatMap((path) => bareFlagsIn(readFileSync(`src/${path}`, 'utf8')))).toEqual([]);
});
