import {
  createSourceEventStream,
  execute,
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  getVariableValues,
  OperationTypeNode,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';

/** A client that writes its ids into each query never repeats one, and each that is kept takes some 50 KB. */
export const KEPT_OPERATIONS = 150;

const compiled = new LRUCache<string, CompiledQuery>({
  max: KEPT_OPERATIONS,
  maxSize: 2 ** 22,
  sizeCalculation: (_query, key) => key.length,
});

/** Turns a valid operation into a function, once. That gives long lists much faster than the interpreter does. */
function compile({ schema, document, operationName }: ExecutionArgs): CompiledQuery {
  const key = `${operationName ?? ''} ${document.loc!.source.body}`;
  const query = compiled.get(key) ?? compileQuery(schema, document, operationName ?? undefined);
  if (!isCompiledQuery(query)) throw query.errors![0]!;
  compiled.set(key, query);
  return query;
}

/** A mutation gives too little to gain by compiling. The interpreter also words what is wrong with variables. */
export function isWorthCompiling({ schema, document, operationName, variableValues }: ExecutionArgs): boolean {
  const operation = getOperationAST(document, operationName);
  return (
    operation?.operation === OperationTypeNode.QUERY &&
    // Each error quotes the whole value, so listing them all would take quadratic time.
    !getVariableValues(schema, operation.variableDefinitions ?? [], variableValues ?? {}, { maxErrors: 1 }).errors
  );
}

export function executeCompiled(args: ExecutionArgs): ExecutionResult | Promise<ExecutionResult> {
  return compile(args).query(undefined, args.contextValue, args.variableValues);
}

export function executeFastest(args: ExecutionArgs): ExecutionResult | Promise<ExecutionResult> {
  return isWorthCompiling(args) ? executeCompiled(args) : execute(args);
}

/** The compiler's own `subscribe` would give the resolver the operation's variables in place of its arguments. */
export async function subscribeCompiled(
  args: ExecutionArgs,
): Promise<AsyncIterableIterator<ExecutionResult> | ExecutionResult> {
  const source = await createSourceEventStream(args);
  if (!(Symbol.asyncIterator in source)) return source;
  const [payloads, { query }] = [source[Symbol.asyncIterator](), compile(args)];
  const results: AsyncIterableIterator<ExecutionResult> = {
    [Symbol.asyncIterator]: () => results,
    async next() {
      const next = await payloads.next();
      return next.done ? next : { value: await query(next.value, args.contextValue, args.variableValues) };
    },
    return: async () => (await payloads.return?.(), { done: true, value: undefined }),
  };
  return results;
}
