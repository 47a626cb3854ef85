import { Refusal } from '../../domain/common/refusal.js';
import { adoptedKeys, KEY_STREAM, type KeyEvent, withoutKeys } from '../../domain/evidence/key-events.js';
import { SYSTEM_ACTOR } from '../../domain/log/event.js';
import { damaged } from '../../evidence/export/bundle-proofs.js';
import { GrowingTree, leafOf } from '../../evidence/merkle/tree.js';
import { type Checkpoint, originOf, parseCheckpoint, workspaceOf } from '../../evidence/notes/checkpoint.js';
import { VerifierKey } from '../../evidence/notes/note-keys.js';
import { signerOf } from '../../evidence/notes/signed-note.js';
import { Streams } from '../../record/aggregates/streams.js';
import { notedKeyIds } from '../../record/keys/open-keyring.js';
import { RekeyedStore } from '../../record/keys/rekeyed-store.js';
import { sha256 } from '../../record/log/envelope.js';
import { type OpenRecord, openRecord, type RecordOptions } from '../../record/open-record.js';
import { type EventRow, START } from '../../record/store/event-store.js';
import { CheckpointCopies } from './checkpoint-copies.js';
import { type Leaf, leafHashOf, rangesOf, TreeLeaves } from './tree-leaves.js';

export interface RecoveryOrder {
  readonly reason: string;
  /** Verifier keys that the operator trusts, for when the copies of the checkpoints are lost too. */
  readonly keys: readonly string[];
  readonly acceptUnsealed: boolean;
}

export type Recovery = Extract<KeyEvent, { type: 'RecordKeyRecovered' }>['data'];
type Anchor = Checkpoint & { readonly text: string; readonly workspace: string };

const PAGE = 2_000;

/** For each workspace, the latest checkpoint that something other than the database vouches for. */
async function findAnchors(
  { pool }: OpenRecord,
  copies: CheckpointCopies,
  keys: readonly VerifierKey[],
): Promise<Anchor[]> {
  const { rows } = await pool.query<{ workspace: string; note: string }>(
    'select distinct on (workspace) workspace, note from checkpoints order by workspace desc, size desc',
  );
  const anchors: Anchor[] = [];
  for (const workspace of new Set([...(await copies.workspaces()), ...rows.map((row) => row.workspace)])) {
    const origin = originOf(workspace);
    const text = rows.find((row) => row.workspace === workspace)?.note ?? '';
    const stored = parseCheckpoint(text);
    const isSigned =
      stored &&
      workspaceOf(stored.origin) === workspace &&
      signerOf(
        stored.note,
        keys.map(({ publicKey }) => new VerifierKey(origin, publicKey)),
      );
    const copy = await copies.latest(workspace);
    const anchor = isSigned && stored.size >= (copy?.size ?? 0) ? { ...stored, text } : copy;
    if (!anchor) {
      throw new Refusal(
        'NOT_SET_UP',
        `Nothing vouches for workspace ${workspace}: its checkpoint is not in the data folder. Give the latest verifier key with --key.`,
      );
    }
    anchors.push({ ...anchor, workspace });
  }
  return anchors;
}

/** Reads the leaves twice, so that none is given out before the checkpoint is known to cover it, nor held meanwhile. */
async function* vouchedLeaves({ pool }: OpenRecord, anchor: Anchor): AsyncGenerator<Leaf[]> {
  async function* withRoots(): AsyncGenerator<[Leaf[], Buffer]> {
    const tree = new GrowingTree();
    for await (const page of new TreeLeaves(pool, anchor.workspace).pages(0, anchor.size)) {
      for (const leaf of page) tree.add(leafHashOf(leaf));
      yield [page, tree.root];
    }
  }
  const altered = damaged(`the tree of workspace ${anchor.workspace} is not the one that was signed`);
  const roots: Buffer[] = [];
  for await (const [, root] of withRoots()) roots.push(root);
  if (!roots.at(-1)?.equals(anchor.root)) throw altered;
  for await (const [page, root] of withRoots()) {
    if (!roots.shift()!.equals(root)) throw altered;
    yield page;
  }
}

