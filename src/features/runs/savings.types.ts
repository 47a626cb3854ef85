import { Float, Int, ObjectType } from '@nestjs/graphql';
import type { Repeats } from '../../domain/views/repeats.js';
import { Has } from '../api/fields.js';

@ObjectType('Savings', {
  description: 'What repeated steps took when a model carried them out. A step that a model took over saves nothing.',
})
export class SavingsType {
  @Has(() => Int, 'The steps that were repeated in full.') steps!: number;
  @Has(() => Int, 'The steps with a recording that a model took over.') handovers!: number;
  @Has(() => Float, 'The calls that were not made.') modelCalls!: number;
  @Has(() => String, 'US dollars, of those that had a price, as it was then.') costUsd!: string;
  @Has(() => Float, 'The time that they took.') durationMs!: number;
}

export function savingsOf({ pricedUsd, modelMs, ...counts }: Repeats): SavingsType {
  return { ...counts, costUsd: pricedUsd, durationMs: modelMs };
}
