import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { type Api, OR_REFUSAL, withApi } from '../client/api.js';
import { linkRun } from '../client/link-run.js';
import { repeated, wholeNumber } from '../shell/options.js';
import { oneLine, print, tell } from '../shell/output.js';

const CHECK = `query ($reference: String!, $build: String, $environment: String) {
  change(reference: $reference, build: $build, environment: $environment) {
    reference
    gate {
      state build environment reasons notices { kind message runId caseId }
      cases { id title standing run { id status verdict finalVerdict recordHash } }
    }
  }
}`;
const DEFINE = `mutation ($input: ChangeDefineInput!) {
  changeDefine(input: $input) { ... on Change { reference title caseIds build environment } ${OR_REFUSAL} }
}`;
const LIST = `query ($after: String) {
  changes(first: 500, after: $after) { nodes { reference title updatedAt } pageInfo { hasNextPage endCursor } }
}`;

const POLL_MS = 1_000;

interface Checked {
  reference: string;
  state: string;
  build: string | null;
  reasons: string[];
  cases: { title: string; standing: string }[];
  notices: { message: string }[];
}

async function check(api: Api, scope: object): Promise<Checked> {
  const { reference, gate } = await api.ask<{ reference: string; gate: Checked }>(CHECK, scope);
  return { ...gate, reference };
}

/** Rides out an outage, since a wait for a sign-off may outlast a restart of the server. */
async function waitFor(api: Api, scope: object, first: Checked, deadline: number): Promise<Checked> {
  let gate = first;
  for (let told = ''; gate.state === 'PENDING' && Date.now() < deadline;) {
    const waiting = gate.reasons.map((reason) => `Waiting: ${oneLine(reason)}`).join('\n');
    if (waiting !== told) tell((told = waiting));
    await sleep(Math.min(POLL_MS, deadline - Date.now()));
    gate = await check(api, scope).catch((error: Error) =>
      isRefusal(error, 'UNAVAILABLE') ? gate : Promise.reject(error),
    );
  }
  return gate;
}

function describe({ reference, state, build, reasons, cases, notices }: Checked): string[] {
  const satisfied = cases.filter(({ standing }) => standing === 'SATISFIED').length;
  return [
    `${state}: ${reference}${build === null ? '' : ` on build ${build}`}. Required cases passed and signed off: ${satisfied} of ${cases.length}.`,
    ...reasons.map((reason) => `- ${reason}`),
    ...notices.map(({ message }) => `Note: ${message}`),
  ].map(oneLine);
}

function addCheck(changes: Command): void {
  changes
    .command('check')
    .description('the release gate: exits 0 only if every required case passed on one build, and is signed off')
    .argument('<ref>')
    .option('--build <build>', 'if not the one that the change names, else the newest')
    .option('--environment <name>', 'count only runs in this environment')
    .option('--wait', 'wait while it is pending')
    .option('--timeout <seconds>', 'give up waiting after this long', wholeNumber)
    .action(async (reference: string, options: { wait?: boolean; timeout?: number }, command: Command) => {
      const { wait, timeout = Infinity, ...where } = options;
      if (!wait && timeout !== Infinity) throw new Refusal('INVALID_INPUT', '--timeout goes with --wait.');
      await withApi(command, async (api) => {
        const scope = { reference, ...where };
        const gate = await waitFor(api, scope, await check(api, scope), wait ? Date.now() + timeout * 1000 : 0);
        print(command, gate, () => describe(gate));
        if (gate.state !== 'PASSED') process.exitCode = 1;
      });
    });
}

export function addChange(program: Command): void {
  const changes = program.command('change').description('tie runs to a change record, and check its release gate');
  addCheck(changes);
  changes
    .command('define')
    .description('say what a change requires; "none" clears a value')
    .argument('<ref>')
    .option('--title <text>', 'what it is about')
    .option('--case <id>', 'a case that must pass; may be repeated, and replaces the earlier list', repeated)
    .option('--build <build>', 'the build that it releases')
    .option('--environment <name>', 'the environment whose runs count')
    .action((reference: string, { case: caseIds, ...rest }: Record<string, string | string[]>, command: Command) =>
      withApi(command, async (api) => {
        const given = Object.entries({ caseIds, ...rest }).map(
          ([name, value]) => [name, String(value) === 'none' ? null : value] as const,
        );
        const defined = await api.ask<Record<string, string | string[] | null>>(DEFINE, {
          input: { reference, ...Object.fromEntries(given) },
        });
        print(command, defined, () =>
          Object.entries(defined).map(([name, value]) => oneLine(`${name}: ${String(value ?? '') || 'none'}`)),
        );
      }),
    );
  changes
    .command('link')
    .description('make runs count for a change that they were not started for')
    .argument('<ref>')
    .argument('<runs...>')
    .action((reference: string, runIds: string[], _options: object, command: Command) =>
      withApi(command, async (api) => {
        // A link cannot be undone, so a mistyped id is found before any is made.
        for (const id of runIds) await api.ask('query ($id: ID!) { run(id: $id) { id } }', { id });
        const runs: { id: string; changes: string[] }[] = [];
        for (const runId of runIds) runs.push(await linkRun(api, runId, reference));
        print(command, { runs }, () =>
          runs.map((run) => oneLine(`The run ${run.id} is for ${run.changes.join(', ')}.`)),
        );
      }),
    );
  changes
    .command('list')
    .description('list the changes')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const all = await api.askAll<{ reference: string; title: string | null; updatedAt: string }>(LIST);
        const lines = all.map(
          ({ reference, title, updatedAt }) => `${updatedAt}  ${oneLine(`${reference} ${title ?? ''}`)}`,
        );
        print(command, { changes: all }, () => (all.length > 0 ? lines : ['There are no changes.']));
      }),
    );
}
