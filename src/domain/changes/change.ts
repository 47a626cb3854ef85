import type { Aggregate } from '../log/aggregate.js';
import type { ChangeDefinition, ChangeEvent, RequiredCase } from './change-events.js';

export interface Change {
  /** As it was first written. Null until anything has been recorded of the change. */
  readonly reference: string | null;
  readonly definition: ChangeDefinition;
  /** Cases that it once named, and no longer does. */
  readonly dropped: readonly RequiredCase[];
  readonly announced: readonly string[];
  /** Cases of the suites that were started for it. */
  readonly inSuites: readonly RequiredCase[];
}

export const change: Aggregate<Change, ChangeEvent> = {
  initial: {
    reference: null,
    definition: { title: null, cases: [], build: null, environment: null },
    dropped: [],
    announced: [],
    inSuites: [],
  },
  evolve(state, { type, data }) {
    const reference = state.reference ?? data.reference;
    if (type === 'RunAnnounced') return { ...state, reference, announced: [...state.announced, data.runId] };
    if (type === 'CasesAnnounced') return { ...state, reference, inSuites: [...state.inSuites, ...data.cases] };
    const named = new Set(data.after.cases.map(({ id }) => id));
    const dropped = [...state.dropped, ...data.before.cases].filter(({ id }) => !named.has(id));
    return { ...state, reference, definition: data.after, dropped };
  },
};

export function announce({ announced }: Change, reference: string, runId: string): ChangeEvent[] {
  return announced.includes(runId) ? [] : [{ type: 'RunAnnounced', data: { reference, runId } }];
}

export function announceCases({ inSuites }: Change, reference: string, given: readonly RequiredCase[]): ChangeEvent[] {
  const known = new Set(inSuites.map(({ id }) => id));
  const cases = given.filter(({ id }) => !known.has(id) && known.add(id)).map(({ id, title }) => ({ id, title }));
  return cases.length > 0 ? [{ type: 'CasesAnnounced', data: { reference, cases } }] : [];
}

export function define(known: Change, reference: string, changed: Partial<ChangeDefinition>): ChangeEvent[] {
  const { definition: before } = known;
  const after = { ...before, ...changed };
  const isSame = known.reference !== null && JSON.stringify(before) === JSON.stringify(after);
  return isSame ? [] : [{ type: 'ChangeDefined', data: { reference, before, after } }];
}
