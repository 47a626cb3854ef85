import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Sha256, type StreamRef } from '../../domain/log/event.js';
import { runStream } from '../../domain/runs/run-events.js';
import { type Download, Downloads } from '../downloads/downloads.js';
import { checkedId, notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';

@Injectable()
export class RunDownloads implements OnModuleInit {
  constructor(
    private readonly platform: Platform,
    private readonly downloads: Downloads,
  ) {}

  onModuleInit(): void {
    for (const [kind, mediaType] of Object.entries({ frames: 'image/png', replies: 'application/json' })) {
      this.downloads.offer(kind, {
        needs: 'read runs',
        open: (workspace, hash) => this.blob(workspace, hash, mediaType),
      });
    }
    this.downloads.offer('records', { needs: 'read runs', open: (workspace, id) => this.record(workspace, id) });
  }

  private async blob(workspace: string, hash: string, mediaType: string): Promise<Download> {
    const content = Sha256.safeParse(hash).success && (await this.platform.blobs.get(workspace, hash));
    if (!content) throw notFound('file', hash);
    return { mediaType, body: [content] };
  }

  private async record(workspace: string, id: string): Promise<Download> {
    const ref = runStream(workspace, checkedId('run', id));
    // Damage that is found now can be named. Once the download has begun, it can only be broken off.
    if ((await this.platform.log.batchesStored(ref).next()).done) throw notFound('run', id);
    const exported = { file: 'RUN_RECORD', of: { runId: id } } as const;
    return { mediaType: 'application/json', fileName: `run-${id}.json`, exported, body: this.recordJson(ref, id) };
  }

  /** Each `data` is the payload's exact bytes, so the file can be checked against its hashes. */
  private async *recordJson(ref: StreamRef, id: string): AsyncGenerator<string> {
    yield `{"run":"${id}","events":[`;
    for await (const events of this.platform.log.batchesStored(ref)) {
      yield events
        .map(
          ({ envelope, hash, salt, payload }) =>
            `${envelope.seq > 1 ? ',' : ''}\n{"envelope":${JSON.stringify(envelope)},"hash":"${hash}","salt":"${salt}","data":${payload}}`,
        )
        .join('');
    }
    yield '\n]}\n';
  }
}
