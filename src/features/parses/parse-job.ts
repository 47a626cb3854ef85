import { once } from 'node:events';
import { join } from 'node:path';
import type { StreamRef } from '../../domain/log/event.js';
import { type ParseEvent, type ParseStage, parseStream } from '../../domain/parses/parse-events.js';
import { blobsOfParse, type Parse, parseState, report, SIGN_OF_LIFE_MS } from '../../domain/parses/parse.js';
import type { RunModel } from '../../domain/runs/run-setup.js';
import { PictureFolder } from '../../sources/cases/picture-folder.js';
import type { Platform } from '../platform/platform.js';

export interface ParseOrder {
  readonly workspace: string;
  readonly model: RunModel | null;
  /** Whose earlier answers will do. */
  readonly reuse: 'any' | 'sameModel' | 'none';
  /** Its own folder, which is removed when it ends. */
  readonly folder: string;
}

/** A parse that this process is working on. It tells the log how far it is, and hears from it of a cancellation. */
export class ParseJob implements ParseOrder {
  readonly workspace: string;
  readonly model: RunModel | null;
  readonly reuse: ParseOrder['reuse'];
  readonly folder: string;
  readonly id: string;
  readonly name: string;
  readonly pictures: PictureFolder;
  readonly signal: AbortSignal;
  readonly models = new Set<string>();
  reusedAnswers = 0;
  private readonly stopper = new AbortController();
  private readonly stream: StreamRef;
  private told: { stage: ParseStage; percent: number | null } = { stage: 'READING', percent: null };
  private recording: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly platform: Platform,
    public parse: Parse,
    order: ParseOrder,
  ) {
    this.workspace = order.workspace;
    this.model = order.model;
    this.reuse = order.reuse;
    this.folder = order.folder;
    this.id = parse.id;
    this.name = parse.name;
    this.pictures = new PictureFolder(join(order.folder, 'pictures'));
    this.signal = this.stopper.signal;
    this.stream = parseStream(order.workspace, parse.id);
  }

  /** Until it is stopped. */
  async watch(): Promise<void> {
    const timer = setInterval(() => this.tell(), SIGN_OF_LIFE_MS).unref();
    try {
      for await (const events of this.platform.feed.tail<ParseEvent>(this.stream, 1, this.signal))
        if (events.some(({ type }) => type === 'ParseCancelled' || type === 'ParseFailed')) this.stop();
    } finally {
      clearInterval(timer);
    }
  }

  stop(): void {
    this.stopper.abort();
  }

  async unlessStopped(waiting: Promise<unknown>): Promise<void> {
    this.signal.throwIfAborted();
    await Promise.race([waiting, once(this.signal, 'abort')]);
    this.signal.throwIfAborted();
  }

  /** Tells each tenth of a stage, which is all that the log should be asked to keep. */
  progress(stage: ParseStage, share: number | null): void {
    const percent = share === null ? null : Math.floor(share * 10) * 10;
    if (stage === this.told.stage && (percent ?? 0) <= (this.told.percent ?? 0)) return;
    this.told = { stage, percent };
    this.tell();
  }

  record(event: ParseEvent): Promise<void> {
    const blobs = event.type === 'ParseFinished' ? blobsOfParse(event.data) : [];
    const recorded = this.recording.then(async () => {
      const decide = (parse: Parse | null): ParseEvent[] => report(parse!, event).map((one) => ({ ...one, blobs }));
      this.parse = (await this.platform.streams.decide(parseState, this.stream, this.parse.startedBy, decide))!;
    });
    this.recording = recorded.catch(() => undefined);
    return recorded;
  }

  /** Progress that an outage swallows is not missed. */
  private tell(): void {
    this.record({ type: 'ParseProgressed', data: this.told }).catch(() => undefined);
  }
}
