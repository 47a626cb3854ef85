import type { IncomingMessage } from 'node:http';
import { GraphQLError, type GraphQLSchema, parse, validate } from 'graphql';
import { CloseCode, type Context, type Disposable } from 'graphql-ws';
import { type Extra, useServer } from 'graphql-ws/use/ws';
import { WebSocketServer } from 'ws';
import { isRefusal } from '../../domain/common/refusal.js';
import { formatResult } from '../api/refusals.js';
import { RequestContext } from '../api/request-context.js';
import { executeFastest, subscribeCompiled } from './compiled-operations.js';
import type { Credentials } from './gatekeeper.js';
import type { Serving } from './operator-routes.js';
import { isFromAllowedPage, originOf } from './origin.js';
import { limitExceededBy, PARSE_OPTIONS, tooLarge } from './query-limits.js';

const TRY_AGAIN_LATER = 1013;

function credentialsOf({ connectionParams }: Context<Record<string, unknown> | undefined, Extra>): Credentials {
  const { authorization, Authorization, token, workspace, session } = connectionParams ?? {};
  return {
    authorization: authorization ?? Authorization ?? (typeof token === 'string' && `Bearer ${token}`),
    workspace,
    session,
  };
}

/** `graphql-ws` waits for each message to be sent before it takes the next, so a slow client costs no memory. */
export function serveWebSockets(
  schema: GraphQLSchema,
  { platform: { config }, settings, gatekeeper }: Serving,
): Disposable & { sockets: WebSocketServer } {
  const { limits } = config;
  const sockets = new WebSocketServer({
    noServer: true,
    path: '/graphql',
    maxPayload: limits.requestBytes,
    verifyClient: ({ req }: { req: IncomingMessage }, verdict) =>
      verdict(isFromAllowedPage(req, config, settings.corsOrigins), 403),
  });
  const served = useServer(
    {
      execute: executeFastest,
      subscribe: subscribeCompiled,
      async onConnect(connection) {
        const { socket, request } = connection.extra;
        try {
          const principal = await gatekeeper.admit(request, credentialsOf(connection));
          const lapsed = (why: string): void => socket.close(CloseCode.Forbidden, why);
          // Each operation is authenticated again, so whatever was taken before this is heard of cannot be used.
          if (socket.readyState !== socket.OPEN) return true;
          socket.once('close', gatekeeper.authenticator.onLapse(principal, lapsed));
          const key = gatekeeper.sessionKeyIn(request, credentialsOf(connection));
          if (key)
            socket.once(
              'close',
              gatekeeper.sessions.onClose(key, () => lapsed('The session has ended.')),
            );
          return true;
        } catch (error) {
          if (isRefusal(error, 'UNAVAILABLE') || isRefusal(error, 'RATE_LIMITED'))
            socket.close(TRY_AGAIN_LATER, error.code);
          return false;
        }
      },
      async onSubscribe(connection, _id, { query, operationName, variables }) {
        try {
          if (Object.keys(connection.subscriptions).length > limits.subscriptionsPerConnection) {
            throw tooLarge(`A connection may have ${limits.subscriptionsPerConnection} subscriptions. End one first.`);
          }
          const principal = await gatekeeper.admit(connection.extra.request, credentialsOf(connection));
          const document = parse(query, PARSE_OPTIONS);
          const invalid = validate(schema, document);
          if (invalid.length > 0) return invalid;
          const exceeded = limitExceededBy({ schema, document, operationName, variables }, limits);
          if (exceeded) throw exceeded;
          const contextValue = new RequestContext(principal, originOf(connection.extra.request, config));
          return { schema, document, operationName, variableValues: variables, contextValue };
        } catch (error) {
          return [error instanceof GraphQLError ? error : new GraphQLError('', { originalError: error as Error })];
        }
      },
      onError: (_connection, _id, _payload, errors) => formatResult({ errors }).errors,
      onNext: (_connection, _id, _payload, _args, result) => (result.errors ? formatResult(result) : undefined),
    },
    sockets,
  );
  // `ws` itself closes a socket that sends too much or nonsense. `graphql-ws` would also log that as a fault of ours.
  sockets.on('connection', (socket) => socket.removeAllListeners('error').on('error', () => undefined));
  return { ...served, sockets };
}
