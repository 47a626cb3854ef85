import { Injectable } from '@nestjs/common';
import { CommandBus, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import { SweepRow, workflowsProjection } from '../../../projections/workflows.js';
import { authorize, type Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { addUsd } from '../../domain/models/cost.js';
import { type RunEvent, runStream } from '../../domain/runs/run-events.js';
import { Layer } from '../../domain/runs/run-setup.js';
import { changePipeline } from '../../domain/settings/settings.js';
import { type MeasuredRun, measureRun, measureTrial } from '../../domain/sweeps/measure.js';
import { nextInSweep } from '../../domain/sweeps/next-trial.js';
import { type SweepEvent, sweepStream } from '../../domain/sweeps/sweep-events.js';
import { approveSweep, NOTHING_TRIED, type Sweep, sweepState } from '../../domain/sweeps/sweep.js';
import { type Page, pageOfRows } from '../api/connection.js';
import { narrow } from '../api/narrow.js';
import { modelForLayer } from '../models/choose-models.js';
import { Connections } from '../models/connections.js';
import { CallerCommand } from '../platform/caller-command.js';
import { checkedId, contentHash, newId, notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import { ChangeSettings } from '../settings/settings.handlers.js';
import type { SweepApproveInput, SweepListArgs, SweepStartInput } from './sweep.inputs.js';
import { slotsOf } from './sweep-slots.js';

export class StartSweep extends CallerCommand<SweepStartInput, Sweep> {}
export class AdvanceSweep extends CallerCommand<string, Sweep> {}
export class ApproveSweep extends CallerCommand<SweepApproveInput, Sweep> {}

@Injectable()
abstract class SweepHandler {
  constructor(
    protected readonly platform: Platform,
    protected readonly commands: CommandBus,
    protected readonly connections: Connections,
    protected readonly scrubber: Scrubber,
  ) {}

  protected async change(
    caller: Principal,
    id: string,
    decide: (sweep: Sweep) => SweepEvent[] | Promise<SweepEvent[]>,
  ): Promise<Sweep> {
    const ref = sweepStream(caller.workspace, checkedId('sweep', id));
    return (await this.platform.streams.decide(sweepState, ref, caller.memberId, (sweep) => {
      if (!sweep) throw notFound('sweep', id);
      return decide(sweep);
    }))!;
  }
}

@CommandHandler(StartSweep)
class StartSweepHandler extends SweepHandler {
  async execute({ caller, input: given }: StartSweep): Promise<Sweep> {
    const input = (await this.scrubber.forWorkspace(caller.workspace))(given);
    const { subject, name, tests, repeats, capUsd } = input;
    const slots = await slotsOf(await this.connections.settingsOf(caller.workspace), input);
    const data = { subject, name, slots, tests, repeats, capUsd, requestHash: contentHash(input) };
    const ref = sweepStream(caller.workspace, newId(caller, 'sweep', input.idempotencyKey));
    return (await this.platform.streams.decide(sweepState, ref, caller.memberId, (known): SweepEvent[] => {
      if (!known) return [{ type: 'SweepStarted', data }, nextInSweep({ ...data, ...NOTHING_TRIED })];
      if (known.requestHash === data.requestHash) return [];
      throw new Refusal('CONFLICT', `That idempotency key started the sweep ${known.id}, from another request.`);
    }))!;
  }
}

@CommandHandler(AdvanceSweep)
class AdvanceSweepHandler extends SweepHandler {
  execute({ caller, input: id }: AdvanceSweep): Promise<Sweep> {
    return this.change(caller, id, async (sweep) => {
      if (sweep.ending) return [];
      const trial = sweep.trials.at(-1)!;
      const runs: MeasuredRun[] = [];
      for (const runId of trial.runIds) {
        const events = await this.platform.log.read<RunEvent>(runStream(caller.workspace, runId));
        if (events.length > 0) runs.push(measureRun(sweep, events));
      }
      if (runs.some(({ summary }) => !summary.endedAt))
        throw new Refusal('RUN_NOT_ENDED', 'A run of the trial has not ended.');
      const measured = measureTrial(sweep, runs);
      const after = {
        trials: sweep.trials.with(-1, { ...trial, measured }),
        spentUsd: addUsd(sweep.spentUsd, measured.costUsd),
      };
      return [{ type: 'SweepTrialMeasured', data: measured }, nextInSweep({ ...sweep, ...after })];
    });
  }
}

@CommandHandler(ApproveSweep)
export class ApproveSweepHandler extends SweepHandler {
  execute({ caller, input }: ApproveSweep): Promise<Sweep> {
    return this.change(caller, input.sweepId, async (sweep) => {
      if (sweep.subject === 'PIPELINE') authorize(caller, 'manage the workspace');
      const events = approveSweep(sweep, input.notes ?? null, caller.authentication);
      // Before the approval is recorded, so that a repeat finishes what a crash broke off, and undoes no later change.
      if (events.length > 0 && sweep.subject === 'PIPELINE') await this.setPipeline(caller, sweep.ending!.recommended!);
      return events;
    });
  }

  private async setPipeline(caller: Principal, models: Readonly<Record<string, string>>): Promise<void> {
    await this.commands.execute(
      new ChangeSettings(caller, (state) =>
        changePipeline(
          state,
          Object.fromEntries(
            Object.entries(models).map(([layer, model]) => [layer, modelForLayer(state, Layer.parse(layer), model)]),
          ),
        ),
      ),
    );
  }
}

export class GetSweep extends Query<Sweep> {
  constructor(
    readonly workspace: string,
    readonly id: string,
  ) {
    super();
  }
}

@QueryHandler(GetSweep)
class GetSweepHandler extends UsesPlatform {
  async execute({ workspace, id }: GetSweep): Promise<Sweep> {
    const sweep = await this.platform.streams.state(sweepState, sweepStream(workspace, checkedId('sweep', id)));
    if (!sweep) throw notFound('sweep', id);
    return sweep;
  }
}

export class ListSweeps extends Query<Page<Sweep>> {
  constructor(
    readonly workspace: string,
    readonly args: SweepListArgs,
  ) {
    super();
  }
}

@QueryHandler(ListSweeps)
class ListSweepsHandler extends UsesPlatform {
  async execute({ workspace, args }: ListSweeps): Promise<Page<Sweep>> {
    const db = await this.platform.projector.read(workflowsProjection);
    const query = narrow(
      db.createQueryBuilder(SweepRow, 'item'),
      workspace,
      { name: args.name },
      { name: 'item.name = :name' },
    );
    const newest = { name: 'NEWEST', key: '"item"."startedAt"', direction: 'DESC' } as const;
    return (await pageOfRows(query, newest, args, this.platform.config.limits.listPage)).map(({ sweep }) => sweep);
  }
}

export const SWEEP_HANDLERS = [
  StartSweepHandler,
  AdvanceSweepHandler,
  ApproveSweepHandler,
  GetSweepHandler,
  ListSweepsHandler,
];
