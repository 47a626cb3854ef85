import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { isRefusal } from '../../domain/common/refusal.js';
import { rowsOf } from '../../record/database/pool.js';
import type { ProcessKind } from '../platform/platform.js';
import { UsesPlatform } from '../platform/uses-platform.js';

export const RENEWALS_PER_LEASE = 4;
const EXPIRY = `now() + $3 * interval '1 millisecond'`;
const QUERY_TIMEOUT_MS = 10_000;
const RETRY_MS = 250;

/** A driver's hold on its run, by this process's monotonic clock, which goes on while the process is frozen. */
export interface Lease {
  /** No other driver can have the run before this has passed. */
  msLeft(): number;
  /** Whether enough is left to begin something. */
  isFresh(): boolean;
  /** Renews it, waiting out an outage. False if it has gone to another process. */
  regain(): Promise<boolean>;
}

/**
 * Says which process is driving a run, by the database's clock. The next driver's claim in the run's stream keeps one
 * that has lost its run from recording anything, and its own `Lease` keeps it from acting. The same table says which
 * node holds each worker's connection.
 */
@Injectable()
export class Leases extends UsesPlatform {
  private readonly owner = randomUUID();
  /** Counted from before each request was sent, so it never lies past the database's own expiry. */
  private readonly heldUntil = new Map<string, number>();
  private lastRenewal = performance.now();
  private lastOutage = -Infinity;

  /** A worker's lease is `seized` by the node that it connects to, since that proves it has left the other. */
  async acquire(runId: string, { seized = false } = {}): Promise<boolean> {
    const { config, kind } = this.platform;
    const until = performance.now() + config.leaseMs;
    const acquired = await this.runs(
      `insert into run_leases values ($1, $2, $4, ${EXPIRY})
       on conflict (run_id) do update set owner = $2, kind = $4, expires_at = excluded.expires_at
       where run_leases.expires_at < now() or $5 returning run_id`,
      [runId, this.owner, config.leaseMs, kind, seized],
    );
    if (acquired.length > 0) this.heldUntil.set(runId, until);
    return acquired.length > 0;
  }

  /** Gives the runs that are still this process's. With none to renew, it still shows that the database answers. */
  async renew(runIds: readonly string[]): Promise<string[]> {
    const { leaseMs } = this.platform.config;
    const until = performance.now() + leaseMs;
    const renewed = await this.runs(
      `update run_leases set expires_at = ${EXPIRY} where run_id = any($1) and owner = $2 returning run_id`,
      [runIds, this.owner, leaseMs],
    );
    for (const runId of renewed) if (this.heldUntil.has(runId)) this.heldUntil.set(runId, until);
    if (this.isOutOfTouch()) this.lastOutage = performance.now();
    this.lastRenewal = performance.now();
    return renewed;
  }

  /** An outage lapses the leases of living drivers too. They get a lease's time to renew before any is taken. */
  mayTakeOver(): boolean {
    return !this.isOutOfTouch() && performance.now() - this.lastOutage > this.platform.config.leaseMs;
  }

  on(runId: string, shutdown: AbortSignal): Lease {
    const msLeft = (): number => (this.heldUntil.get(runId) ?? 0) - performance.now();
    return {
      msLeft,
      isFresh: () => msLeft() > this.platform.config.leaseMs / 2,
      regain: async () => {
        for (; !shutdown.aborted; await sleep(RETRY_MS)) {
          try {
            return (await this.renew([runId])).length > 0;
          } catch (error) {
            if (!isRefusal(error, 'UNAVAILABLE')) throw error;
          }
        }
        return false;
      },
    };
  }

  /** Leaves it to lapse. */
  forget(runId: string): void {
    this.heldUntil.delete(runId);
  }

  async release(runId: string): Promise<void> {
    this.forget(runId);
    await this.runs('delete from run_leases where run_id = $1 and owner = $2', [runId, this.owner]);
  }

  async held(runIds: readonly string[]): Promise<Set<string>> {
    return new Set(
      await this.runs('select run_id from run_leases where run_id = any($1) and expires_at >= now()', [runIds]),
    );
  }

  /** The runs that processes of this kind were driving when they died. */
  lapsed(kind: ProcessKind): Promise<string[]> {
    return this.runs('select run_id from run_leases where kind = $1 and expires_at < now()', [kind]);
  }

  private isOutOfTouch(): boolean {
    return performance.now() - this.lastRenewal > this.platform.config.leaseMs * (1 - 1 / RENEWALS_PER_LEASE);
  }

  private async runs(text: string, values: unknown[]): Promise<string[]> {
    // Without a timeout, one connection that died in silence would hold up every later renewal.
    const query = { text, values, query_timeout: QUERY_TIMEOUT_MS };
    return (await rowsOf<{ run_id: string }>(this.platform.pool, query)).map((row) => row.run_id);
  }
}
