import { setMaxListeners } from 'node:events';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { In, type SelectQueryBuilder } from 'typeorm';
import { RunRow } from '../../../projections/run-rows.js';
import { runsProjection } from '../../../projections/runs.js';
import { type LiveDevice, watchable } from '../../devices/live-session.js';
import { localDevices } from '../../devices/local-devices.js';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import type { Device, DeviceKind } from '../../domain/devices/device.js';
import { runStream } from '../../domain/runs/run-events.js';
import { Chore } from '../platform/chore.js';
import { Platform } from '../platform/platform.js';
import { reportFault } from '../platform/report-fault.js';
import { within } from '../platform/within.js';
import { type RunPlace, RunSecrets } from '../secrets/run-secrets.js';
import { DeviceWork } from './device-work.js';
import { HttpRequests } from './http-requests.js';
import { Leases, RENEWALS_PER_LEASE } from './leases.js';
import { LiveScreens } from './live-screens.js';
import { ModelWork } from './model-work.js';
import { RecordedWork } from './recorded-work.js';
import { claim, fault, type Posting, RunDriver } from './run-driver.js';
import { RunJournal } from './run-journal.js';
import { NO_DESKTOP_ON_SERVER } from './worker-directory.js';
import { workflowWork } from './workflow-work.js';

/** How long an action that is under way may hold a handover up. */
const LAST_ACTION_MS = 5_000;

export interface Seat extends Posting {
  deviceFor(run: RunPlace): LiveDevice;
}

