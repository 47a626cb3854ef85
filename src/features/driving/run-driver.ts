import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal, messageOf, Refusal } from '../../domain/common/refusal.js';
import { DeviceAlreadyLost, DeviceLost } from '../../domain/devices/device.js';
import { awaitsDevice } from '../../domain/orchestrator/interruptions.js';
import { answers, type Effect } from '../../domain/orchestrator/next-move.js';
import { isCutOff, next } from '../../domain/orchestrator/next.js';
import { stepIdOf } from '../../domain/orchestrator/run-state.js';
import { type Input, isInput, type RunEvent } from '../../domain/runs/run-events.js';
import type { WorkerOnRun } from '../../domain/devices/worker-profile.js';
import { opensDevice } from '../../domain/runs/run-setup.js';
import type { LiveFeed } from '../../record/log/live-feed.js';
import { explainQueryError } from '../../record/projections/query-errors.js';
import { reportFault } from '../platform/report-fault.js';
import { LONGEST_TIMER_MS } from '../platform/timers.js';
import type { DeviceEffect, DeviceWork } from './device-work.js';
import type { Lease } from './leases.js';
import type { AskModel } from './model-work.js';
import type { UseRecordings } from './recorded-work.js';
import { type RunJournal, withDecisions, withEndingOnly } from './run-journal.js';
import type { WorkflowWork } from './workflow-work.js';

const RETRY_MS = 500;

/** Takes a run over: from this event on, any earlier driver's appends conflict, and it sees that it has been replaced. */
export async function claim(
  journal: RunJournal,
  alsoHappened: RunEvent[],
  worker?: WorkerOnRun,
): Promise<number | null> {
  while (!journal.state.ending) {
    const epoch = journal.state.epoch + 1;
    const how = { ...(worker && { worker }), ...(awaitsDevice(journal.state) && { handedBack: true as const }) };
    const claimed = { type: 'RunClaimed', data: { step: stepIdOf(journal.state), epoch, ...how } } as const;
    if (await journal.tryAppend([claimed, ...alsoHappened])) return epoch;
  }
  return null;
}

export function fault(journal: RunJournal, subType: string, message: string): RunEvent {
  return { type: 'RunFaulted', data: { step: stepIdOf(journal.state), subType, message } };
}

/** The worker that a run has been given. When its device is lost, the run goes back in line for one that works. */
export interface Posting {
  readonly worker: WorkerOnRun;
  /** It has been lost, or has become unhealthy. */
  isUnfit(): boolean;
}

export interface Tenure {
  readonly posting?: Posting;
  readonly lease: Lease;
  /** Leave the run to another server, at a point where no action's outcome is unknown. */
  readonly handover: AbortSignal;
  /** Leave it at once. */
  readonly shutdown: AbortSignal;
}

/** Does what the orchestrator asks, and records what came of it. It decides nothing. */
export class RunDriver {
  private epoch: number | null = null;
  private underWay: { effect: Effect; cut: AbortController } | null = null;

  constructor(
    private readonly journal: RunJournal,
    private readonly feed: LiveFeed,
    private readonly device: DeviceWork,
    private readonly askModel: AskModel,
    private readonly useRecordings: UseRecordings,
    private readonly workflow: WorkflowWork,
    private readonly tenure: Tenure,
  ) {}

  /** Returns when the run has ended, another driver has it, it goes back in line, or the process is shutting down. */
  async drive(): Promise<void> {
    const { lease, posting, handover, shutdown } = this.tenure;
    const done = new AbortController();
    try {
      // Before the claim, so that a missing browser is not recorded as an action of unknown outcome.
      const unusable = await Promise.resolve(opensDevice(this.journal.state.setup) && this.device.open()).then(
        () => [],
        (error: unknown) => [fault(this.journal, 'deviceUnavailable', messageOf(error))],
      );
      if (posting?.isUnfit() || handover.aborted || shutdown.aborted || !(lease.isFresh() || (await lease.regain())))
        return;
      this.epoch = await claim(this.journal, unusable, posting?.worker);
      this.watch(done.signal).catch((error: unknown) => reportFault(error, this.journal.ref));
      for (let move = next(this.journal.state); move && this.isMine(); move = next(this.journal.state)) {
        if (handover.aborted && !('effect' in move && move.effect === 'perform')) return;
        // After a freeze or an outage, the journal may not yet show that the run has another driver.
        if (!lease.isFresh()) {
          if (await lease.regain()) continue;
          return;
        }
        const { progress } = this.journal;
        const outcome = 'effect' in move ? await this.outcomeOf(move) : null;
        const isLeaving = outcome?.type === 'DeviceLost' && posting;
        await this.journal.append(
          () => (this.isMine() && this.journal.progress === progress ? this.stillWanted(outcome) : null),
          isLeaving ? withEndingOnly : withDecisions,
        );
        if (isLeaving) return;
      }
    } finally {
      done.abort();
      await this.device.close();
    }
  }

