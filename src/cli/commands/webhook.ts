import type { Command } from 'commander';
import { Topic } from '../../domain/webhooks/webhooks.js';
import { OR_REFUSAL, withApi } from '../client/api.js';
import { enumValue, wholeNumber } from '../shell/options.js';
import { oneLine, print, tell } from '../shell/output.js';

const WEBHOOK = 'id name origin topics createdAt removedAt';
const SECRET = `... on WebhookSecret { secret webhook { ${WEBHOOK} } } ${OR_REFUSAL}`;
const DELIVERY = 'id topic runId suiteId createdAt state nextAttemptAt attempts { time status problem durationMs }';
const CREATE = `mutation ($input: WebhookCreateInput!) { webhookCreate(input: $input) { ${SECRET} } }`;
const ROTATE = `mutation ($id: ID!) { webhookRotateSecret(id: $id) { ${SECRET} } }`;
const REMOVE = `mutation ($id: ID!) { webhookRemove(id: $id) { ... on Webhook { ${WEBHOOK} } ${OR_REFUSAL} } }`;
const REDELIVER = `mutation ($id: ID!) { webhookRedeliver(deliveryId: $id) { ... on Delivery { ${DELIVERY} } ${OR_REFUSAL} } }`;
const LIST = `query ($after: String) { webhooks(first: 500, after: $after) { nodes { ${WEBHOOK} } pageInfo { hasNextPage endCursor } } }`;
const DELIVERIES = `query ($id: ID!, $first: Int!, $state: DeliveryState) {
  webhookDeliveries(webhookId: $id, first: $first, state: $state) { nodes { ${DELIVERY} } }
}`;

type Webhook = Record<'id' | 'origin', string> & Record<'name' | 'removedAt', string | null> & { topics: string[] };
type Delivery = Record<'id' | 'topic' | 'createdAt' | 'state', string> &
  Record<'runId' | 'suiteId', string | null> & { attempts: { problem: string | null }[] };

function describe({ id, name, origin, topics, removedAt }: Webhook): string {
  return `${id}  ${origin}  ${topics.join(',')}${name ? `  ${oneLine(name)}` : ''}${removedAt ? `  (removed ${removedAt})` : ''}`;
}

function describeDelivery({ id, createdAt, topic, runId, suiteId, state, attempts }: Delivery): string {
  return `${id}  ${createdAt}  ${topic.padEnd(15)}  ${runId ?? suiteId}  ${state.padEnd(9)}  ${attempts.at(-1)?.problem ?? ''}`.trimEnd();
}

function printSecret(command: Command, mutation: string, variables: object): Promise<void> {
  return withApi(command, async (api) => {
    const { secret, webhook } = await api.ask<{ secret: string; webhook: Webhook }>(mutation, variables);
    tell(`${describe(webhook)}\nIts signing secret is shown only this once.`);
    print(command, { secret, ...webhook }, () => [secret]);
  });
}

function printResult<Result extends object>(mutation: string, line: (result: Result) => string) {
  return (id: string, _options: object, command: Command): Promise<void> =>
    withApi(command, async (api) => {
      const result = await api.ask<Result>(mutation, { id });
      print(command, result, () => [line(result)]);
    });
}

export function addWebhook(program: Command): void {
  const webhooks = program.command('webhook').description('have a server tell other systems of runs');
  webhooks
    .command('add')
    .description('add one, and print its signing secret')
    .argument('<url>')
    .option('--name <name>', 'what it is for')
    .option('--on <topics>', `if not all of ${Topic.options.join(',')}`, (given, earlier: string[] = []) => [
      ...earlier,
      ...given.split(',').map((topic) => enumValue(topic, Topic.options)),
    ])
    .action((url: string, { name, on: topics }: { name?: string; on?: string[] }, command: Command) =>
      printSecret(command, CREATE, { input: { url, name, ...(topics && { topics }) } }),
    );
  webhooks
    .command('list')
    .description('list them')
    .action((_options: object, command: Command) =>
      withApi(command, async (api) => {
        const all = await api.askAll<Webhook>(LIST);
        print(command, { webhooks: all }, () => (all.length > 0 ? all.map(describe) : ['There are no webhooks.']));
      }),
    );
  webhooks
    .command('rotate')
    .description('print a new signing secret; the old one signs beside it for a day')
    .argument('<id>')
    .action((id: string, _options: object, command: Command) => printSecret(command, ROTATE, { id }));
  webhooks.command('remove').description('remove one').argument('<id>').action(printResult(REMOVE, describe));
  webhooks
    .command('deliveries')
    .description("list a webhook's newest deliveries")
    .argument('<id>')
    .option('--failed', 'only those that were given up')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action((id: string, { failed, limit }: { failed?: boolean; limit: number }, command: Command) =>
      withApi(command, async (api) => {
        const { nodes } = await api.ask<{ nodes: Delivery[] }>(DELIVERIES, {
          id,
          first: limit,
          state: failed && 'FAILED',
        });
        print(command, { deliveries: nodes }, () =>
          nodes.length > 0 ? nodes.map(describeDelivery) : ['There are no such deliveries.'],
        );
      }),
    );
  webhooks
    .command('redeliver')
    .description('have a delivery tried again now')
    .argument('<delivery>')
    .action(printResult(REDELIVER, describeDelivery));
}
