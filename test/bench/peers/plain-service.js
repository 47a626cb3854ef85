// What a team would write in a day: Nest, Apollo and Emmett, with the part of our schema that the rows use.
// It checks no token, and has no hashes, projections or sealer.
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { ApolloServerPluginCacheControlDisabled } from '@apollo/server/plugin/disabled';
import { getPostgreSQLEventStore } from '@event-driven-io/emmett-postgresql';
import { ApolloDriver } from '@nestjs/apollo';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Args, GraphQLModule, Mutation, Parent, Query, ResolveField, Resolver, Subscription } from '@nestjs/graphql';
import { PubSub } from 'graphql-subscriptions';
import pg from 'pg';
import { connectionStringOf } from '../support/peer-process.js';

const { connection, publish } = JSON.parse(process.argv[2]);
const connectionString = connectionStringOf(connection);
const store = getPostgreSQLEventStore(connectionString, {
  connectionOptions: { pool: new pg.Pool({ connectionString, max: 10, idleTimeoutMillis: 0 }) },
  schema: { autoMigration: 'None' },
});
await store.schema.migrate();
const pubSub = new PubSub({ eventEmitter: new EventEmitter().setMaxListeners(0) });

const typeDefs = `
  input ReportOpenInput { agent: String!, title: String }
  input ReportedEntryInput { kind: String!, text: String, step: String, actionId: String, name: String }
  input ReportAppendInput { runId: ID!, offset: Int!, entries: [ReportedEntryInput!]! }
  type ReportReceipt { entries: Int! }
  type LogEntry {
    seq: Int!, type: String!, time: String!, reportedAt: String, step: String, text: String!, event: String!
    hash: String!, actorId: ID!
  }
  type Log { nodes: [LogEntry!]! }
  type Run { id: ID!, log(first: Int!): Log! }
  type RunUpdate { cursor: String!, entries: [LogEntry!]! }
  type Query { run(id: ID!): Run! }
  type Mutation { reportOpen(input: ReportOpenInput!): Run!, reportAppend(input: ReportAppendInput!): ReportReceipt! }
  type Subscription { runUpdated(id: ID!, after: String): RunUpdate! }`;

const actorId = randomUUID();
// The same number of bytes as ours sends.
const hash = '0'.repeat(64);
const entryOf = ({ type, data }, seq) => ({ ...data, seq, type: data.kind, event: type, hash, actorId });
const tell = (id, entries) => pubSub.publish(id, { runUpdated: { cursor: String(entries.at(-1).seq), entries } });

class Runs {
  async reportOpen({ input }) {
    const id = randomUUID();
    const data = { kind: 'SYSTEM', text: input.title, time: new Date().toISOString() };
    await store.appendToStream(id, [{ type: 'RunStarted', data }]);
    return { id };
  }

  async reportAppend({ input: { runId, offset, entries } }) {
    const time = new Date().toISOString();
    const events = entries.map((entry) => ({ type: 'EntryReported', data: { ...entry, time } }));
    await store.appendToStream(runId, events, { expectedStreamVersion: BigInt(offset + 1) });
    if (publish === 'after the append')
      await tell(
        runId,
        events.map((event, index) => entryOf(event, offset + index + 2)),
      );
    return { entries: offset + entries.length };
  }

  run({ id }) {
    return { id };
  }

  async log({ first }, { id }) {
    const { events } = await store.readStream(id, { maxCount: BigInt(first) });
    return { nodes: events.map((event, index) => entryOf(event, index + 1)) };
  }

  runUpdated({ id }) {
    return pubSub.asyncIterableIterator(id);
  }
}

// Decorators are applied by hand, since Node runs this file as it is.
const KINDS = { reportOpen: Mutation, reportAppend: Mutation, run: Query, log: ResolveField, runUpdated: Subscription };
for (const [name, Kind] of Object.entries(KINDS)) {
  Args()(Runs.prototype, name, 0);
  Kind(name)(Runs.prototype, name, Object.getOwnPropertyDescriptor(Runs.prototype, name));
}
Parent()(Runs.prototype, 'log', 1);
Resolver('Run')(Runs);

class App {}
const graphql = GraphQLModule.forRoot({
  driver: ApolloDriver,
  typeDefs,
  subscriptions: { 'graphql-ws': true },
  plugins: [ApolloServerPluginCacheControlDisabled()],
});
Module({ imports: [graphql], providers: [Runs] })(App);
const app = await NestFactory.create(App, { logger: ['error'] });
app.disable('etag');
app.useBodyParser('json', { limit: '2mb' });
await app.listen(0, '127.0.0.1');

if (publish === 'from the log') {
  const consumer = store.consumer({ pulling: { batchSize: 1_000 } });
  consumer.reactor({
    processorId: 'live',
    eachMessage: (event) => tell(event.metadata.streamName, [entryOf(event, Number(event.metadata.streamPosition))]),
  });
  void consumer.start();
}

process.on('message', async () => process.send(`${await app.getUrl()}/graphql`));
process.on('disconnect', () => process.exit());
process.send('ready');
