import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { type Candidate, nextInLine, servedAfter, type Waiting } from '../../domain/workers/queue.js';
import { whyUnserved } from '../../domain/workers/worker-view.js';
import { Supervisor } from '../driving/supervisor.js';
import { WorkerDirectory } from '../driving/worker-directory.js';
import { Chore } from '../platform/chore.js';
import { Platform } from '../platform/platform.js';
import { remoteDevice } from './remote-device.js';
import { secretsForWorker } from './secrets-for-worker.js';
import { WorkerHub } from './worker-hub.js';
import type { WorkerLink } from './worker-link.js';

const LOOKS_PER_LEASE = 10;
const NEWS = ['RunStarted', 'WorkerHealthChanged', 'WorkerLabelled'];

type Ready = Candidate & { readonly link: WorkerLink };

const kindOf = ({ workspace, device, worker }: Waiting): string => `${workspace} ${device} ${worker}`;

/** Hands waiting runs to the workers that are connected to this node, which then drives them. */
@Injectable()
export class Dispatcher {
  private intake: Chore | undefined;
  /** Since when this node has found nobody to serve each kind of run that is waiting. */
  private readonly unserved = new Map<string, { since: number; seen: number }>();

  constructor(
    private readonly platform: Platform,
    private readonly hub: WorkerHub,
    private readonly supervisor: Supervisor,
    private readonly directory: WorkerDirectory,
  ) {}

  /** A run waits up to `waitMs` for a worker that is not there, and for as long as it takes for a busy one. */
  start(waitMs: number): void {
    const intake = new Chore(() => this.dispatch(waitMs), this.platform.config.leaseMs / LOOKS_PER_LEASE);
    this.platform.feed.onEvents(
      (events) => this.hub.links.size > 0 && events.some(({ type }) => NEWS.includes(type)) && intake.wake(),
    );
    this.hub.onChange = () => intake.wake();
    this.intake = intake;
  }

  async stop(): Promise<void> {
    await this.intake?.stop();
  }

  private async dispatch(waitMs: number): Promise<void> {
    const waiting = await this.firstInEachLine();
    const turn = waiting.length > 0 ? nextInLine(await this.ready(), waiting) : null;
    if (!turn) return this.endUnserved(waiting, waitMs);
    await this.hand(turn.run, turn.worker);
    this.intake!.wake();
  }

  /** However many runs wait, only the oldest of each starter, for each name or label and device, can be next. */
  private async firstInEachLine(): Promise<Waiting[]> {
    const line = ['run.workspace', 'run.wantedWorker', 'run.device', 'run.startedBy'];
    const query = (await this.supervisor.waitingRuns())
      .select(['run.id', 'run.state', 'run.startedAt', ...line])
      .andWhere('run.wantedWorker is not null')
      .distinctOn(line);
    for (const column of [...line, 'run.startedAt']) query.addOrderBy(column);
    return (await query.getMany()).map(({ id, workspace, wantedWorker, device, startedBy, startedAt, state }) => ({
      ...{ id, workspace, startedBy, worker: wantedWorker!, device: device! },
      startedAt: startedAt.getTime(),
      interrupted: state !== 'QUEUED',
    }));
  }

  private async ready(): Promise<Ready[]> {
    const { links } = this.hub;
    return (await this.directory.recorded({ id: In([...links.keys()]) })).flatMap((view) => {
      const link = links.get(view.id);
      if (!link?.isConnected || link.standing.problem !== null) return [];
      return [{ link, view, running: link.running, served: link.served }];
    });
  }

  private async hand(run: Waiting, { link, view }: Ready): Promise<void> {
    const { os, machine } = link.standing.profile;
    this.unserved.delete(kindOf(run));
    link.running.push(run.device);
    const release = (): void => {
      link.running.splice(link.running.indexOf(run.device), 1);
      this.hub.changed();
    };
    const taken = await this.supervisor
      .take(run.workspace, run.id, {
        worker: { id: view.id, name: view.name, os, machine },
        deviceFor: (place) =>
          remoteDevice(link, run.device, (hidden) => secretsForWorker(this.platform, place, hidden)),
        isUnfit: () => link.isLost || link.standing.problem !== null,
      })
      .catch((error: unknown) => {
        release();
        throw error;
      });
    if (!taken) return release();
    link.served = servedAfter(link.served, run);
    this.hub.changed();
    void taken.driven.then(release);
  }

  private async endUnserved(waiting: readonly Waiting[], waitMs: number): Promise<void> {
    const now = performance.now();
    // Kept a little longer, or each run of a suite would wait in full for a worker that the one before gave up on.
    for (const [kind, { seen }] of this.unserved)
      if (now - seen > this.platform.config.leaseMs) this.unserved.delete(kind);
    const workspaces = [...new Set(waiting.map(({ workspace }) => workspace))];
    const workers = workspaces.length > 0 ? await this.directory.find({ workspace: In(workspaces) }) : [];
    for (const run of waiting) {
      const refusal = whyUnserved(
        workers.filter(({ workspace }) => workspace === run.workspace),
        run,
      );
      const since = this.unserved.get(kindOf(run))?.since ?? now;
      if (refusal) this.unserved.set(kindOf(run), { since, seen: now });
      else this.unserved.delete(kindOf(run));
      if (!refusal || now - since < waitMs) continue;
      const message = `No worker could take the run for ${waitMs / 1000} s. ${refusal.message}`;
      if (await this.supervisor.giveUp(run.workspace, run.id, 'workerUnavailable', message)) this.intake!.wake();
    }
  }
}
