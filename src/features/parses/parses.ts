import { mkdtemp, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer as gather } from 'node:stream/consumers';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { type ParseEvent, parseStream, type SourceKind } from '../../domain/parses/parse-events.js';
import { interruption, type Parse, parseState, SIGN_OF_LIFE_MS } from '../../domain/parses/parse.js';
import { counted } from '../../record/files/counted.js';
import { makePrivateFolder, removeAbandoned } from '../../record/files/durable-files.js';
import { NeedsModel, PROMPT_NAME } from '../../sources/cases/refusals.js';
import { linkFrom, nameOfLink } from '../../sources/video/links.js';
import { isVideo, requireVideoSize, writeVideo } from '../../sources/video/video-files.js';
import { explain } from '../api/refusals.js';
import { chooseParser } from '../models/choose-models.js';
import { Connections } from '../models/connections.js';
import { newId } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { reportFault } from '../platform/report-fault.js';
import { Scrubber } from '../secrets/scrubber.js';
import { ParseJob } from './parse-job.js';
import { type GivenSource, SourceReading, videoPathIn } from './source-reading.js';

export interface ParseOptions {
  readonly model?: string | null;
  readonly fresh?: boolean | null;
  readonly asProse?: boolean | null;
  readonly idempotencyKey?: string | null;
}

export interface Upload extends ParseOptions {
  readonly name: string;
  /** Its size, if the sender says. */
  readonly bytes?: number;
}

/** For each workspace, in one process. Each may hold a document in memory, or a video on disk. */
const MOST_AT_ONCE = 8;

/** Takes sources in, and works on each in the background. Each method gives the id of the parse. */
@Injectable()
export class Parses implements OnModuleDestroy {
  private readonly jobs = new Map<ParseJob, Promise<void>>();
  private readonly taken = new Map<string, number>();

  constructor(
    private readonly platform: Platform,
    private readonly connections: Connections,
    private readonly scrubber: Scrubber,
    private readonly reading: SourceReading,
  ) {}

  async upload(caller: Principal, upload: Upload, content: AsyncIterable<Uint8Array>): Promise<string> {
    const { name, bytes = 0 } = upload;
    const { limits } = this.platform.config;
    const { requireReadable, requireSourceSize } = await import('../../sources/read-source.js');
    const kind = isVideo(name) ? 'VIDEO' : 'DOCUMENT';
    const requireSize = (size: number): void =>
      (kind === 'VIDEO' ? requireVideoSize : requireSourceSize)(name, size, limits);
    if (kind === 'DOCUMENT') requireReadable(name);
    requireSize(bytes);
    return this.start(caller, kind, name, upload, async (folder) => {
      const bounded = counted(content, requireSize);
      if (kind === 'DOCUMENT') return { kind, bytes: await gather(bounded), asProse: upload.asProse ?? false };
      await writeVideo(videoPathIn(folder), bounded);
      return { kind };
    });
  }

  prompt(caller: Principal, text: string, options: ParseOptions): Promise<string> {
    const given = { kind: 'PROMPT', bytes: Buffer.from(text), asProse: options.asProse ?? false } as const;
    return this.start(caller, 'PROMPT', PROMPT_NAME, options, () => given);
  }

  async link(caller: Principal, address: string, options: ParseOptions): Promise<string> {
    const link = linkFrom(address);
    return this.start(caller, 'VIDEO', nameOfLink(link), options, () => ({ kind: 'VIDEO', link }));
  }

  async onModuleDestroy(): Promise<void> {
    for (const job of this.jobs.keys()) job.stop();
    await Promise.all(this.jobs.values());
  }

  private async start(
    caller: Principal,
    kind: SourceKind,
    givenName: string,
    { model: asked, fresh, idempotencyKey }: ParseOptions,
    receive: (folder: string) => GivenSource | Promise<GivenSource>,
  ): Promise<string> {
    const { workspace, memberId } = caller;
    const name = (await this.scrubber.forWorkspace(workspace))(givenName);
    const settings = await this.connections.settingsOf(workspace);
    const model = await chooseParser(settings, kind === 'VIDEO' ? 'videoParser' : 'textParser', asked);
    if (kind === 'VIDEO' && !model) throw new NeedsModel(name, 'a video');
    const reuse = fresh ? 'none' : asked && fresh == null ? 'sameModel' : 'any';
    const id = newId(caller, 'parse', idempotencyKey);
    const { folder, leave } = await this.takePlace(workspace);
    let working: Promise<void> | undefined;
    try {
      const given = await receive(folder);
      let isNew = false;
      const decide = (existing: Parse | null): ParseEvent[] => {
        if (existing && (existing.kind !== kind || existing.name !== name))
          throw new Refusal('CONFLICT', `That idempotency key started the parse ${id}, of another source.`);
        isNew = !existing;
        return isNew ? [{ type: 'ParseStarted', data: { kind, name } }] : [];
      };
      const parse = await this.platform.streams.decide(parseState, parseStream(workspace, id), memberId, decide);
      if (!isNew) return id;
      const job = new ParseJob(this.platform, parse!, { workspace, model, reuse, folder });
      working = this.work(job, given).catch(reportFault).finally(leave);
      this.jobs.set(
        job,
        working.finally(() => this.jobs.delete(job)),
      );
      return id;
    } finally {
      if (!working) await leave();
    }
  }

  private async work(job: ParseJob, given: GivenSource): Promise<void> {
    const watching = job.watch().catch(reportFault);
    try {
      await job.record({ type: 'ParseFinished', data: await this.reading.read(job, given) });
    } catch (error) {
      const { code, message } = explain(job.signal.aborted ? interruption() : error);
      const scrub = await this.scrubber.forQuotations(job.workspace);
      const data = {
        code: error instanceof Refusal ? (code as Refusal['code']) : 'UNAVAILABLE',
        message: scrub(message),
      };
      await job.record({ type: 'ParseFailed', data });
    } finally {
      job.stop();
      await watching;
    }
  }

  private async takePlace(workspace: string): Promise<{ folder: string; leave: () => Promise<void> }> {
    const parent = join(this.platform.config.dataDir, 'parsing');
    await makePrivateFolder(parent);
    await removeAbandoned(parent);
    const folder = await mkdtemp(join(parent, 'source-'));
    // Touched, so that no other process takes it for one that a killed process left.
    const touch = (): void => void utimes(folder, new Date(), new Date()).catch(() => undefined);
    const timer = setInterval(touch, SIGN_OF_LIFE_MS).unref();
    const count = (change: number): void => void this.taken.set(workspace, (this.taken.get(workspace) ?? 0) + change);
    const leave = (): Promise<void> => {
      count(-1);
      clearInterval(timer);
      return rm(folder, { recursive: true, force: true });
    };
    count(1);
    if (this.taken.get(workspace)! <= MOST_AT_ONCE) return { folder, leave };
    await leave();
    throw new Refusal('RATE_LIMITED', `${MOST_AT_ONCE} sources are being read already. Wait for one to end.`);
  }
}
