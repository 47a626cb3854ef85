import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { costOf } from '../../domain/models/cost.js';
import { ModelFailure } from '../../domain/models/model.js';
import type { Effect } from '../../domain/orchestrator/next-move.js';
import type { Input, RunData } from '../../domain/runs/run-events.js';
import { modelFor, type RunSetup } from '../../domain/runs/run-setup.js';
import type { ConnectedModel } from '../../engines/connect-model.js';
import { Budget } from '../models/budget.js';
import { Connections } from '../models/connections.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';

type Asking = Extract<Effect, { effect: 'askModel' }>;

export type AskModel = (effect: Asking, signal: AbortSignal) => Promise<Input>;

interface Run {
  readonly workspace: string;
  readonly id: string;
  readonly setup: RunSetup;
  /** Kept for the run, since each remembers the frames that it has scaled. */
  readonly clients: Map<string, ConnectedModel>;
}

/** Makes the model calls that the orchestrator asks for, and turns what came back into events. */
@Injectable()
export class ModelWork {
  constructor(
    private readonly platform: Platform,
    private readonly connections: Connections,
    private readonly budget: Budget,
    private readonly scrubber: Scrubber,
  ) {}

  forRun(workspace: string, id: string, setup: RunSetup): AskModel {
    const run: Run = { workspace, id, setup, clients: new Map() };
    let outagesInARow = 0;
    return async (effect, signal) => {
      if (outagesInARow > 0) {
        await sleep(this.platform.config.outageWaitMs * outagesInARow ** 2, null, { signal }).catch(() => null);
      }
      const input = await this.outcomeOf(run, effect, signal);
      outagesInARow = input.type === 'ModelFailed' && input.data.cause === 'unavailable' ? outagesInARow + 1 : 0;
      return input;
    };
  }

  private async outcomeOf(run: Run, effect: Asking, signal: AbortSignal): Promise<Input> {
    const { step, callId } = effect.call;
    const failed = async (cause: RunData<'ModelFailed'>['cause'], message: string): Promise<Input> => {
      const scrub = await this.scrubber.forWorkspace(run.workspace);
      return { type: 'ModelFailed', data: { step, callId, cause, message: scrub(message) } };
    };
    const spent = await this.budget.whySpent(run.workspace);
    if (spent) return failed('budget', spent);
    try {
      return { type: 'ModelReplied', data: await this.ask(run, effect, signal) };
    } catch (error) {
      if (error instanceof ModelFailure) return failed(error.kind, error.message);
      if (isRefusal(error, 'NOT_FOUND')) return failed('rejected', error.message);
      throw error;
    }
  }

  private async ask(run: Run, { call, question }: Asking, signal: AbortSignal): Promise<RunData<'ModelReplied'>> {
    const { workspace, setup, clients } = run;
    const { step, callId, layer } = call;
    const { guidance = '' } = setup.pipeline ?? {};
    const { connection, model, price } = modelFor(setup, call)!;
    if (!clients.has(connection)) clients.set(connection, await this.connections.open(workspace, connection));
    const readBlob = async (hash: string): Promise<Uint8Array> => {
      const blob = await this.platform.blobs.get(workspace, hash);
      if (!blob) throw new Refusal('RECORD_DAMAGED', `The blob ${hash}, which the model needs, is no longer stored.`);
      return blob;
    };

    const began = performance.now();
    const request = { model, question, guidance, device: setup.device, screen: setup.screen, readBlob };
    const { raw, ...answer } = await clients.get(connection)!.ask(request, signal);
    const durationMs = Math.round(performance.now() - began);
    const costUsd = costOf(answer.usage, price);
    if (costUsd !== null) await this.budget.spend(workspace, { runId: run.id, callId, costUsd });
    return {
      step,
      callId,
      layer,
      model,
      ...answer,
      raw: await this.platform.blobs.put(workspace, raw),
      costUsd,
      durationMs,
    };
  }
}