/** Sees to it that each unfinished run has a driver. What there is to drive comes from the log, not from memory. */
@Injectable()
export class Supervisor implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly devices: Record<DeviceKind, Device>;
  private readonly driving = new Map<string, Promise<void>>();
  /** How many of them are on this machine's own devices. */
  private drivenHere = 0;
  private readonly damaged = new Set<string>();
  private readonly handover = new AbortController();
  private readonly shutdown = new AbortController();
  private readonly renewal: Chore;
  private intake: Chore | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly leases: Leases,
    private readonly models: ModelWork,
    private readonly recorded: RecordedWork,
    private readonly secrets: RunSecrets,
    private readonly screens: LiveScreens,
    private readonly requests: HttpRequests,
  ) {
    setMaxListeners(0, this.handover.signal, this.shutdown.signal);
    this.devices = localDevices(platform.config.browser);
    this.renewal = new Chore(
      async () => void (await leases.renew([...this.driving.keys()])),
      platform.config.leaseMs / RENEWALS_PER_LEASE,
    );
  }

  get runCount(): number {
    return this.driving.size;
  }

  async onApplicationBootstrap(): Promise<void> {
    if (this.platform.kind === 'command') await this.endRunsOfDeadCommands();
  }

  /** For a server that has come up: from now on it takes new runs, and those whose driver has died. */
  takeRuns(): void {
    const intake = new Chore(() => this.takeWaitingRuns(), this.platform.config.leaseMs / RENEWALS_PER_LEASE);
    this.platform.feed.onEvents((events) => events.some(({ type }) => type === 'RunStarted') && intake.wake());
    this.intake = intake;
    intake.wake();
  }

  /** Has `record` append a run's first event. A command holds the lease before that, so no server takes its run. */
  async admit(workspace: string, runId: string, record: () => Promise<unknown>): Promise<void> {
    const isMine = this.platform.kind === 'command' && (await this.leases.acquire(runId));
    try {
      await record();
    } catch (error) {
      if (isMine) await this.leases.release(runId);
      throw error;
    }
    if (isMine) void this.drive(workspace, runId);
  }

  /** Takes no more runs, and lets those under way end until `timeUp`, since a handover starts a run again. */
  async drain(timeUp: Promise<unknown>, drainMs: number): Promise<void> {
    await Promise.race([this.intake?.stop().then(() => Promise.all(this.driving.values())), timeUp]);
    this.handover.abort();
    await within(Math.min(LAST_ACTION_MS, drainMs), Promise.all(this.driving.values()));
  }

  /** The runs under way stay unfinished in the log, for the next server to take up. */
  async onModuleDestroy(): Promise<void> {
    this.handover.abort();
    this.shutdown.abort();
    await this.intake?.stop();
    await Promise.all(this.driving.values());
    await Promise.all([this.renewal.stop(), ...Object.values(this.devices).map((device) => device.close())]);
  }

  /** The unfinished runs that nobody drives. The query's alias is `run`. */
  async waitingRuns(): Promise<SelectQueryBuilder<RunRow>> {
    return (await this.platform.projector.read(runsProjection))
      .createQueryBuilder(RunRow, 'run')
      .where(`run.state <> 'ENDED' and run.state <> 'REPORTING' and not run.damaged and run.id <> all(:passedOver)`, {
        passedOver: [...this.driving.keys(), ...this.damaged],
      })
      .andWhere(
        'not exists (select from run_leases lease where lease.run_id = run.id and (lease.expires_at >= now() or :wait))',
        { wait: !this.leases.mayTakeOver() },
      );
  }

  /** Drives a waiting run on a worker. Null if another node was quicker. */
  async take(workspace: string, runId: string, seat: Seat): Promise<{ driven: Promise<void> } | null> {
    return (await this.leases.acquire(runId)) ? { driven: this.drive(workspace, runId, seat) } : null;
  }

  /** Ends a run that nobody drives, as a platform error. */
  async giveUp(workspace: string, runId: string, subType: string, message: string): Promise<boolean> {
    if (!(await this.leases.acquire(runId))) return false;
    return this.underLease(workspace, runId, (journal) => claim(journal, [fault(journal, subType, message)]));
  }

  private async takeWaitingRuns(): Promise<void> {
    const room = this.platform.config.maxRuns - this.drivenHere;
    if (room <= 0) return;
    const waiting = await (
      await this.waitingRuns()
    )
      .select(['run.id', 'run.workspace'])
      .andWhere('run.wantedWorker is null')
      .orderBy('run.startedAt')
      .limit(room)
      .getMany();
    for (const { id, workspace } of waiting) if (await this.leases.acquire(id)) void this.drive(workspace, id);
  }

  private drive(workspace: string, runId: string, seat?: Seat): Promise<void> {
    const { platform } = this;
    const [handover, shutdown] = [this.handover.signal, this.shutdown.signal];
    const tenure = { lease: this.leases.on(runId, shutdown), posting: seat, handover, shutdown };
    this.drivenHere += Number(!seat);
    const driven = this.underLease(workspace, runId, async (journal) => {
      const { setup } = journal.state;
      // A command's run on a worker is for the server that holds that worker.
      if (setup.worker !== undefined && !seat) return;
      const place = { workspace, runId, setup };
      const device = this.screens.showing(runId, seat?.deviceFor(place) ?? this.ownDevice(setup.device));
      const work = new DeviceWork(platform, device, this.secrets, place);
      const askModel = this.models.forRun(workspace, runId, setup);
      await new RunDriver(
        journal,
        platform.feed,
        work,
        askModel,
        this.recorded.forRun(workspace, setup),
        workflowWork(this.requests, place),
        tenure,
      ).drive();
    }).then((succeeded) => {
      this.driving.delete(runId);
      this.drivenHere -= Number(!seat);
      if (succeeded && !seat) this.intake?.wake();
    });
    this.driving.set(runId, driven);
    return driven;
  }

  /** A server comes by a run on the local desktop only when the command that was given that desktop has died. */
  private ownDevice(kind: DeviceKind): LiveDevice {
    if (kind === 'browser' || this.platform.kind === 'command') return watchable(this.devices[kind]);
    return { open: () => Promise.reject(new Refusal('NOT_SET_UP', NO_DESKTOP_ON_SERVER)) };
  }

  /** Nobody is waiting for such a run, and only a server may resume it. Left alone, it would stay unfinished. */
  private async endRunsOfDeadCommands(): Promise<void> {
    const lapsed = await this.leases.lapsed('command');
    if (lapsed.length === 0) return;
    const db = await this.platform.projector.read(runsProjection);
    const message = 'The command that drove the run was killed, or its machine went down.';
    for (const { id, workspace } of await db.findBy(RunRow, { id: In(lapsed), damaged: false }))
      await this.giveUp(workspace, id, 'interrupted', message);
  }

  /** The lease is given back only after work that went well. Otherwise it lapses, which spaces the attempts out. */
  private async underLease(
    workspace: string,
    runId: string,
    work: (journal: RunJournal) => Promise<unknown>,
  ): Promise<boolean> {
    const journal = new RunJournal(this.platform.log, runStream(workspace, runId), this.shutdown.signal);
    try {
      await journal.catchUp();
      if (!journal.state.ending) await work(journal);
      const { ending, setup } = journal.state;
      if (ending || setup.worker !== undefined || this.platform.kind === 'server') await this.leases.release(runId);
      return true;
    } catch (error) {
      if (isRefusal(error, 'RECORD_DAMAGED')) this.damaged.add(runId);
      reportFault(error, journal.ref);
      return false;
    } finally {
      this.leases.forget(runId);
    }
  }
}
