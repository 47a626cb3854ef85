import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { ENTRY_TYPES, LOG_VIEWS } from '../../domain/views/action-log.js';
import { type Api, type Connection, withApi } from '../client/api.js';
import { enumOption, enumValue } from '../shell/options.js';
import { oneLine, print } from '../shell/output.js';

const PAGE = `query ($id: ID!, $after: String, $types: [EntryType!], $step: String, $view: LogView! = RAW) {
  run(id: $id) {
    id title state status verdict finalVerdict
    log(first: 5000, after: $after, types: $types, step: $step, view: $view) {
      nodes {
        seq type time step text event hash actorId
        command { actionId kind text coordinates { x y } engine }
        result { actionId completed problem }
        frame { blob width height }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
}`;

type Entry = Record<'type' | 'time' | 'text', string> & { seq: number; step: string | null };
type Run = Record<'id' | 'title' | 'state', string> & { status: string | null };
type Paged = Run & { log: Connection<Entry> };

async function readLog(api: Api, variables: object): Promise<Run & { entries: Entry[] }> {
  let entries: Entry[] = [];
  for (let after: string | null = null; ;) {
    const { log, ...run }: Paged = await api.ask<Paged>(PAGE, { ...variables, after });
    entries = entries.concat(log.nodes);
    if (!log.pageInfo.hasNextPage) return { ...run, entries };
    after = log.pageInfo.endCursor;
  }
}

function describe({ seq, time, type, step, text }: Entry): string {
  const margin = `${String(seq).padStart(4)}  ${time.slice(11, 23)}  ${type.padEnd(11)}  ${(step ?? '').padEnd(15)}  `;
  return margin + text.replaceAll('\n', `\n${' '.repeat(margin.length)}`);
}

export function addLog(program: Command): void {
  program
    .command('log')
    .description("show a run's action log")
    .argument('<run>')
    .option('--type <types>', `only these, separated by commas: ${ENTRY_TYPES.join(', ')}`, (given) =>
      given.split(',').map((type) => enumValue(type, ENTRY_TYPES)),
    )
    .option('--step <key>', 'only this step, such as step-2 or just 2', (given) => given.replace(/^\d+$/, 'step-$&'))
    .addOption(enumOption('--view <view>', 'how much to show', LOG_VIEWS))
    .option('--raw', 'print the whole record as JSON, whatever the filters')
    .action((id: string, { type: types, raw, ...filters }: { type?: string[]; raw?: boolean }, command: Command) =>
      withApi(command, async (api) => {
        if (raw) {
          const { recordUrl } = await api.ask<{ recordUrl: string }>(
            'query ($id: ID!) { run(id: $id) { recordUrl } }',
            { id },
          );
          return pipeline(api.transport.download(recordUrl), process.stdout, { end: false });
        }
        const run = await readLog(api, { id, types, ...filters });
        print(command, run, () => [
          `${oneLine(run.title)}: ${run.status ?? run.state} (times are UTC)`,
          ...(run.entries.length > 0 ? run.entries.map(describe) : ['No entry fits the filters.']),
        ]);
      }),
    );
}
