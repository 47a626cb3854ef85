import { clientOf } from './api-client.js';
import { startPeer } from './peer-process.js';
import { served } from './served.js';

/**
 * A row that takes the same samples of the built server and of the plain service, on the same cluster.
 * `sampler(api, context)` readies one side and gives its sampling function. `publish` says when the peer publishes.
 */
export function apiRow({ publish, sampler, ...row }) {
  return {
    ...row,
    async prepare(context) {
      const { record, defer } = context;
      await record.pool.query('create database plain');
      const connection = { ...record.connection, database: 'plain' };
      const askUrl = await startPeer('plain-service.js', { connection, publish }, defer);
      const [ours, plain] = [await served(context), clientOf(await askUrl({}), 'none', defer)];
      return {
        ours: await sampler({ ...ours, catchUp: () => catchUp(ours, record) }, context),
        peers: { 'Nest, Apollo and Emmett': await sampler({ ...plain, isPeer: true, catchUp() {} }, context) },
      };
    },
  };
}

/** Resolves once every projection has the newest event, and a signed checkpoint covers it. */
async function catchUp({ ask }, { pool }) {
  await ask('{ runs(first: 1) { nodes { id } } decisionHistory(first: 0) { nodes { id } } checkpoint { size } }');
  const behind = 'select from projection_positions where position::bigint < (select max(position) from events)';
  while ((await pool.query(behind)).rowCount > 0) await new Promise((resolve) => setTimeout(resolve, 5));
}
