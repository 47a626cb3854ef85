import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { authorize, type Principal } from '../../domain/access/principal.js';
import type { Permission } from '../../domain/access/roles.js';
import { Refusal } from '../../domain/common/refusal.js';
import { type DownloadEvent, downloadStream, type ExportedFile } from '../../domain/evidence/download-events.js';
import { emptyHead } from '../../domain/log/event.js';
import type { RequestContext } from '../api/request-context.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';

export interface Download {
  readonly mediaType: string;
  /** With one, a browser saves the file instead of showing it. */
  readonly fileName?: string;
  /** With this, each fetch is recorded as an export. */
  readonly exported?: ExportedFile;
  readonly body: Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;
}

export interface DownloadKind {
  readonly needs: Permission;
  open(workspace: string, id: string): Promise<Download>;
}

type Asker = Pick<Principal, 'workspace' | 'memberId'>;

/** A link lasts between one and two of these, and stays the same within one, so that browsers can cache it. */
const LINK_PERIOD_SECONDS = 300;

/** Files that the API hands out, to a token or to a short-lived signed link that an `<img>` can load. */
@Injectable()
export class Downloads {
  private readonly kinds = new Map<string, DownloadKind>();
  private readonly key: Buffer;

  constructor(
    private readonly platform: Platform,
    private readonly scrubber: Scrubber,
  ) {
    this.key = platform.keyring.derive('download links');
  }

  offer(name: string, kind: DownloadKind): void {
    this.kinds.set(name, kind);
  }

  linkTo({ principal, origin }: RequestContext, kind: string, id: string): string {
    authorize(principal, this.kinds.get(kind)!.needs);
    const expires = (Math.floor(Date.now() / 1000 / LINK_PERIOD_SECONDS) + 2) * LINK_PERIOD_SECONDS;
    const path = `/files/${kind}/${encodeURIComponent(id)}`;
    const { workspace, memberId } = principal;
    return `${origin}${path}?workspace=${workspace}&member=${memberId}&expires=${expires}&signature=${this.sign(path, principal, String(expires))}`;
  }

  /** `authenticate` is asked only when the link carries no signature. */
  async open(link: string, authenticate: () => Promise<Principal>): Promise<Download> {
    const { pathname, searchParams } = new URL(link, 'http://link.invalid');
    const [path = '', name = '', id = ''] = /\/files\/([^/]+)\/([^/]+)$/.exec(pathname) ?? [];
    const principal = searchParams.has('signature') ? null : await authenticate();
    const asker = principal ?? this.askerOf(path, searchParams);
    const kind = this.kinds.get(name);
    if (!kind) throw new Refusal('NOT_FOUND', 'There is no such file.');
    if (principal) authorize(principal, kind.needs);
    const download = await kind.open(asker.workspace, decodeURIComponent(id));
    if (download.exported) await this.recordExport(asker, download.exported);
    return download;
  }

  /** Before any of the file is sent, so that none leaves unrecorded. */
  async recordExport({ workspace, memberId }: Asker, { file, of }: ExportedFile): Promise<void> {
    // Someone may well search the history for a password. Ids need no vault, so a run can be fetched while that is down.
    const data = {
      file,
      of: 'runId' in of || 'suiteId' in of ? of : (await this.scrubber.forWorkspace(workspace))(of),
    };
    const head = emptyHead(downloadStream(workspace, randomUUID()));
    await this.platform.log.append<DownloadEvent>(head, memberId, [{ type: 'FileDownloaded', data }]);
  }

  /** The member for whom a link was made. */
  private askerOf(path: string, query: URLSearchParams): Asker {
    const asker = { workspace: query.get('workspace') ?? '', memberId: query.get('member') ?? '' };
    const expires = query.get('expires') ?? '';
    const given = Buffer.from(query.get('signature')!);
    const expected = Buffer.from(this.sign(path, asker, expires));
    if (given.length !== expected.length || !timingSafeEqual(given, expected) || Number(expires) * 1000 < Date.now()) {
      throw new Refusal('UNAUTHENTICATED', 'This link has expired, or was changed. Ask the API for a new one.');
    }
    return asker;
  }

  private sign(path: string, { workspace, memberId }: Asker, expires: string): string {
    return createHmac('sha256', this.key)
      .update(JSON.stringify([path, workspace, memberId, expires]))
      .digest('base64url');
  }
}
