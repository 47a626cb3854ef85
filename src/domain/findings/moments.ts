import { isDeed } from '../devices/action.js';
import { describeAction } from '../devices/describe.js';
import { describeEntry } from '../reported/describe-entry.js';
import type { ReportedEntry } from '../runs/report-events.js';
import type { RunEvent } from '../runs/run-events.js';

/** What an entry says or does, in the terms of the rules. They know nothing else of a run. */
export type Moment =
  | { readonly is: 'newStep' | 'look' | 'claim' | 'passClaim' | 'dissent' | 'ending' }
  | {
      readonly is: 'action';
      readonly id: string;
      readonly what: string;
      readonly deed: boolean;
      readonly byAgent: boolean;
    }
  | { readonly is: 'result'; readonly id: string; readonly failed: boolean; readonly screen: string | null }
  | { readonly is: 'noResult'; readonly id: string }
  | { readonly is: 'visit'; readonly url: string };

function sight({ frame, url }: { frame: object | null; url: string | null }, looked = frame !== null): Moment[] {
  return [...(looked ? [{ is: 'look' } as const] : []), ...(url ? [{ is: 'visit', url } as const] : [])];
}

function reportedMoments(entry: ReportedEntry): Moment[] {
  switch (entry.kind) {
    case 'INSTRUCTION':
      return entry.step === null ? [] : [{ is: 'newStep' }];
    case 'ACTION':
      return [
        { is: 'action', id: entry.actionId, what: describeEntry(entry), deed: !entry.changesNothing, byAgent: true },
      ];
    case 'RESULT': {
      const { actionId: id, failed, frame, sawScreen } = entry;
      const seen = sight(entry, sawScreen);
      return id === null ? seen : [{ is: 'result', id, failed: failed === true, screen: frame?.blob ?? null }, ...seen];
    }
    case 'OBSERVATION':
      return sight(entry, true);
    case 'CLAIM':
      return [{ is: 'claim' }];
    case 'NARRATION':
      return [];
  }
}

export function momentsOf({ type, data }: RunEvent): Moment[] {
  switch (type) {
    case 'StepStarted':
      return [{ is: 'newStep' }];
    case 'ActionRequested': {
      const { actionId: id, action, engine } = data;
      return [{ is: 'action', id, what: describeAction(action), deed: isDeed(action), byAgent: engine === 'MODEL' }];
    }
    case 'ActionCompleted': {
      const failed = data.outcome.problem !== null;
      return [{ is: 'result', id: data.actionId, failed, screen: data.frame?.blob ?? null }, ...sight(data)];
    }
    case 'ActionAbandoned':
      return [{ is: 'noResult', id: data.actionId }];
    case 'TargetSought':
    case 'CheckMade':
      return sight(data);
    case 'ModelReplied':
      return data.reply.kind === 'agent' && data.reply.calls.length === 0 && !data.reply.paused
        ? [{ is: 'claim' }]
        : [];
    case 'JudgeDecided':
      return data.finding === 'notMet' ? [{ is: 'dissent' }] : [];
    case 'EntryReported':
      return reportedMoments(data);
    case 'ReportEnded':
      return data.verdict === 'PASS' ? [{ is: 'passClaim' }, { is: 'ending' }] : [{ is: 'ending' }];
    case 'RunEnded':
      return [{ is: 'ending' }];
    default:
      return [];
  }
}
