import { z } from 'zod';
import { Json } from './workflow.js';

/** How far a run of a workflow has got. */
export interface Trace {
  /** Each node's latest value: the body of a response, a person's reply, a model's answer. */
  readonly values: Readonly<Record<string, Json>>;
  /** What each node last sent: its request, question or prompt. */
  readonly sent: Readonly<Record<string, Json>>;
  readonly status: Readonly<Record<string, number>>;
  /** How often each node has been completed, so 0 of one that has not run. */
  readonly visits: Readonly<Record<string, number>>;
}

export const RESERVED_NAMES = ['input', 'run'];

export type Scope = Readonly<Record<string, unknown>>;

/** All that an expression can read. */
export function scopeOf(input: Record<string, Json>, { values, sent, status, visits }: Trace, remembered = {}): Scope {
  return { ...values, input, run: { sent, status, visits, remembered } };
}

export const Evaluation = z.union([
  z.object({ expression: z.string(), error: z.string() }),
  // `left`: of a comparison that is false, what its left side was.
  z.object({ expression: z.string(), value: Json, left: Json.optional() }),
]);
export type Evaluation = z.infer<typeof Evaluation>;

/** A condition is true or false. Anything else is an error, and never counts as either. */
export function truthOf(evaluation: Evaluation): boolean | { error: string } {
  if ('error' in evaluation) return evaluation;
  const { value } = evaluation;
  return typeof value === 'boolean' ? value : { error: `It gives ${JSON.stringify(value)}, not true or false` };
}
