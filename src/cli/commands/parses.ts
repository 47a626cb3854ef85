import type { Command } from 'commander';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { CANCEL, costLine, PARSE, type ParseSummary } from '../client/source-parser.js';
import { wholeNumber } from '../shell/options.js';
import { oneLine, print } from '../shell/output.js';

const LIST = `query ($limit: Int!) { parses(first: $limit) { nodes { ${PARSE} startedAt erased } } }`;
const ERASE = `mutation ($id: ID!) { parseErase(id: $id) { ... on Parse { ${PARSE} erased } ${OR_REFUSAL} } }`;

export function addParses(program: Command): void {
  const parses = program.command('parses').description('list, cancel and erase the readings of sources');
  parses
    .command('list', { isDefault: true })
    .description('list the newest, with what each cost')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(({ limit }: { limit: number }, command: Command) =>
      withApi(command, async (api) => {
        const { nodes } = await api.ask<{ nodes: (ParseSummary & { startedAt: string })[] }>(LIST, { limit });
        const lines = nodes.map(
          (one) => `${one.id}  ${one.startedAt}  ${one.state.padEnd(9)}  ${oneLine(one.name)} (${costLine(one)})`,
        );
        print(command, { parses: nodes }, () => (lines.length > 0 ? lines : ['There are no parses.']));
      }),
    );
  const acts = [
    ['cancel', 'stop one that is under way', CANCEL, 'Cancelled.'],
    ['erase', 'remove its source and frames for good; cases in the library stay', ERASE, 'Erased.'],
  ] as const;
  for (const [name, description, mutation, done] of acts) {
    parses
      .command(name)
      .description(description)
      .argument('<parse>')
      .action((id: string, _options: object, command: Command) =>
        withApi(command, async (api) => print(command, await api.ask<object>(mutation, { id }), () => [done])),
      );
  }
}
