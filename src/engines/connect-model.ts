import { ModelFailure, type ModelClient, type Provider } from '../domain/models/model.js';
import type { Guard } from './agent/ask.js';
import type { Dialect } from './agent/dialect.js';
import type { ParserAnswer, ParserRequest } from './parser/ask-parser.js';
import { endpointOf, type Connection, type Endpoint } from './transport/endpoint.js';
import { guardedCall } from './transport/guarded-call.js';

export interface ConnectedModel extends ModelClient {
  /** Reads cases from a piece of a source. Throws a `ModelFailure` when no reply came. */
  extract(request: ParserRequest, signal: AbortSignal): Promise<ParserAnswer>;
  /** Proves the key and the address, and the model if one is named. Throws a `ModelFailure`. */
  test(model?: string): Promise<void>;
}

// A local model may be slow, but Node's fetch waits no longer than five minutes for a reply to start.
const TIMEOUT_MS: Record<Provider, number> = { anthropic: 180_000, openai: 180_000, chat: 290_000 };
const TEST_TIMEOUT_MS = 60_000;

const DIALECTS: Record<Provider, (endpoint: Endpoint) => Promise<Dialect<unknown>>> = {
  anthropic: async (endpoint) => (await import('./anthropic/dialect.js')).anthropicDialect(endpoint),
  openai: async (endpoint) => (await import('./openai/dialect.js')).openAiDialect(endpoint),
  chat: async (endpoint) => (await import('./chat/dialect.js')).chatDialect(endpoint),
};

/** Never fails, and loads no SDK: a missing key or a bad address is a `ModelFailure` of the first call. */
export function connectModel(connection: Connection): Promise<ConnectedModel> {
  let opened: Promise<{ endpoint: Endpoint; dialect: Dialect<unknown> }> | undefined;
  const open = (): NonNullable<typeof opened> =>
    (opened ??= (async () => {
      const endpoint = endpointOf(connection);
      return { endpoint, dialect: await DIALECTS[connection.provider](endpoint) };
    })());

  const guard =
    (endpoint: Endpoint, signal: AbortSignal): Guard =>
    (call) =>
      guardedCall(call, { endpoint, timeoutMs: connection.timeoutMs ?? TIMEOUT_MS[connection.provider], signal });

  return Promise.resolve({
    async ask(request, signal) {
      const { endpoint, dialect } = await open();
      return (await import('./agent/ask.js')).ask(dialect, request, guard(endpoint, signal));
    },
    async extract(request, signal) {
      const { endpoint, dialect } = await open();
      return (await import('./parser/ask-parser.js')).askParser(dialect, request, guard(endpoint, signal));
    },
    async test(model) {
      const { endpoint, dialect } = await open();
      const timeoutMs = connection.timeoutMs ?? TEST_TIMEOUT_MS;
      await guardedCall((signal) => probe(dialect, model, signal), { endpoint, timeoutMs });
    },
  });
}

// A model is asked, not looked up: lists leave out Azure's deployments, and say nothing of an account's credit.
async function probe(dialect: Dialect<unknown>, model: string | undefined, signal: AbortSignal): Promise<void> {
  if (model !== undefined) {
    const pixel = { width: 1, height: 1 };
    dialect.read(await dialect.send(dialect.probeBody(model), signal), { device: pixel, image: pixel });
  } else if (!(await dialect.listModels(signal)).length) {
    throw new ModelFailure('rejected', 'The server lists no models. Check the address.');
  }
}
