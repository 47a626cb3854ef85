import type { TypedDocumentString } from './generated.js';
import { callForJson, Problem, problemIn, type Reply } from './http.js';

export type Operation<Result, Variables> = TypedDocumentString<Result, Variables>;

type Refusal = { __typename: 'Refusal'; code: string; message: string };
export type Accepted<Result> = Exclude<Result[keyof Result], { __typename: 'Refusal' }>;

export async function ask<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  signal?: AbortSignal,
): Promise<Result> {
  const json = { query: String(operation), variables };
  const reply = await callForJson<Reply<Result>>('/graphql', { json, signal });
  const problem = problemIn(reply);
  if (problem) throw problem;
  return reply.data!;
}

/** Gives a mutation's result, and throws its refusal. */
export async function mutate<Result extends object, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
): Promise<Accepted<Result>> {
  const [result] = Object.values(await ask(operation, variables)) as [Partial<Refusal>];
  if (result.__typename === 'Refusal') throw new Problem(result.code!, result.message!);
  return result as Accepted<Result>;
}

/** The server may know itself by another address than the one that the browser uses. */
export function onThisServer(link: string): string {
  const { pathname, search } = new URL(link);
  return pathname + search;
}

/** Links are signed and short-lived, so ask for one just before this. The server sends each as an attachment. */
export function download(link: string): void {
  Object.assign(document.createElement('a'), { href: onThisServer(link), download: '' }).click();
}

/** One for each thing that a person means to create, so that sending it twice makes one. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
