import { LRUCache } from 'lru-cache';
import { isRefusal } from '../../domain/common/refusal.js';
import { isErasure } from '../../domain/retention/retention.js';
import { pathOf } from '../../record/blobs/blob-names.js';
import { RekeyedStore } from '../../record/keys/rekeyed-store.js';
import { blobsOf, type Envelope } from '../../record/log/envelope.js';
import { checkRows } from '../../record/log/event-checker.js';
import type { OpenRecord } from '../../record/open-record.js';
import { START, type EventRow, type Position } from '../../record/store/event-store.js';
import { patiently } from '../../record/store/patiently.js';
import { claimsOf, COPY_PAGE, ROW_MEMBERS } from '../../record/store/replica.js';
import type { BackupWriter } from './backup-writer.js';

const REMEMBERED = 100_000;
const MOST_DAMAGE = 100;
const BLOBS_AT_ONCE = 4;

/** Passes once through the log, writing each event as it is stored and each blob that one names. */
export class LogBackup {
  events = 0;
  blobs = 0;
  readonly workspaces: Record<string, number> = {};
  readonly damage: string[] = [];
  private position: Position = START;
  private readonly brokenStreams = new Set<string>();
  // What these forget costs a second look, or a second copy of a blob.
  private readonly streamEnds = new LRUCache<string, number>({ max: REMEMBERED });
  private readonly writtenBlobs = new LRUCache<string, true>({ max: REMEMBERED });
  private readonly erasedStreams = new LRUCache<string, true>({ max: REMEMBERED });
  private metErasure = false;

  constructor(
    private readonly record: OpenRecord,
    private readonly writer: BackupWriter,
    private readonly onProgress: (events: number) => void,
  ) {}

  /** False if a blob had been erased. The event that says so may lie past `head`, and the backup must go on to it. */
  async reach(head: Position): Promise<boolean> {
    const { store, keyring, pool, blobs } = this.record;
    this.metErasure = false;
    while (this.position < head) {
      const { rows, position } = await patiently(() => store.readAll(this.position, COPY_PAGE));
      if (position === this.position) break;
      this.position = position;
      const checked = await checkRows(await new RekeyedStore(store, keyring, pool).rekeyed(rows), keyring, blobs);
      const named: [EventRow, string][] = [];
      for (const [index, row] of rows.entries()) {
        const event = checked[index]!;
        if (typeof event === 'string') this.report(`Event ${row.seq} of stream ${row.stream} ${event}.`);
        await this.addRow(row);
        for (const hash of namedBy(row)) named.push([row, hash]);
      }
      await this.addBlobs(named);
      this.onProgress(this.events);
    }
    return !this.metErasure;
  }

  private async addRow(row: EventRow): Promise<void> {
    const { stream, workspace, seq } = row;
    const line = JSON.stringify(row, [...ROW_MEMBERS]);
    if (!this.brokenStreams.has(stream) && !(await this.follows(row))) {
      this.brokenStreams.add(stream);
      this.report(`Stream ${stream} has lost the event before ${seq}, so it can be restored only up to there.`);
    }
    if (this.brokenStreams.has(stream)) return this.writer.addLine('stranded', line);
    this.streamEnds.set(stream, seq);
    this.workspaces[workspace] = (this.workspaces[workspace] ?? 0) + 1;
    this.events += 1;
    await this.writer.addLine('events', line);
  }

  private async follows(row: EventRow): Promise<boolean> {
    const end = this.streamEnds.get(row.stream);
    if (end !== undefined || row.seq <= 1) return row.seq === (end ?? 0) + 1;
    const [before] = await patiently(() => this.record.store.read(row, row.seq - 2, 1));
    return before?.seq === row.seq - 1;
  }

  private async addBlobs(named: readonly [EventRow, string][]): Promise<void> {
    const nameOf = ([{ workspace }, hash]: [EventRow, string]): string => `${workspace} ${hash}`;
    const isNew = (use: [EventRow, string]): boolean => !this.writtenBlobs.get(nameOf(use));
    const uses = await this.withoutErased(named.filter(isNew));
    for (let start = 0; start < uses.length; start += BLOBS_AT_ONCE) {
      const some = uses.slice(start, start + BLOBS_AT_ONCE).filter(isNew);
      const contents = await Promise.all(some.map((use) => this.readBlob(...use)));
      for (const [index, use] of some.entries()) {
        if (!contents[index] || !isNew(use)) continue;
        await this.writer.addBlob(use[0].workspace, use[1], contents[index]);
        this.writtenBlobs.set(nameOf(use), true);
        this.blobs += 1;
      }
    }
  }

  /** An erased blob can be read while it is set aside. A restore would bring it back for good. */
  private async withoutErased(uses: readonly [EventRow, string][]): Promise<[EventRow, string][]> {
    const aside = new Set<string>();
    for (const workspace of new Set(uses.map(([row]) => row.workspace))) {
      for (const { hash } of await patiently(() => this.record.blobs.listSetAside(workspace))) {
        aside.add(pathOf(workspace, hash));
      }
    }
    const kept: [EventRow, string][] = [];
    for (const [row, hash] of uses) {
      const isErased = aside.has(pathOf(row.workspace, hash)) && (await this.wasErased(row).catch(falseIfDamaged));
      if (isErased) this.metErasure = true;
      else kept.push([row, hash]);
    }
    return kept;
  }

  private async readBlob(row: EventRow, hash: string): Promise<Buffer | null> {
    try {
      const content = await patiently(() => this.record.blobs.get(row.workspace, hash));
      if (content) return content;
      if (await this.wasErased(row)) this.metErasure = true;
      else this.report(`The blob ${hash} of ${row.stream} is missing, and was not erased.`);
    } catch (error) {
      if (!isRefusal(error, 'RECORD_DAMAGED')) throw error;
      this.report(error.message);
    }
    return null;
  }

  private async wasErased(row: EventRow): Promise<boolean> {
    if (this.erasedStreams.has(row.stream)) return true;
    const later = await this.record.log.readStored(row, { after: row.seq });
    const isErased = later.some(({ envelope }) => isErasure(envelope.type));
    if (isErased) this.erasedStreams.set(row.stream, true);
    return isErased;
  }

  private report(problem: string): void {
    if (this.damage.length < MOST_DAMAGE && !this.damage.includes(problem)) this.damage.push(problem);
  }
}

/** A stream that cannot be read keeps its blobs. */
function falseIfDamaged(error: unknown): false {
  if (!isRefusal(error, 'RECORD_DAMAGED')) throw error;
  return false;
}

/** Also of an event that fails its checks, whose blobs may be all that is left of it. */
function namedBy(row: EventRow): readonly string[] {
  const claims = claimsOf(row);
  return Array.isArray(claims.blobs) ? blobsOf(claims as unknown as Envelope).map(String) : [];
}
