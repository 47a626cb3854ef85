import type { ApolloServerPlugin } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { InMemoryLRUCache } from '@apollo/utils.keyvaluecache';
import type { ApolloDriverConfig } from '@nestjs/apollo';
import type { Request, Response } from 'express';
import { Kind } from 'graphql';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { withPlainFields } from '../api/plain-fields.js';
import { formatError, formatResult } from '../api/refusals.js';
import type { RequestContext } from '../api/request-context.js';
import { executeCompiled, isWorthCompiling, KEPT_OPERATIONS } from './compiled-operations.js';
import { limitExceededBy, PARSE_OPTIONS } from './query-limits.js';

function queryLimits(limits: InputLimits): ApolloServerPlugin {
  return {
    requestDidStart: () =>
      Promise.resolve({
        didResolveOperation({ schema, document, request: { operationName, variables } }) {
          const exceeded = limitExceededBy({ schema, document, operationName, variables }, limits);
          return exceeded ? Promise.reject(exceeded) : Promise.resolve();
        },
      }),
  };
}

/** Apollo leaves the errors of a plugin's answer as they are. */
const compileQueries: ApolloServerPlugin<RequestContext> = {
  requestDidStart: () =>
    Promise.resolve({
      async responseForOperation({ schema, document, request: { operationName, variables }, contextValue, response }) {
        const args = { schema, document, operationName, variableValues: variables, contextValue };
        if (!isWorthCompiling(args)) return null;
        return {
          http: response.http,
          body: { kind: 'single', singleResult: formatResult(await executeCompiled(args)) },
        };
      },
    }),
};

/** Monitoring knows an operation by the schema's names for its root fields. The caller's own names could hold anything. */
const nameFields: ApolloServerPlugin<RequestContext> = {
  requestDidStart: () =>
    Promise.resolve({
      didResolveOperation({ operation, contextValue }) {
        const fields = operation?.selectionSet.selections.filter((node) => node.kind === Kind.FIELD) ?? [];
        contextValue.seen.fields = [...new Set(fields.map(({ name }) => name.value))].join();
        return Promise.resolve();
      },
    }),
};

/** The context that the routes have put on the response, having authenticated the request. */
export function contextOn(response: Response): RequestContext {
  return response.locals.context as RequestContext;
}

export function apolloOptions(limits: InputLimits): Omit<ApolloDriverConfig, 'driver'> {
  return {
    autoSchemaFile: true,
    transformSchema: withPlainFields,
    graphiql: false,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    persistedQueries: false,
    documentStore: new InMemoryLRUCache({ max: KEPT_OPERATIONS }),
    // The server stops itself, after it has drained.
    stopOnTerminationSignals: false,
    parseOptions: PARSE_OPTIONS,
    formatError,
    context: ({ req }: { req: Request }) => contextOn(req.res!),
    plugins: [
      queryLimits(limits),
      nameFields,
      compileQueries,
      ApolloServerPluginCacheControlDisabled(),
      // Apollo would report to its maker if it found a key of theirs in the environment.
      ApolloServerPluginUsageReportingDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
    ],
  };
}
