import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor, type Type } from '@nestjs/common';
import { createUnionType, GqlExecutionContext, ObjectType } from '@nestjs/graphql';
import {
  type ExecutionResult,
  type FormattedExecutionResult,
  GraphQLError,
  type GraphQLFormattedError,
  type GraphQLResolveInfo,
  OperationTypeNode,
} from 'graphql';
import { catchError, type Observable, of, throwError } from 'rxjs';
import { Refusal, REFUSAL_CODES } from '../../domain/common/refusal.js';
import { explainQueryError } from '../../record/projections/query-errors.js';
import { reportFault } from '../platform/report-fault.js';
import { enumOf, Has } from './fields.js';
import { withoutValues } from './without-values.js';

const RefusalCodeEnum = enumOf('RefusalCode', 'Why something was refused.', REFUSAL_CODES, {
  LIKELY_PASSWORD: 'A case seems to hold a password. Send it again with `passwords: MAKE_SECRET` or `KEEP`.',
  NO_TEST_FOUND: 'A source is sound, but holds no test.',
  NEEDS_MODEL: 'A source can be read only by a parser model, and there is none.',
  RECORD_CHANGED: 'The record has grown since it was read, as when someone else has just reviewed the run.',
  RECORD_DAMAGED: 'Stored events or blobs fail their checks.',
  UNAVAILABLE: 'A passing outage. Send the same request again.',
  RATE_LIMITED: 'Too many requests. The message says how long to wait.',
});

@ObjectType('Refusal', { description: 'Something was not carried out.' })
export class RefusalType {
  @Has(() => RefusalCodeEnum, 'The kind of refusal, for programs.') code!: string;
  @Has(() => String, 'Why, and what to do, for people.') message!: string;
}

/** The result of a mutation: what it made or changed, or a refusal. */
export function orRefusal(name: string, type: Type): object {
  return createUnionType({
    name: `${name}Result`,
    description: `The ${name}, or why the mutation was refused.`,
    types: () => [type, RefusalType] as const,
    resolveType: (value: unknown) => (value instanceof RefusalType ? RefusalType : type),
  }) as object;
}

/** GraphQL would throw an `Error` that a resolver returns. */
function asResult({ code, message }: Refusal): RefusalType {
  return Object.assign(new RefusalType(), { code, message });
}

/** Handlers throw their refusals. A mutation hands them to its caller as a value. */
@Injectable()
export class RefusalsAsResults implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const info =
      context.getType<string>() === 'graphql'
        ? GqlExecutionContext.create(context).getInfo<GraphQLResolveInfo>()
        : null;
    if (info?.operation.operation !== OperationTypeNode.MUTATION) return next.handle();
    return next
      .handle()
      .pipe(catchError((error: unknown) => (error instanceof Refusal ? of(asResult(error)) : throwError(() => error))));
  }
}

/** What a caller is told of an error. A fault of ours goes to the server's log, since its text could hold anything. */
export function explain(thrown: unknown): { code: string; message: string } {
  const error = explainQueryError(thrown);
  if (error instanceof Refusal) return { code: error.code, message: error.message };
  reportFault(error);
  return { code: 'INTERNAL_SERVER_ERROR', message: "Testimony failed unexpectedly. The cause is in the server's log." };
}

export function formatError(formatted: GraphQLFormattedError, error: unknown): GraphQLFormattedError {
  const cause = error instanceof GraphQLError ? error.originalError : error;
  if (!cause || cause instanceof GraphQLError) return { ...formatted, message: withoutValues(formatted.message) };
  const { code, message } = explain(cause);
  return { ...formatted, message, extensions: { code } };
}

export function formatResult({ data, errors }: ExecutionResult): FormattedExecutionResult {
  return { data, errors: errors?.map((error) => formatError(error.toJSON(), error)) };
}
