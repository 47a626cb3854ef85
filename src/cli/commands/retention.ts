import type { Command } from 'commander';
import type { LegalHold } from '../../domain/retention/retention.js';
import type { ErasedBlobs } from '../../features/retention/eraser.js';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { wholeNumber } from '../shell/options.js';
import { plural, print } from '../shell/output.js';

const SWEPT = `... on ErasedBlobs { runs sources removed shared pending } ${OR_REFUSAL}`;
const HOLD = 'id runId reason placedAt releasedAt';
const HELD = `... on LegalHold { ${HOLD} } ${OR_REFUSAL}`;
const OPERATIONS = {
  erase: `mutation ($input: RunEraseInput!) { runErase(input: $input) { ${SWEPT} } }`,
  apply: `mutation { retentionApply { ${SWEPT} } }`,
  show: '{ retention { days } }',
  set: `mutation ($input: RetentionSetInput!) { retentionSet(input: $input) { ... on Retention { days } ${OR_REFUSAL} } }`,
  place: `mutation ($input: LegalHoldPlaceInput!) { legalHoldPlace(input: $input) { ${HELD} } }`,
  release: `mutation ($input: LegalHoldReleaseInput!) { legalHoldRelease(input: $input) { ${HELD} } }`,
  list: `query ($after: String) { legalHolds(after: $after) { nodes { ${HOLD} } pageInfo { hasNextPage endCursor } } }`,
};

function carryOut<Result extends object>(
  command: Command,
  operation: string,
  input: object,
  describe: (result: Result) => string,
): Promise<void> {
  return withApi(command, async (api) => {
    const result = await api.ask<Result>(operation, { input });
    print(command, result, () => [describe(result)]);
  });
}

function describeErasedBlobs({ runs, sources, removed, shared, pending }: ErasedBlobs): string {
  return [
    `Erased ${plural(runs, 'run')}${sources > 0 ? ` and ${plural(sources, 'source')}` : ''}, and removed ${plural(removed, 'blob')}.`,
    shared > 0 && `Kept for other runs or cases that name them: ${shared}.`,
    pending > 0 &&
      `Left while a run is under way: ${pending}. A server, or "testimony retention apply", removes them after five minutes.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describePeriod({ days }: { days: number | null }): string {
  return days === null
    ? 'Everything is kept.'
    : `A run's blobs are erased ${plural(days, 'day')} after its end, and a source as long after it was read, unless a legal hold bars that.`;
}

function describeHold({ id, runId, reason, releasedAt }: LegalHold): string {
  return `${id}  ${releasedAt ? 'released' : 'in force'}  ${runId ? `run ${runId}` : 'every run'}  ${reason}`;
}

export function addErase(program: Command): void {
  program
    .command('erase')
    .description("erase a run's frames and raw model replies for good; its events stay")
    .argument('<run>')
    .requiredOption('--reason <text>', 'why')
    .action((runId: string, options: object, command: Command) =>
      carryOut(command, OPERATIONS.erase, { runId, ...options }, describeErasedBlobs),
    );
}

export function addRetention(program: Command): void {
  const retention = program
    .command('retention')
    .description('show how long blobs are kept')
    .action((_options: object, command: Command) => carryOut(command, OPERATIONS.show, {}, describePeriod));
  retention
    .command('set')
    .description('set how long blobs are kept, for old runs too')
    .argument('<days>', 'a number of days, or "forever"', (given) => ({
      days: given.toLowerCase() === 'forever' ? null : wholeNumber(given),
    }))
    .action((input: object, _options: object, command: Command) =>
      carryOut(command, OPERATIONS.set, input, describePeriod),
    );
  retention
    .command('apply')
    .description('erase now what has outlived the period, as a server does each minute')
    .action((_options: object, command: Command) => carryOut(command, OPERATIONS.apply, {}, describeErasedBlobs));
}

export function addHold(program: Command): void {
  const hold = program.command('hold').description('place, release and list legal holds, which bar erasure');
  hold
    .command('place')
    .description('hold a run or, with none named, every run')
    .argument('[run]')
    .requiredOption('--reason <text>', 'why')
    .action((runId: string | undefined, options: object, command: Command) =>
      carryOut(command, OPERATIONS.place, { runId, ...options }, describeHold),
    );
  hold
    .command('release')
    .description('release a hold')
    .argument('<hold>')
    .requiredOption('--reason <text>', 'why')
    .action((id: string, options: object, command: Command) =>
      carryOut(command, OPERATIONS.release, { id, ...options }, describeHold),
    );
  hold
    .command('list')
    .description('list every hold')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const holds = await api.askAll<LegalHold>(OPERATIONS.list);
        print(command, { holds }, () => (holds.length > 0 ? holds.map(describeHold) : ['There are no legal holds.']));
      }),
    );
}
