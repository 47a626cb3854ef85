import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type LiveDevice, type LiveSession, type Preview, whenClosed } from '../../devices/live-session.js';
import { rowsOf } from '../../record/database/pool.js';
import { Wakeup } from '../../record/log/wakeup.js';
import { Chore } from '../platform/chore.js';
import { Platform } from '../platform/platform.js';

const FRAME_MS = 200;
/** How long a driver goes on capturing after the last word from a viewer's node. */
const WATCH_MS = 1_500;

export interface LiveScreen {
  readonly hash: string;
  readonly time: Date;
  readonly width: number;
  readonly height: number;
  /** A `data:` URL. */
  readonly image: string;
}

interface Show {
  readonly session: LiveSession;
  isCapturing: boolean;
}

interface Audience {
  readonly viewers: Set<Wakeup>;
  readonly poll: Chore;
  latest: LiveScreen | null;
}

/**
 * Passes screens from the process that drives a run to those that serve its viewers, through one row of the database.
 * A row holds one screen, which the next replaces, so nothing queues for anyone.
 */
@Injectable()
export class LiveScreens implements OnModuleDestroy {
  private readonly shows = new Map<string, Show>();
  private readonly audiences = new Map<string, Audience>();
  private readonly capture = new Chore(() => this.captureWatched(), FRAME_MS);

  constructor(private readonly platform: Platform) {}

  /** The same device, whose sessions can be watched as this run's for as long as they are open. */
  showing(runId: string, device: LiveDevice): LiveDevice {
    return {
      open: async (screen, hidden) => {
        const session = await device.open(screen, hidden);
        this.shows.set(runId, { session, isCapturing: false });
        return whenClosed(session, () => this.shows.delete(runId));
      },
    };
  }

  /** The screen whenever it has changed and the viewer is ready for it. */
  async *watch(runId: string, signal: AbortSignal): AsyncGenerator<LiveScreen> {
    if (signal.aborted) return;
    const viewer = new Wakeup();
    const audience = this.audienceOf(runId);
    audience.viewers.add(viewer);
    // Not left to `finally`, which never runs if the consumer has stopped asking.
    signal.addEventListener('abort', () => this.leave(runId, audience, viewer));
    for (let seen: LiveScreen | null = null; !signal.aborted;) {
      if (audience.latest && audience.latest !== seen) yield (seen = audience.latest);
      else await viewer.wait();
    }
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.capture, ...[...this.audiences.values()].map(({ poll }) => poll)].map((it) => it.stop()));
  }

  private audienceOf(runId: string): Audience {
    const known = this.audiences.get(runId);
    if (known) return known;
    const audience: Audience = {
      viewers: new Set(),
      latest: null,
      poll: new Chore(() => this.fetch(runId, audience), FRAME_MS),
    };
    this.audiences.set(runId, audience);
    audience.poll.wake();
    return audience;
  }

  private leave(runId: string, { viewers, poll }: Audience, viewer: Wakeup): void {
    viewer.ring();
    viewers.delete(viewer);
    if (viewers.size > 0) return;
    this.audiences.delete(runId);
    void poll.stop();
    setTimeout(() => void this.watched().catch(() => undefined), WATCH_MS * 2).unref();
  }

  private async fetch(runId: string, audience: Audience): Promise<void> {
    const [row] = await rowsOf<Omit<LiveScreen, 'image'> & { jpeg: Buffer | null }>(
      this.platform.pool,
      `insert into live_screens values ($1, now() + interval '${WATCH_MS} ms')
       on conflict (run_id) do update set watched_until = excluded.watched_until
       returning hash, taken_at as time, width, height, case when hash <> $2 then jpeg end as jpeg`,
      [runId, audience.latest?.hash ?? ''],
    );
    const { jpeg, ...screen } = row!;
    if (!jpeg) return;
    audience.latest = { ...screen, image: `data:image/jpeg;base64,${jpeg.toString('base64')}` };
    for (const viewer of audience.viewers) viewer.ring();
  }

  /** Also drops the screens that nobody watches any more. */
  private watched(): Promise<{ run_id: string; hash: string | null }[]> {
    return rowsOf(
      this.platform.pool,
      `with dropped as (delete from live_screens where run_id in
         (select run_id from live_screens where watched_until < now() for update skip locked))
       select run_id, hash from live_screens where watched_until >= now()`,
    );
  }

  private async captureWatched(): Promise<void> {
    if (this.shows.size === 0) return;
    for (const { run_id: runId, hash } of await this.watched()) {
      const show = this.shows.get(runId);
      if (!show || show.isCapturing) continue;
      show.isCapturing = true;
      // Not awaited, so that one slow worker holds up no other's screen. A screen that is lost is soon replaced.
      void show.session
        .preview(hash)
        .then((preview) => preview && this.publish(runId, preview))
        .catch(() => undefined)
        .finally(() => (show.isCapturing = false));
    }
  }

  private publish(runId: string, { hash, width, height, jpeg }: Preview): Promise<unknown> {
    return rowsOf(
      this.platform.pool,
      'update live_screens set (hash, taken_at, width, height, jpeg) = ($2, now(), $3, $4, $5) where run_id = $1',
      [runId, hash, width, height, jpeg],
    );
  }
}
