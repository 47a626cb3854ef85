import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { isRefusal, messageOf } from '../../domain/common/refusal.js';
import { type StreamRef, SYSTEM_ACTOR } from '../../domain/log/event.js';
import { damaged } from '../../evidence/export/bundle-proofs.js';
import type { TreeHead } from '../../evidence/merkle/tree.js';
import { isCheckpointOf, originOf, signCheckpoint } from '../../evidence/notes/checkpoint.js';
import { cosignNote, parseNote } from '../../evidence/notes/signed-note.js';
import { LOCKS } from '../../record/database/pool.js';
import { type Database, inSnapshot, Turns } from '../../record/database/transactions.js';
import type { StoredEvent } from '../../record/log/envelope.js';
import { explainQueryError } from '../../record/projections/query-errors.js';
import { type Position, START } from '../../record/store/event-store.js';
import { Chore } from '../platform/chore.js';
import { Platform } from '../platform/platform.js';
import { reportFault } from '../platform/report-fault.js';
import { CheckpointCopies } from './checkpoint-copies.js';
import { SealedLog, type Trust } from './sealed-log.js';
import { SigningKeys } from './signing-keys.js';

const INTERVAL_MS = 400;
/** A turn of the sealer reads the log and hashes, where a projection's only writes. */
const STALLS_PER_TURN = 3;

