import type { Command } from 'commander';
import { DEFAULT_INPUT_LIMITS } from '../../domain/common/input-limits.js';
import { withApi } from '../client/api.js';
import { wholeNumber } from '../shell/options.js';
import { oneLine, print } from '../shell/output.js';

const RUNS = `query ($first: Int!, $after: String, $filter: RunFilter, $order: RunOrder!) {
  runs(first: $first, after: $after, filter: $filter, order: $order) {
    nodes { id title origin startedAt state status verdict reviewState finalVerdict }
    pageInfo { hasNextPage endCursor }
  }
}`;

type Listed = Record<'id' | 'title' | 'origin' | 'startedAt' | 'state' | 'reviewState', string> & {
  status: string | null;
};

export function addRuns(program: Command): void {
  program
    .command('runs')
    .description('list the newest runs')
    .option('--to-review', 'only those that wait for a sign-off, riskiest first')
    .option('--worker <name>', 'only those that this worker was given')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(({ limit, toReview, worker }: { limit: number; toReview?: boolean; worker?: string }, command: Command) =>
      withApi(command, async (api) => {
        const asked = {
          first: Math.min(limit, DEFAULT_INPUT_LIMITS.listPage),
          order: toReview ? 'RISKIEST' : 'NEWEST',
          filter: { reviewState: toReview && ['PENDING'], worker },
        };
        const nodes = await api.askAll<Listed>(RUNS, asked, limit);
        const line = (run: Listed): string =>
          `${run.id}  ${run.startedAt}  ${(run.status ?? run.state).padEnd(7)}  ${run.reviewState.padEnd(10)}  ${run.origin === 'REPORTED' ? '(reported) ' : ''}${oneLine(run.title)}`;
        print(command, { runs: nodes }, () => (nodes.length > 0 ? nodes.map(line) : ['There are no such runs.']));
      }),
    );
}
