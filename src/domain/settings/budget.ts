import { z } from 'zod';
import type { Aggregate } from '../log/aggregate.js';
import type { EventOf, StreamRef } from '../log/event.js';
import { addUsd, Usd } from '../models/cost.js';

export const BUDGET_EVENTS = {
  /** On a call of a run, or of a parse. */
  BudgetSpent: z.object({
    runId: z.string().optional(),
    parseId: z.string().optional(),
    callId: z.string(),
    costUsd: Usd,
  }),
};
export type BudgetEvent = EventOf<typeof BUDGET_EVENTS>;

/** All of a workspace's runs spend in one stream, so each sees what the others have spent. A month is in UTC. */
export function budgetStream(workspace: string, at: Date): StreamRef {
  return { workspace, stream: `budget-${workspace}-${at.toISOString().slice(0, 7)}` };
}

export const monthlySpending: Aggregate<string, BudgetEvent> = {
  initial: '0',
  longLived: true,
  evolve: (spent, { data }) => addUsd(spent, data.costUsd),
};
