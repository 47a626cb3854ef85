import type { Check } from '../devices/check.js';
import type { Purpose } from '../devices/device.js';
import type { Target } from '../devices/target.js';
import type { ModelQuestion } from '../models/model.js';
import type { PlannedStep } from '../runs/plan.js';
import type { Decision, Input, RunData } from '../runs/run-events.js';
import type { Trace } from '../workflows/scope.js';
import type { HttpRequest } from '../workflows/templates.js';
import type { Json, NodeOf } from '../workflows/workflow.js';

/** Something that only the world outside can do. The driver carries it out, and records what came of it. */
export type Effect =
  | { readonly effect: 'interpret'; readonly step: PlannedStep }
  | { readonly effect: 'locate'; readonly step: string; readonly target: Target; readonly purpose: Purpose }
  | { readonly effect: 'perform'; readonly request: RunData<'ActionRequested'> }
  | { readonly effect: 'check'; readonly step: string; readonly check: Check }
  | { readonly effect: 'askModel'; readonly call: RunData<'ModelAsked'>; readonly question: ModelQuestion }
  | { readonly effect: 'recall'; readonly step: string; readonly assignment: string }
  | ({ readonly effect: 'compare' } & Readonly<Omit<RunData<'ScreenCompared'>, 'changes'>>)
  | {
      readonly effect: 'evaluate';
      readonly step: string;
      readonly expressions: readonly string[];
      readonly input: Record<string, Json>;
      readonly trace: Trace;
      readonly remembered: object;
    }
  | { readonly effect: 'request'; readonly step: string; readonly request: HttpRequest; readonly node: NodeOf<'http'> }
  | { readonly effect: 'sleep'; readonly step: string; readonly ms: number }
  | { readonly effect: 'wait'; readonly step: string | null; readonly until: number };

export type Next = Decision | Effect;

const ANSWERS: Record<Effect['effect'], readonly Input['type'][]> = {
  interpret: ['StepInterpreted'],
  locate: ['TargetSought'],
  perform: ['ActionCompleted'],
  check: ['CheckMade'],
  askModel: ['ModelReplied', 'ModelFailed'],
  recall: ['RecordingRecalled'],
  compare: ['ScreenCompared'],
  evaluate: ['ExpressionsEvaluated'],
  request: ['RequestAnswered'],
  sleep: ['TimePassed'],
  wait: ['WaitExpired'],
};

export function answers(input: Input, asked: Next | null): boolean {
  return asked !== null && 'effect' in asked && ANSWERS[asked.effect].includes(input.type);
}
