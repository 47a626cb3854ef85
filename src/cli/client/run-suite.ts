import type { Command } from 'commander';
import pLimit from 'p-limit';
import { Config } from '../../features/platform/config.js';
import { requireBrowser } from '../shell/browser.js';
import type { ReportOptions } from '../shell/options.js';
import { oneLine, tell } from '../shell/output.js';
import { type Api, OR_REFUSAL, withApi } from './api.js';
import { followRun } from './follow-run.js';
import type { SourceParser } from './source-parser.js';
import { printSuite } from './suite-results.js';
import { writeReports } from './write-reports.js';

export const STARTED = `... on Suite { id parallel counts { total } } ${OR_REFUSAL}`;
const STOP = `mutation ($id: ID!) { suiteStop(id: $id) { ${OR_REFUSAL} } }`;
const UPDATES = `subscription ($id: ID!, $after: String) {
  suiteUpdated(id: $id, after: $after) { cursor tests { number title runId } suite { state } }
}`;

export interface StartedSuite {
  id: string;
  parallel: number;
  counts: { total: number };
}

interface Update {
  cursor: string;
  tests: { number: number; title: string; runId: string | null }[];
  suite: { state: string };
}

export function stopSuite(api: Api, id: string): Promise<unknown> {
  return api.ask(STOP, { id }).catch(() => undefined);
}

/** Shows each run's progress until the suite ends. `sources` are the files of its tests, in order. */
async function followSuite(api: Api, { id, parallel }: StartedSuite, sources: readonly string[]): Promise<void> {
  const followed = new Map<number, Promise<void>>();
  // After a lost connection many runs may have ended, and a connection holds only so many subscriptions.
  const inTurn = pLimit(parallel);
  const follow = async ({ number, title, runId }: Update['tests'][number], isFirst: boolean): Promise<void> => {
    const mark = parallel > 1 ? `[${number}] ` : '';
    const source = sources[number - 1];
    tell(`${mark}${oneLine(title)}${source ? ` (${source})` : ''}`);
    if (isFirst)
      (
        await api.ask<{ warnings: string[] }>('query ($runId: ID!) { run(id: $runId) { warnings } }', { runId })
      ).warnings.forEach(tell);
    await followRun(api, runId!, `${mark}  `);
  };
  for await (const { tests, suite } of api.updatesOf<Update>(UPDATES, id)) {
    for (const test of tests.filter(({ number, runId }) => runId && !followed.has(number))) {
      // The suite goes on without its progress being shown, and its results say how each run ended.
      followed.set(
        test.number,
        inTurn(follow, test, followed.size === 0).catch((error: Error) => tell(error.message)),
      );
    }
    if (suite.state === 'ENDED') break;
  }
  await Promise.all(followed.values());
}

/** Follows a suite to its end. Ctrl-C stops it meanwhile, so that it ends in the record. */
export async function followToEnd(
  api: Api,
  started: Promise<StartedSuite>,
  sources: readonly string[] | 'quietly' = [],
): Promise<StartedSuite> {
  let interruptions = 0;
  const interrupt = (): void => {
    if (++interruptions > 2) process.exit(1);
    tell(interruptions === 1 ? 'Stopping. Press Ctrl-C again to skip the teardown.' : 'Skipping the teardown.');
    started.then(({ id }) => stopSuite(api, id)).catch(() => undefined);
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    const suite = await started;
    if (sources === 'quietly') {
      for await (const update of api.updatesOf<Update>(UPDATES, suite.id)) if (update.suite.state === 'ENDED') break;
    } else {
      tell(`Suite ${suite.id}`);
      await followSuite(api, suite, sources);
    }
    return suite;
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

/** Without tests, any may need it. */
export function requireDevice(command: Command, tests?: readonly { readonly needsDevice: boolean }[]): void {
  const { server, device, worker } = command.optsWithGlobals<Record<string, string>>();
  const isNeeded = tests?.some(({ needsDevice }) => needsDevice) ?? true;
  if (isNeeded && !server && !worker && device !== 'DESKTOP') requireBrowser(new Config());
}

/** Starts a suite, follows it to its end, writes its reports and results, and sets the exit code. */
export async function runSuite(
  command: Command,
  start: (api: Api) => Promise<StartedSuite>,
  tests?: readonly { readonly source: string; readonly needsDevice: boolean }[],
  { leftOut, parses }: Pick<SourceParser, 'leftOut' | 'parses'> = { leftOut: [], parses: [] },
): Promise<void> {
  requireDevice(command, tests);
  await withApi(command, async (api) => {
    const { id } = await followToEnd(api, start(api), [
      ...leftOut.map(({ title }) => title),
      ...(tests ?? []).map(({ source }) => source),
    ]);
    await writeReports(api, { suiteId: id }, command.opts<ReportOptions>());
    const { verdict } = await printSuite(api, command, id, { parses });
    process.exitCode = verdict === 'PASS' ? 0 : 1;
  });
}
