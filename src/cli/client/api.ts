import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { FormattedExecutionResult } from 'graphql';
import { isRefusal, Refusal, type RefusalCode } from '../../domain/common/refusal.js';
import { Config } from '../../features/platform/config.js';
import { withRecord } from './local-record.js';
import { refusalIn } from './results.js';
import type { Transport } from './transport.js';

/** Goes in the selection of every mutation. */
export const OR_REFUSAL = '... on Refusal { refused: code message }';

export interface Connection<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

const RETRY_MS = 1_000;
const RETRIES = 60;

/** The value of an operation's one root field. */
function valueOf<Value>(result: FormattedExecutionResult): Value {
  if (result.errors) throw refusalIn(result);
  const [value] = Object.values(result.data!) as [{ refused?: RefusalCode; message: string } | null];
  if (value?.refused) throw new Refusal(value.refused, value.message);
  return value as Value;
}

/** Commands are clients of the GraphQL API, so they behave the same on a data folder and on a server. */
export class Api {
  constructor(readonly transport: Transport) {}

  async ask<Value>(query: string, variables: object = {}): Promise<Value> {
    return valueOf(await this.transport.request(query, variables));
  }

  /** Every page of a connection, or its first `most` nodes, for a query that takes `$after`. */
  async askAll<Node>(query: string, variables: object = {}, most = Infinity): Promise<Node[]> {
    const nodes: Node[] = [];
    for (let after: string | null = null; ;) {
      const page: Connection<Node> = await this.ask(query, { ...variables, after });
      nodes.push(...page.nodes);
      if (!page.pageInfo.hasNextPage || nodes.length >= most) return nodes.slice(0, most);
      after = page.pageInfo.endCursor;
    }
  }

  async *follow<Value>(query: string, variables: object): AsyncGenerator<Value> {
    for await (const result of this.transport.subscribe(query, variables)) yield valueOf(result);
  }

  /** For a subscription that takes `$id` and `$after`. It goes on from its cursor after a lost connection. */
  async *updatesOf<Update extends { cursor: string }>(query: string, id: string): AsyncGenerator<Update> {
    let after: string | null = null;
    for (let failures = 0; ; failures++) {
      try {
        for await (const update of this.follow<Update>(query, { id, after }) as AsyncIterable<Update>) {
          yield update;
          after = update.cursor;
          failures = 0;
        }
      } catch (error) {
        if (!isRefusal(error, 'UNAVAILABLE') || failures >= RETRIES) throw error;
      }
      await sleep(RETRY_MS);
    }
  }
}

async function connect(command: Command): Promise<Api> {
  const { server, workspace } = command.optsWithGlobals<{ server?: string; workspace?: string }>();
  if (server) {
    const { connectTo } = await import('./logins.js');
    return new Api(await connectTo(server, workspace));
  }
  const config = new Config();
  const local = await withRecord(
    config,
    () => import('../../features/app/in-process.js'),
    ({ InProcessApi }, record) => InProcessApi.open(config, record, workspace),
  );
  return new Api(local);
}

const shared = new Map<Command, Promise<Api> | null>();

/** Lets `work` use the API several times over one connection, which is made only if it is needed. */
export async function sharingApi(command: Command, work: () => Promise<void>): Promise<void> {
  shared.set(command, null);
  try {
    await work();
  } finally {
    const api = await shared.get(command)?.catch(() => null);
    shared.delete(command);
    await api?.transport.close();
  }
}

export async function withApi(command: Command, use: (api: Api) => Promise<void>): Promise<void> {
  if (!shared.has(command)) return sharingApi(command, () => withApi(command, use));
  const connecting = shared.get(command) ?? connect(command);
  shared.set(command, connecting);
  await use(await connecting);
}