/** Follows the log, off the append path, and grows each workspace's tree. Any process may: they take turns. */
@Injectable()
export class Sealer implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly copies: CheckpointCopies;
  private readonly turns: Turns;
  private readonly reported = new Set<string>();
  private chore: Chore | undefined;
  private sealedUpTo: Position | null = null;
  /** Set once a damaged workspace was passed over. The stored position then stays, for a start after the repair. */
  private ownPosition: Position | null = null;

  constructor(
    private readonly platform: Platform,
    private readonly keys: SigningKeys,
  ) {
    this.copies = new CheckpointCopies(platform.config.dataDir);
    this.turns = new Turns(platform.pool, LOCKS.sealer, platform.config.stallMs * STALLS_PER_TURN);
  }

  onApplicationBootstrap(): void {
    this.chore = new Chore(() => this.sealUnasked(), INTERVAL_MS);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.chore?.stop();
    await this.sealUnasked();
  }

  /** Seals all that was appended before the call. A damaged workspace is passed over, and refuses `inspect`. */
  async seal(): Promise<void> {
    const { log } = this.platform;
    if ((await log.head()) === this.sealedUpTo) return;
    const mayHaveBeenInterrupted = this.sealedUpTo === null;
    this.sealedUpTo = null;
    if ((await this.keys.adopted()).length === 0) await this.turns.take((db) => this.adoptFirstKey(db));
    const head = await log.head();
    for (let reached = START; reached < head;) {
      const { position, trees } = await this.turns.take((db) => this.sealPage(db));
      for (const [workspace, tree] of trees) await this.publish(workspace, tree);
      reached = position ?? head;
    }
    if (mayHaveBeenInterrupted) await this.publishInterrupted();
    this.sealedUpTo = head;
  }

  /** Goes by the stream itself, not by the stored position, so whatever made the sealer miss its events is made good. */
  async sealStream(ref: StreamRef): Promise<void> {
    await this.turns.take(async (db) => {
      const sealed = await this.open(db, ref.workspace);
      const after = (await sealed.heads([ref.stream])).get(ref.stream)?.seq;
      await this.extend(sealed, await this.platform.log.readStored(ref, { after }));
    });
  }

  /** Looks at a workspace's tree as of one moment. Once this resolves, that tree has a checkpoint. */
  async inspect<Result>(workspace: string, look: (sealed: SealedLog) => Result | Promise<Result>): Promise<Result> {
    const trust = await this.trustIn(workspace);
    const [tree, result] = await inSnapshot(this.platform.pool, async (db) => {
      const sealed = await SealedLog.open(db, workspace, trust);
      return [sealed.tree, await look(sealed)] as const;
    });
    if (tree.size > 0) await this.publish(workspace, tree, tree.size === trust.floor?.size);
    return result;
  }

  async storedPosition(db: Database = this.platform.pool): Promise<Position> {
    const { rows } = await db.query<{ position: string }>('select position from sealer_position');
    return BigInt(rows[0]?.position ?? START);
  }

  /** Every workspace that has a tree, or that ought to. */
  async workspaces(db: Database = this.platform.pool): Promise<string[]> {
    const { rows } = await db.query<{ workspace: string }>('select workspace from seals');
    return [...new Set([...(await this.copies.workspaces()), ...rows.map(({ workspace }) => workspace)])];
  }

  /** Adds the current key's signature to each latest checkpoint, so that one checkpoint bears the old key and the new. */
  async cosign(): Promise<void> {
    const { pool } = this.platform;
    for (const workspace of await this.workspaces()) {
      const tree = await this.unlessDamaged(this.inspect(workspace, (sealed) => sealed.tree));
      const origin = originOf(workspace);
      const { rows } = await pool.query<{ note: string }>(
        'select note from checkpoints where workspace = $1 and size = $2',
        [workspace, tree?.size],
      );
      if (!tree || !rows[0] || !isCheckpointOf(parseNote(rows[0].note)?.text ?? '', workspace, tree)) continue;
      const note = cosignNote(rows[0].note, origin, await this.keys.current());
      await pool.query('update checkpoints set note = $3 where workspace = $1 and size = $2', [
        workspace,
        tree.size,
        note,
      ]);
    }
  }

  private async sealUnasked(): Promise<void> {
    await this.seal().catch(
      (error: unknown) => isRefusal(explainQueryError(error), 'UNAVAILABLE') || this.reportOnce(error),
    );
  }

  private reportOnce(error: unknown): void {
    if (!this.reported.has(messageOf(error))) reportFault(error);
    this.reported.add(messageOf(error));
  }

  private unlessDamaged<Result>(work: Promise<Result>): Promise<Result | null> {
    return work.catch((error: unknown) => {
      if (!isRefusal(error, 'RECORD_DAMAGED')) throw error;
      this.reportOnce(error);
      return null;
    });
  }

  private async adoptFirstKey(db: Database): Promise<void> {
    if ((await this.keys.adopted()).length > 0) return;
    if ((await this.workspaces(db)).length > 0)
      throw damaged('there are checkpoints, but no event of the key that signed them');
    await this.keys.adoptNew(SYSTEM_ACTOR, null);
  }

  /** The position is null when there was nothing more to read. */
  private async sealPage(db: Database): Promise<{ position: Position | null; trees: Map<string, TreeHead> }> {
    const { log } = this.platform;
    const stored = this.ownPosition ?? (await this.storedPosition(db));
    const head = await log.head();
    const trees = new Map<string, TreeHead>();
    if (stored === head) return { position: null, trees };
    // A position past the log's end is of another store, or of events that were removed. Reading again is harmless.
    const { events, position } = await log.recent.storedAfter(stored > head ? START : stored);

    let passedOver = this.ownPosition !== null;
    for (const workspace of new Set(events.map(({ envelope }) => envelope.workspace))) {
      const own = events.filter(({ envelope }) => envelope.workspace === workspace);
      const tree = await this.unlessDamaged(this.open(db, workspace).then((sealed) => this.extend(sealed, own)));
      if (!tree) passedOver = true;
      else if (tree.size > 0) trees.set(workspace, tree);
    }
    if (passedOver) this.ownPosition = position;
    else
      await db.query(
        'insert into sealer_position values (true, $1) on conflict (only_row) do update set position = $1',
        [position],
      );
    return { position, trees };
  }

  private async extend(sealed: SealedLog, events: readonly StoredEvent[]): Promise<TreeHead> {
    const { workspace } = sealed.leaves;
    await sealed.extend(events, await this.keys.current(), async (stream, after, before) => {
      const missed = this.platform.log.readStored({ workspace, stream }, { after, limit: before - after - 1 });
      return (await this.unlessDamaged(missed)) ?? [];
    });
    return sealed.tree;
  }

  private async open(db: Database, workspace: string): Promise<SealedLog> {
    return SealedLog.open(db, workspace, await this.trustIn(workspace));
  }

  private async trustIn(workspace: string): Promise<Trust> {
    return { floor: await this.copies.latest(workspace), keys: await this.keys.verifiers(workspace) };
  }

  /** The copy is durable before anyone can see the checkpoint, so no later tree can disown one that was seen. */
  private async publish(workspace: string, tree: TreeHead, isCopied = false): Promise<void> {
    const { pool } = this.platform;
    const place = [workspace, tree.size];
    if (isCopied && (await pool.query('select from checkpoints where workspace = $1 and size = $2', place)).rowCount)
      return;
    const note = signCheckpoint(originOf(workspace, await this.keys.restoreId()), tree, await this.keys.current());
    await this.copies.keep(workspace, tree.size, note);
    await pool.query('insert into checkpoints (workspace, size, note) values ($1, $2, $3) on conflict do nothing', [
      ...place,
      note,
    ]);
  }

  /** A process may have died, or failed, between growing a tree and signing its checkpoint. */
  private async publishInterrupted(): Promise<void> {
    const { rows } = await this.platform.pool.query<{ workspace: string }>(
      'select workspace from seals where not exists (select from checkpoints c where c.workspace = seals.workspace and c.size = seals.size)',
    );
    for (const { workspace } of rows) await this.unlessDamaged(this.inspect(workspace, () => undefined));
  }
}
