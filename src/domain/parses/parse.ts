import { Refusal } from '../common/refusal.js';
import type { Aggregate } from '../log/aggregate.js';
import type { Recorded } from '../log/event.js';
import { addUsd, totalTokens } from '../models/cost.js';
import {
  type ParseData,
  type ParseEvent,
  parseIdOf,
  type ParseStage,
  type PieceEvent,
  type SourceKind,
} from './parse-events.js';

export const PARSE_STATES = ['WORKING', 'FINISHED', 'FAILED', 'CANCELLED'] as const;

/** The reading of one source into cases. */
export interface Parse {
  readonly id: string;
  readonly kind: SourceKind;
  readonly name: string;
  readonly state: (typeof PARSE_STATES)[number];
  readonly stage: ParseStage | null;
  readonly percent: number | null;
  readonly startedAt: string;
  readonly startedBy: string;
  readonly lastHeardAt: string;
  readonly endedAt: string | null;
  readonly modelCalls: number;
  readonly tokens: number;
  /** Null once a model with no known price has been called. */
  readonly costUsd: string | null;
  readonly finished: ParseData<'ParseFinished'> | null;
  readonly failure: ParseData<'ParseFailed'> | null;
  readonly erased: boolean;
}

export const SIGN_OF_LIFE_MS = 30_000;
const SILENCE_MS = 4 * SIGN_OF_LIFE_MS;

function evolve(parse: Parse | null, event: Recorded<ParseEvent>): Parse {
  const { time } = event;
  if (event.type === 'ParseStarted') {
    return {
      ...event.data,
      id: parseIdOf(event)!,
      ...{ state: 'WORKING', stage: 'READING', percent: null },
      ...{ startedAt: time, startedBy: event.actor, lastHeardAt: time, endedAt: null },
      ...{ modelCalls: 0, tokens: 0, costUsd: '0', finished: null, failure: null, erased: false },
    };
  }
  const heard = { ...parse!, lastHeardAt: time };
  const ended = { ...heard, stage: null, percent: null, endedAt: time };
  switch (event.type) {
    case 'ParseProgressed':
      return { ...heard, ...event.data };
    case 'ParserCalled': {
      const { usage, costUsd } = event.data;
      return {
        ...heard,
        modelCalls: heard.modelCalls + 1,
        tokens: heard.tokens + totalTokens(usage),
        costUsd: heard.costUsd === null || costUsd === null ? null : addUsd(heard.costUsd, costUsd),
      };
    }
    case 'ParseFinished':
      return { ...ended, state: 'FINISHED', finished: event.data };
    case 'ParseFailed':
      return { ...ended, state: 'FAILED', failure: event.data };
    case 'ParseCancelled':
      return { ...ended, state: 'CANCELLED' };
    case 'ParseErased':
      return { ...heard, erased: true };
  }
}

export const parseState: Aggregate<Parse | null, ParseEvent> = { initial: null, evolve };

/** A parse ends once. What was paid for is recorded even after that. */
export function report(parse: Parse, event: ParseEvent): ParseEvent[] {
  return parse.state === 'WORKING' || event.type === 'ParserCalled' ? [event] : [];
}

export function cancel(parse: Parse): ParseEvent[] {
  if (parse.state === 'CANCELLED') return [];
  if (parse.state === 'WORKING') return [{ type: 'ParseCancelled', data: {} }];
  throw new Refusal('CONFLICT', 'That parse has already ended.');
}

export function interruption(): Refusal {
  return new Refusal(
    'UNAVAILABLE',
    'The process that was reading the source stopped. Send it again: what was already read is not paid for twice.',
  );
}

/** Its source was only ever with the process that took it, so no other can go on with it. */
export function endIfAbandoned(parse: Parse, now: number): ParseEvent[] {
  if (parse.state !== 'WORKING' || now - Date.parse(parse.lastHeardAt) < SILENCE_MS) return [];
  const { code, message } = interruption();
  return [{ type: 'ParseFailed', data: { code, message } }];
}

/** The answers that were paid for on one piece of a source, oldest first. */
export const paidAnswers: Aggregate<readonly PieceEvent['data'][], PieceEvent> = {
  initial: [],
  evolve: (answers, { data }) => [...answers, data],
};

export function blobsOfParse({ result, source, frames }: ParseData<'ParseFinished'>): string[] {
  return [...new Set([result.blob, ...(source?.parts ?? []), ...frames.map(({ blob }) => blob)])];
}
