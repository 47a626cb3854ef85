import { Command, CommandHandler } from '@nestjs/cqrs';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { runState } from '../../domain/orchestrator/evolve.js';
import { awaitsDevice } from '../../domain/orchestrator/interruptions.js';
import type { RunState } from '../../domain/orchestrator/run-state.js';
import { blobsNamedBy, type Intervention, runStream } from '../../domain/runs/run-events.js';
import { withDecisions } from '../driving/run-journal.js';
import { Supervisor } from '../driving/supervisor.js';
import { contentHash, newId } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import { announceRun } from './announce-run.js';
import { changeRun } from './change-run.js';
import { type PlaceInSuite, RunSetups } from './run-setups.js';
import type { RunStartInput } from './run.inputs.js';
import { SweepRuns } from './sweep-runs.js';

/** Gives the run's id. */
export class StartRun extends Command<string> {
  constructor(
    readonly caller: Principal,
    readonly input: RunStartInput,
    readonly place?: PlaceInSuite,
  ) {
    super();
  }
}

@CommandHandler(StartRun)
class StartRunHandler {
  constructor(
    private readonly platform: Platform,
    private readonly setups: RunSetups,
    private readonly supervisor: Supervisor,
    private readonly scrubber: Scrubber,
    private readonly sweeps: SweepRuns,
  ) {}

  async execute({ caller, input, place }: StartRun): Promise<string> {
    const runId = place?.runId ?? newId(caller, 'run', input.idempotencyKey);
    // The rest of the request is recorded, so a value in it could be guessed from its hash.
    // It is taken last, since starting may make a secret of a password in the case.
    const hashOf = async (): Promise<string> =>
      contentHash((await this.scrubber.forWorkspace(caller.workspace))(input));
    await this.supervisor.admit(caller.workspace, runId, () =>
      this.platform.streams.decide(runState, runStream(caller.workspace, runId), caller.memberId, async (existing) => {
        if (existing && existing.setup.requestHash === (await hashOf())) return [];
        if (existing)
          throw new Refusal('CONFLICT', `That idempotency key started the run ${runId}, from another request.`);
        const started = {
          type: 'RunStarted',
          data: { ...(await this.setups.snapshot(caller, input, place)), requestHash: await hashOf() },
        } as const;
        await announceRun(this.platform.streams, caller, runId, started.data.changes);
        if (started.data.sweepId) await this.sweeps.announce(caller, started.data.sweepId, runId);
        return [{ ...started, blobs: blobsNamedBy(started) }];
      }),
    );
    return runId;
  }
}

/** A stop, a pause or the like. The run's driver hears of it from the log, on whichever node it is. */
export class SteerRun extends Command<void> {
  constructor(
    readonly caller: Principal,
    readonly runId: string,
    readonly steer: (run: RunState) => Intervention[],
  ) {
    super();
  }
}

@CommandHandler(SteerRun)
class SteerRunHandler extends UsesPlatform {
  async execute({ caller, runId, steer }: SteerRun): Promise<void> {
    await changeRun(this.platform.streams, runState, caller, runId, (run) => {
      const events = steer(run);
      // A run that is queued, or has lost its worker, has no driver to end it.
      return (run.epoch === 0 || awaitsDevice(run)) && events[0]?.type === 'StopRequested'
        ? withDecisions(run, events)
        : events;
    });
  }
}

export const RUN_COMMAND_HANDLERS = [StartRunHandler, SteerRunHandler];