async function rekey({ pool, keyring }: OpenRecord, rows: readonly EventRow[]): Promise<void> {
  const hashes = rows.map(({ envelope }) => sha256(envelope));
  await pool.query(
    `insert into recovered_macs select hash, $1, mac from unnest($2::text[], $3::text[]) as given(hash, mac)
     on conflict (hash) do update set key_id = excluded.key_id, mac = excluded.mac`,
    [keyring.currentId, hashes, hashes.map((hash) => keyring.authenticate(hash))],
  );
}

async function rekeySealed(record: OpenRecord, anchor: Anchor, lostKeyIds: Set<string>): Promise<number> {
  let count = 0;
  for await (const page of vouchedLeaves(record, anchor)) {
    const sealed = new Set(page.map((leaf) => leafHashOf(leaf).toString('hex')));
    const rows: EventRow[] = [];
    for (const [stream, { after, limit }] of rangesOf(page))
      rows.push(...(await record.store.read({ workspace: anchor.workspace, stream }, after, limit)));
    const orphans = rows.filter(
      ({ keyId, envelope }) => !record.keyring.has(keyId) && sealed.has(leafOf(sha256(envelope)).toString('hex')),
    );
    for (const { keyId } of orphans) lostKeyIds.add(keyId);
    await rekey(record, orphans);
    count += orphans.length;
  }
  return count;
}

async function findUnsealed(
  { store, keyring, pool }: OpenRecord,
  lostKeyIds: ReadonlySet<string>,
): Promise<EventRow[]> {
  const rekeyed = new RekeyedStore(store, keyring, pool);
  const unsealed: EventRow[] = [];
  for (
    let page = await rekeyed.readAll(START, PAGE);
    page.rows.length > 0;
    page = await rekeyed.readAll(page.position, PAGE)
  ) {
    unsealed.push(...page.rows.filter(({ keyId }) => lostKeyIds.has(keyId)));
  }
  return unsealed;
}

async function recover(
  record: OpenRecord,
  dataDir: string,
  keys: VerifierKey[],
  { reason, acceptUnsealed }: RecoveryOrder,
): Promise<Recovery> {
  const { pool, keyring, log } = record;
  const lost = new Set((await notedKeyIds(pool)).filter((id) => !keyring.has(id)));
  const anchors = await findAnchors(record, new CheckpointCopies(dataDir), keys);
  let rekeyed = 0;
  for (const anchor of anchors) rekeyed += await rekeySealed(record, anchor, lost);
  if (lost.size === 0) throw new Refusal('CONFLICT', 'No key of the record is lost, so there is nothing to recover.');
  const unsealed = await findUnsealed(record, lost);
  if (acceptUnsealed) await rekey(record, unsealed);

  const data: Recovery = {
    keyId: keyring.currentId,
    lostKeyIds: [...lost],
    reason: withoutKeys(reason),
    checkpoints: anchors.map(({ text }) => text),
    rekeyed,
    unsealed: unsealed.map(({ stream, seq }) => ({ stream, seq })),
    unsealedAccepted: acceptUnsealed,
  };
  await new Streams(log).decide(adoptedKeys, KEY_STREAM, SYSTEM_ACTOR, () => [
    { type: 'RecordKeyRecovered' as const, data },
  ]);
  // Last, so that an ordinary start is refused until all is done, and a recovery that was cut short can be run again.
  await pool.query('delete from sealer_position');
  await pool.query('update record_keys set key_id = $1 where key_id = any($2)', [keyring.currentId, [...lost]]);
  return data;
}

/** Gives the events that signed checkpoints vouch for a MAC under a new key, and records that it did. */
export async function recoverRecordKey(options: RecordOptions, order: RecoveryOrder): Promise<Recovery> {
  const keys = order.keys.map((key) => VerifierKey.parse(key));
  const record = await openRecord({ ...options, despiteLostKeys: true });
  return recover(record, options.dataDir, keys, order).finally(() => record.close());
}
