import { setTimeout as sleep } from 'node:timers/promises';
import type { Effect } from '../../domain/orchestrator/next-move.js';
import type { Input } from '../../domain/runs/run-events.js';
import { secretsNamedIn } from '../../domain/wording/placeholders.js';
import { scopeOf } from '../../domain/workflows/scope.js';
import { writes } from '../../domain/workflows/templates.js';
import type { RunPlace } from '../secrets/run-secrets.js';
import type { HttpRequests } from './http-requests.js';

type WorkflowEffect = Extract<Effect, { effect: 'evaluate' | 'request' | 'sleep' }>;

/** Null for what was cut short and changed nothing. */
export type WorkflowWork = (effect: WorkflowEffect, signal: AbortSignal) => Promise<Input | null>;

export function workflowWork(requests: HttpRequests, { workspace, setup }: RunPlace): WorkflowWork {
  return async (effect, signal) => {
    const { step } = effect;
    switch (effect.effect) {
      case 'evaluate': {
        const { evaluateInTime } = await import('../../workflows/expressions/evaluate.js');
        const evaluations = evaluateInTime(effect.expressions, scopeOf(effect.input, effect.trace, effect.remembered));
        return { type: 'ExpressionsEvaluated', data: { step, evaluations } };
      }
      case 'sleep':
        return sleep(effect.ms, { type: 'TimePassed', data: { step } } as const, { signal }).catch(() => null);
      case 'request': {
        const { request, node } = effect;
        const { baseUrl, allowedOrigins } = setup;
        const own = { secrets: secretsNamedIn(JSON.stringify(node.http)), mask: node.http.mask ?? [] };
        const outcome = await requests.send(request, { workspace, baseUrl, allowedOrigins, ...own }, signal);
        return signal.aborted && !writes(request.method) ? null : { type: 'RequestAnswered', data: { step, outcome } };
      }
    }
  };
}
