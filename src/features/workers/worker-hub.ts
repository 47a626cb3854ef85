import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { In, Not } from 'typeorm';
import { Refusal } from '../../domain/common/refusal.js';
import { emptyHead, SYSTEM_ACTOR } from '../../domain/log/event.js';
import { notAdmitted, type PairedWorker } from '../../domain/workers/roster.js';
import { type Health, type WorkerEvent, workerStream } from '../../domain/workers/worker-events.js';
import type { WorkerView } from '../../domain/workers/worker-view.js';
import { RevisionConflict } from '../../record/store/event-store.js';
import type { Standing } from '../../worker/protocol.js';
import { Leases, RENEWALS_PER_LEASE } from '../driving/leases.js';
import { WorkerDirectory } from '../driving/worker-directory.js';
import { Chore } from '../platform/chore.js';
import { Platform } from '../platform/platform.js';
import { type ChannelToWorker, type Patience, WorkerLink } from './worker-link.js';

const REPLACED = new Refusal(
  'CONFLICT',
  "Another process has connected with this worker's credential. Pair each machine, and each copy of an image, itself.",
);

function healthOf({ standing, running }: WorkerLink): Health {
  if (standing.problem !== null) return 'UNHEALTHY';
  return running.length > 0 ? 'BUSY' : 'ONLINE';
}

/**
 * Holds the links of the workers that are connected to this node, and records how they are. A node holds a lease on each
 * worker as it does on a run, and records nothing about a worker without it.
 */
@Injectable()
export class WorkerHub {
  readonly links = new Map<string, WorkerLink>();
  onChange: () => void = () => undefined;
  private upkeep: Chore | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly platform: Platform,
    private readonly leases: Leases,
    private readonly directory: WorkerDirectory,
  ) {}

  start(): void {
    const { config, feed } = this.platform;
    const upkeep = new Chore(() => this.inTurn(() => this.reconcile()), config.leaseMs / RENEWALS_PER_LEASE);
    feed.onEvents((events) => events.some(({ type }) => type === 'WorkerRevoked') && upkeep.wake());
    this.upkeep = upkeep;
  }

  /** Gives a worker its old link if it asks for it, else a new one. It is on record as connected before it is told so. */
  connect(
    { id, name }: PairedWorker,
    hello: { link: string | null; standing: Standing },
    channel: ChannelToWorker,
    patience: Patience,
  ): Promise<void> {
    return this.inTurn(async () => {
      await this.leases.acquire(id, { seized: true });
      const old = this.links.get(id);
      if (old?.id !== hello.link) old?.lose('was started again.', REPLACED);
      const link = old?.isLost === false ? old : new WorkerLink(name, hello.standing, patience, () => this.changed());
      link.standing = hello.standing;
      const [view] = await this.directory.recorded({ id });
      if (view!.revokedAt) throw notAdmitted('has been revoked');
      await this.record(view!, healthOf(link), link.standing);
      if (link.isLost || !this.upkeep) throw new Refusal('UNAVAILABLE', 'The server could not take the worker yet.');
      this.links.set(id, link);
      link.attach(channel);
    });
  }

  /** To be called when a link's runs have changed. */
  changed(): void {
    this.upkeep?.wake();
    this.onChange();
  }

  async close(): Promise<void> {
    const { upkeep } = this;
    this.upkeep = undefined;
    for (const link of this.links.values()) link.lose('lost its server, which was shut down.');
    await upkeep?.stop();
    // In an outage its leases lapse instead, and another node records the rest.
    if (this.links.size > 0) await this.inTurn(() => this.reconcile()).catch(() => undefined);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => undefined);
    return done;
  }

  /** Brings the log into line with the links. What fails is found to be still undone the next time. */
  private async reconcile(): Promise<void> {
    const linked = [...this.links.keys()];
    const held = linked.length > 0 ? await this.leases.renew(linked) : [];
    for (const id of linked.filter((known) => !held.includes(known))) {
      this.links.get(id)!.lose('connected to another server.');
      this.links.delete(id);
      this.leases.forget(id);
    }
    const views = await this.directory.recorded([{ id: In(held) }, { health: Not('OFFLINE') }]);
    const elsewhere = views.filter(({ id }) => !this.links.has(id)).map(({ id }) => id);
    const alive = elsewhere.length > 0 ? await this.leases.held(elsewhere) : new Set();
    for (const view of views) {
      const link = this.links.get(view.id);
      if (view.revokedAt) link?.lose('was revoked.', notAdmitted('has been revoked'));
      if (!link && (alive.has(view.id) || !this.leases.mayTakeOver() || !(await this.leases.acquire(view.id))))
        continue;
      const isOver = link?.isLost ?? true;
      await this.record(view, link?.isConnected ? healthOf(link) : 'OFFLINE', link?.standing);
      if (!isOver) continue;
      this.links.delete(view.id);
      await this.leases.release(view.id);
    }
  }

  private async record(view: WorkerView, health: Health, standing: Standing | undefined): Promise<void> {
    const problem = health === 'UNHEALTHY' ? standing!.problem : null;
    const events: WorkerEvent[] = [];
    if (standing && !isDeepStrictEqual(standing.profile, view.profile))
      events.push({ type: 'WorkerDescribed', data: standing.profile });
    if (health !== view.health || problem !== view.problem)
      events.push({ type: 'WorkerHealthChanged', data: { health, problem } });
    if (events.length === 0) return;
    const { log } = this.platform;
    const ref = workerStream(view.workspace, view.id);
    const [last] = view.seq > 0 ? await log.read(ref, { after: view.seq - 1, limit: 1 }) : [];
    await log.append(last ?? emptyHead(ref), SYSTEM_ACTOR, events).catch((error: unknown) => {
      if (!(error instanceof RevisionConflict)) throw error;
      this.upkeep?.wake();
    });
  }
}