  private isMine(): boolean {
    return this.journal.state.epoch === this.epoch && !this.tenure.shutdown.aborted;
  }

  /** A stop or a pause can overtake a search or a check, which changed nothing and is then dropped. */
  private stillWanted(outcome: RunEvent | null): RunEvent[] {
    return outcome && (!isInput(outcome) || answers(outcome, next(this.journal.state))) ? [outcome] : [];
  }

  private async watch(done: AbortSignal): Promise<void> {
    for await (const events of this.feed.tail<RunEvent>(this.journal.ref, this.journal.seq, done)) {
      this.journal.adopt(events);
      const { state } = this.journal;
      const move = next(state);
      const isOvertaken = !move || !('effect' in move) || move.effect !== this.underWay?.effect.effect;
      if (isOvertaken || isCutOff(state) || !this.isMine()) this.underWay?.cut.abort();
    }
  }

  private async outcomeOf(effect: Effect): Promise<RunEvent | null> {
    const cut = new AbortController();
    const abort = (): void => cut.abort();
    this.underWay = { effect, cut };
    const leaving = effect.effect === 'perform' ? this.tenure.shutdown : this.tenure.handover;
    leaving.addEventListener('abort', abort);
    if (isCutOff(this.journal.state)) abort();
    try {
      const input = await this.carryOut(effect, cut.signal);
      // A search or check that was cut short says nothing about the screen.
      return cut.signal.aborted && (effect.effect === 'locate' || effect.effect === 'check') ? null : input;
    } catch (error) {
      if (error instanceof DeviceLost) {
        await this.device.close();
        const lost = { message: error.message, beforeAction: error instanceof DeviceAlreadyLost };
        return { type: 'DeviceLost', data: { step: stepIdOf(this.journal.state), ...lost } };
      }
      if (isRefusal(explainQueryError(error), 'UNAVAILABLE')) {
        if (effect.effect === 'perform') throw error;
        // Anything else changed nothing, and is asked for again.
        return sleep(RETRY_MS, null);
      }
      if (!(error instanceof Refusal)) reportFault(error, this.journal.ref);
      return fault(this.journal, 'internalError', messageOf(error));
    } finally {
      leaving.removeEventListener('abort', abort);
      this.underWay = null;
    }
  }

  private async carryOut(effect: Effect, signal: AbortSignal): Promise<Input | null> {
    switch (effect.effect) {
      case 'interpret':
        // Wording is read as part of the next append.
        return null;
      case 'wait':
        await sleep(Math.min(Math.max(effect.until - Date.now(), 0), LONGEST_TIMER_MS), null, { signal }).catch(
          () => null,
        );
        return Date.now() >= effect.until && !signal.aborted
          ? { type: 'WaitExpired', data: { step: effect.step } }
          : null;
      case 'evaluate':
      case 'request':
      case 'sleep':
        return this.workflow(effect, signal);
      case 'askModel':
        return this.askModel(effect, signal);
      case 'recall':
      case 'compare':
        return this.useRecordings(effect);
      case 'perform':
        return effect.request.action.kind === 'wait'
          ? this.device.carryOut(effect, signal)
          : this.perform(effect, signal);
      default:
        return this.device.carryOut(effect, signal);
    }
  }

  /** An action can wait for its target before it acts, so it is given up if the lease runs out meanwhile. */
  private async perform(effect: DeviceEffect, signal: AbortSignal): Promise<Input> {
    const { cut } = this.underWay!;
    let timer: NodeJS.Timeout | undefined;
    let lapsed = false;
    const watchLease = (): void => {
      const left = this.tenure.lease.msLeft();
      lapsed = left <= 0;
      if (lapsed) cut.abort();
      else timer = setTimeout(watchLease, Math.min(left, LONGEST_TIMER_MS));
    };
    watchLease();
    const input = await this.device.carryOut(effect, signal).finally(() => clearTimeout(timer));
    if (lapsed && input.type === 'ActionCompleted' && input.data.outcome.problem)
      throw new DeviceLost('The process that drove the run lost its hold on it during an action.');
    return input;
  }
}
