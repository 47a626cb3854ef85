import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { SuiteRow, suitesProjection } from '../../../projections/suites.js';
import { isRefusal } from '../../domain/common/refusal.js';
import type { StreamRef } from '../../domain/log/event.js';
import { suiteIdOf, suiteStream } from '../../domain/suites/suite-events.js';
import { Leases, RENEWALS_PER_LEASE } from '../driving/leases.js';
import { Chore } from '../platform/chore.js';
import { Platform } from '../platform/platform.js';
import { reportFault } from '../platform/report-fault.js';
import { Conductor } from './conductor.js';
import { SuiteRuns } from './suite-runs.js';

interface Post {
  readonly conductor: Conductor;
  readonly chore: Chore;
  readonly unlisten: () => void;
}

/** Sees to it that each unfinished suite has a conductor, under a lease like a run's. What there is comes from the log. */
@Injectable()
export class Conductors implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly posts = new Map<string, Post>();
  private readonly damaged = new Set<string>();
  private readonly shutdown = new AbortController();
  private readonly everyMs: number;
  private readonly renewal: Chore;
  private intake: Chore | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly leases: Leases,
    private readonly runs: SuiteRuns,
  ) {
    this.everyMs = platform.config.leaseMs / RENEWALS_PER_LEASE;
    this.renewal = new Chore(() => this.renew(), this.everyMs);
  }

  /** With no server about, nothing else would end the suite of a command that was killed. */
  async onApplicationBootstrap(): Promise<void> {
    if (this.platform.kind !== 'command') return;
    for (const { id, workspace } of await this.unattended(`suite.conductor = 'command'`)) {
      if (!(await this.leases.acquire(id))) continue;
      const ref = suiteStream(workspace, id);
      await new Conductor(this.platform, this.runs, ref, () => true)
        .advance()
        .catch((error) => reportFault(error, ref));
      await this.leases.release(id);
    }
  }

  /** For a server that has come up: from now on it takes new suites, and those whose conductor has gone. */
  takeSuites(): void {
    const intake = new Chore(() => this.takeUnattended(), this.everyMs);
    this.platform.feed.onEvents((events) => events.some(({ type }) => type === 'SuiteTestsAdded') && intake.wake());
    this.intake = intake;
    intake.wake();
  }

  /** Has `record` append a suite's first events. A command holds the lease before that, so no server takes its suite. */
  async admit<Result>(ref: StreamRef, record: () => Promise<Result>): Promise<Result> {
    const id = suiteIdOf(ref)!;
    const isMine = this.platform.kind === 'command' && (await this.leases.acquire(id));
    // Saving thousands of cases can take longer than a lease lasts.
    const renewal = isMine ? new Chore(async () => void (await this.leases.renew([id])), this.everyMs) : null;
    try {
      const result = await record().finally(() => renewal?.stop());
      if (isMine) this.conduct(ref);
      return result;
    } catch (error) {
      if (isMine) await this.leases.release(id);
      throw error;
    }
  }

  /** Giving the leases back lets another server go on at once. */
  async onModuleDestroy(): Promise<void> {
    this.shutdown.abort();
    await Promise.all([this.intake?.stop(), this.renewal.stop()]);
    await Promise.all([...this.posts.values()].map(({ chore }) => chore.stop()));
    await Promise.allSettled([...this.posts.keys()].map((id) => this.leave(id)));
  }

  private async unattended(condition: string): Promise<SuiteRow[]> {
    const db = await this.platform.projector.read(suitesProjection);
    return db
      .createQueryBuilder(SuiteRow, 'suite')
      .select(['suite.id', 'suite.workspace'])
      .where(`suite.state <> 'ENDED' and (${condition}) and suite.id <> all(:passedOver)`, {
        passedOver: [...this.posts.keys(), ...this.damaged],
      })
      .andWhere('not exists (select from run_leases lease where lease.run_id = suite.id and lease.expires_at >= now())')
      .orderBy('suite.startedAt')
      .getMany();
  }

  private async takeUnattended(): Promise<void> {
    // An outage lapses the lease of a living command too.
    const commands = `suite.conductor = 'command' and ${this.leases.mayTakeOver()}`;
    const servers = `suite.conductor = 'server' and suite.state <> 'GATHERING'`;
    for (const { id, workspace } of await this.unattended(`${commands} or ${servers}`))
      if (await this.leases.acquire(id)) this.conduct(suiteStream(workspace, id));
  }

  private conduct(ref: StreamRef): void {
    const { platform, runs } = this;
    const id = suiteIdOf(ref)!;
    const conductor = new Conductor(
      platform,
      runs,
      ref,
      (suite) => suite.conductor === 'command' && platform.kind === 'server',
    );
    const chore = new Chore(async () => {
      const isOver = await conductor.advance(this.shutdown.signal).catch((error: unknown) => {
        conductor.doubt();
        if (!isRefusal(error, 'RECORD_DAMAGED')) throw error;
        reportFault(error, ref);
        return Boolean(this.damaged.add(id));
      });
      if (isOver) await this.leave(id);
    }, null);
    const unlisten = platform.feed.onEvents(
      (events) => events.filter((event) => conductor.hear(event)).length > 0 && chore.wake(),
    );
    this.posts.set(id, { conductor, chore, unlisten });
    chore.wake();
  }

  /** It also has each conductor try again whatever an outage broke off. */
  private async renew(): Promise<void> {
    const posts = [...this.posts];
    if (posts.length === 0) return;
    const held = await this.leases.renew(posts.map(([id]) => id));
    for (const [id, { conductor, chore }] of posts) {
      conductor.doubt();
      // A command has someone waiting for its suite to end, so it sees that through with or without the lease.
      if (held.includes(id) || this.platform.kind === 'command') chore.wake();
      else await chore.stop().then(() => this.leave(id));
    }
  }

  private async leave(id: string): Promise<void> {
    this.posts.get(id)?.unlisten();
    void this.posts.get(id)?.chore.stop();
    await this.leases.release(id).finally(() => this.posts.delete(id));
  }
}
