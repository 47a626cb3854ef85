import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { IsNull, LessThan } from 'typeorm';
import { BlobUseRow, blobUsesProjection, KeptRunRow } from '../../../projections/blob-uses.js';
import { ParseRow, parsesProjection } from '../../../projections/parses.js';
import { DEPLOYMENT_STREAM } from '../../domain/access/access-events.js';
import { workspaces } from '../../domain/access/workspaces.js';
import { isRefusal } from '../../domain/common/refusal.js';
import type { Aggregate } from '../../domain/log/aggregate.js';
import { type DomainEvent, type StreamRef, SYSTEM_ACTOR } from '../../domain/log/event.js';
import { type ParseEvent, parseStream } from '../../domain/parses/parse-events.js';
import { type Parse, parseState } from '../../domain/parses/parse.js';
import {
  anyHold,
  eraseParse,
  expire,
  expireParse,
  expiryOf,
  holdOn,
  type Retention,
  retention,
  retentionStream,
} from '../../domain/retention/retention.js';
import { type Intervention, runStream } from '../../domain/runs/run-events.js';
import { type RunSummary, runSummary } from '../../domain/views/run-summary.js';
import { LOCKS } from '../../record/database/pool.js';
import { Turns } from '../../record/database/transactions.js';
import { Chore } from '../platform/chore.js';
import { checkedId, notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { reportFault } from '../platform/report-fault.js';

/** What became of the blobs of the runs and sources that were erased. */
export interface ErasedBlobs {
  runs: number;
  sources: number;
  removed: number;
  shared: number;
  pending: number;
}

const noneErased = (): ErasedBlobs => ({ runs: 0, sources: 0, removed: 0, shared: 0, pending: 0 });

/** A damaged stream keeps its blobs, and holds up no other. */
function passOverDamaged(error: unknown): void {
  if (!isRefusal(error, 'RECORD_DAMAGED') && !isRefusal(error, 'NOT_FOUND')) throw error;
  reportFault(error);
}

const SWEEP_INTERVAL_MS = 60_000;
/** A driver that stalls for this long between storing a frame and recording it has long since lost its run. */
const GRACE_MS = 5 * 60_000;

/**
 * Removes blobs in two halves, because a run under way may have stored the same bytes, and not yet have said so in the
 * log. A blob is first set aside, where it can still be read. Once every such run has had its say, it is either put
 * back or discarded. A crash at any point leaves it set aside, for the next sweep to settle by the log.
 */
@Injectable()
export class Eraser implements OnApplicationBootstrap, OnModuleDestroy {
  /** Holds and periods change in turn with erasures, since no transaction spans their streams. */
  readonly turns: Turns;
  private chore: Chore | undefined;
  private stopping = false;

  constructor(private readonly platform: Platform) {
    this.turns = new Turns(platform.pool, LOCKS.erasure, 0);
  }

  onApplicationBootstrap(): void {
    if (this.platform.kind !== 'server') return;
    this.chore = new Chore(async () => {
      for (const { id } of await this.platform.streams.state(workspaces, DEPLOYMENT_STREAM)) await this.applyPeriod(id);
    }, SWEEP_INTERVAL_MS);
    this.chore.wake();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    await this.chore?.stop();
  }

  async erase(
    workspace: string,
    actor: string,
    runId: string,
    decide: (run: RunSummary, rules: Retention) => Intervention[],
  ): Promise<ErasedBlobs> {
    const sweep = noneErased();
    await this.eraseRun(workspace, actor, checkedId('run', runId), decide, sweep);
    return this.settle(workspace, sweep);
  }

  async eraseSource(workspace: string, actor: string, parseId: string): Promise<void> {
    const sweep = noneErased();
    await this.eraseParse(workspace, actor, checkedId('parse', parseId), eraseParse, sweep);
    await this.settle(workspace, sweep);
  }

  async applyPeriod(workspace: string): Promise<ErasedBlobs> {
    const sweep = noneErased();
    const rules = await this.platform.streams.state(retention, retentionStream(workspace));
    if (rules.days !== null) {
      const db = await this.platform.projector.read(blobUsesProjection);
      const expiry = new Date(expiryOf(rules.days, Date.now()));
      const where = { workspace, endedAt: LessThan(expiry) };
      for (const { id } of await db.find(KeptRunRow, { select: { id: true }, where })) {
        if (this.stopping || holdOn(rules, id)) continue;
        await this.eraseRun(workspace, SYSTEM_ACTOR, id, (run, latest) => expire(run, latest, Date.now()), sweep).catch(
          passOverDamaged,
        );
      }
      for (const { id } of anyHold(rules) ? [] : await this.keptSources(workspace, expiry)) {
        if (this.stopping) break;
        await this.eraseParse(
          workspace,
          SYSTEM_ACTOR,
          id,
          (parse, latest) => expireParse(parse, latest, Date.now()),
          sweep,
        ).catch(passOverDamaged);
      }
    }
    return this.settle(workspace, sweep);
  }

  private async keptSources(workspace: string, before: Date): Promise<ParseRow[]> {
    const db = await this.platform.projector.read(parsesProjection);
    const { tableName } = db.dataSource.getMetadata(BlobUseRow);
    return db
      .createQueryBuilder(ParseRow, 'parse')
      .where({ workspace, startedAt: LessThan(before) })
      .andWhere(`exists (select from ${tableName} where stream = 'parse-' || parse.id)`)
      .getMany();
  }

  private eraseParse(
    workspace: string,
    actor: string,
    parseId: string,
    decide: (parse: Parse, rules: Retention) => ParseEvent[],
    sweep: ErasedBlobs,
  ): Promise<void> {
    return this.eraseStream(
      parseState,
      parseStream(workspace, parseId),
      actor,
      (parse, rules) => {
        if (!parse) throw notFound('parse', parseId);
        return decide(parse, rules);
      },
      sweep,
      'sources',
    );
  }

  private eraseRun(
    workspace: string,
    actor: string,
    runId: string,
    decide: (run: RunSummary, rules: Retention) => Intervention[],
    sweep: ErasedBlobs,
  ): Promise<void> {
    return this.eraseStream(
      runSummary,
      runStream(workspace, runId),
      actor,
      (run, rules) => {
        if (!run) throw notFound('run', runId);
        return decide(run, rules);
      },
      sweep,
      'runs',
    );
  }

  private eraseStream<State, Event extends DomainEvent>(
    aggregate: Aggregate<State, Event>,
    ref: StreamRef,
    actor: string,
    decide: (state: State, rules: Retention) => Event[],
    sweep: ErasedBlobs,
    counted: 'runs' | 'sources',
  ): Promise<void> {
    const { streams } = this.platform;
    return this.turns.take(async () => {
      const rules = await streams.state(retention, retentionStream(ref.workspace));
      let counts = { erased: 0, shared: 0 };
      await streams.decide(aggregate, ref, actor, async (state) => {
        const events = decide(state, rules);
        if (events.length > 0) counts = { erased: 1, shared: await this.setAside(ref) };
        return events;
      });
      sweep[counted] += counts.erased;
      sweep.shared += counts.shared;
    });
  }

  /** The blobs that only this stream names. Gives how many it shares with others. */
  private async setAside(ref: StreamRef): Promise<number> {
    const { log, blobs } = this.platform;
    const named = new Set((await log.readStored(ref)).flatMap(({ envelope }) => envelope.blobs));
    const shared = await this.inUse(ref.workspace, [...named], ref.stream);
    for (const hash of named) if (!shared.has(hash)) await blobs.setAside(ref.workspace, hash);
    return shared.size;
  }

  private settle(workspace: string, sweep: ErasedBlobs): Promise<ErasedBlobs> {
    const { blobs, projector } = this.platform;
    return this.turns.take(async () => {
      const aside = await blobs.listSetAside(workspace);
      if (aside.length === 0) return sweep;
      // Both before the uses are read: a run that records a blob and ends between the two looks must show in one.
      const now = Date.now();
      const isAnyRunLive = await (
        await projector.read(blobUsesProjection)
      ).existsBy(KeptRunRow, { workspace, endedAt: IsNull() });
      const needed = await this.inUse(
        workspace,
        aside.map(({ hash }) => hash),
        '',
      );
      for (const { hash, since } of aside) {
        if (needed.has(hash)) await blobs.putBack(workspace, hash);
        else if (isAnyRunLive && now - since < GRACE_MS) sweep.pending += 1;
        else {
          await blobs.discard(workspace, hash);
          sweep.removed += 1;
        }
      }
      return sweep;
    });
  }

  private async inUse(workspace: string, hashes: readonly string[], except: string): Promise<Set<string>> {
    const db = await this.platform.projector.read(blobUsesProjection);
    const { tableName } = db.dataSource.getMetadata(BlobUseRow);
    const rows = await db.query<{ hash: string }[]>(
      `select hash from unnest($1::text[]) as hash
       where exists (select from ${tableName} where blob = hash and workspace = $2 and stream <> $3)`,
      [hashes, workspace, except],
    );
    return new Set(rows.map(({ hash }) => hash));
  }
}
