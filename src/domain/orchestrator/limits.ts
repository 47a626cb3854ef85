import { reachesUsd } from '../models/cost.js';
import type { Purpose } from '../models/model.js';
import { failure, type FailureType } from '../runs/failure.js';
import type { Decision } from '../runs/run-events.js';
import type { LimitName } from '../runs/run-limits.js';
import type { Layer } from '../runs/run-setup.js';
import { type RunState, stepIdOf } from './run-state.js';

const LIMITS: Record<Exclude<LimitName, 'maxWaitSeconds'>, [FailureType, string]> = {
  maxSteps: ['STEP_LIMIT_REACHED', 'actions in one step'],
  maxTotalTurns: ['STEP_LIMIT_REACHED', 'turns of the agent'],
  maxRepromptsPerTask: ['STEP_LIMIT_REACHED', 'reprompts in one step'],
  maxSessionRestarts: ['STEP_LIMIT_REACHED', 'session restarts'],
  maxRunSeconds: ['STEP_LIMIT_REACHED', 'seconds'],
  maxRunCostUsd: ['BUDGET_EXCEEDED', 'US dollars'],
  maxRunTokens: ['BUDGET_EXCEEDED', 'tokens'],
};

export function reachLimit(state: RunState, limit: keyof typeof LIMITS, detail?: string): Decision {
  const [type, unit] = LIMITS[limit];
  const reason = `The run reached its limit of ${state.setup.limits[limit]} ${unit}.${detail ? ` ${detail}` : ''}`;
  return { type: 'LimitReached', data: { step: stepIdOf(state), limit, failure: failure(type, limit, reason) } };
}

const LAYERS: Record<Purpose, Layer> = {
  act: 'execution',
  gate: 'gate',
  plan: 'orchestrator',
  judge: 'orchestrator',
  write: 'execution',
  score: 'orchestrator',
};

/** Every model call is decided here, so none escapes the limits. */
export function askModel(state: RunState, purpose: Purpose): Decision {
  const { limits } = state.setup;
  if (reachesUsd(state.spending.pricedUsd, limits.maxRunCostUsd)) return reachLimit(state, 'maxRunCostUsd');
  if (state.spending.tokens >= limits.maxRunTokens) return reachLimit(state, 'maxRunTokens');
  if (purpose === 'act' && state.turns >= limits.maxTotalTurns) return reachLimit(state, 'maxTotalTurns');
  return {
    type: 'ModelAsked',
    data: { step: state.current!.step.id, callId: `call-${state.callCount + 1}`, layer: LAYERS[purpose], purpose },
  };
}
