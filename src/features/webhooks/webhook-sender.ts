import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { DEPLOYMENT_STREAM } from '../../domain/access/access-events.js';
import { workspaces } from '../../domain/access/workspaces.js';
import { isRefusal } from '../../domain/common/refusal.js';
import type { Recorded } from '../../domain/log/event.js';
import { runIdOf } from '../../domain/runs/run-events.js';
import { suiteIdOf } from '../../domain/suites/suite-events.js';
import { topicsOf } from '../../domain/webhooks/messages.js';
import {
  activeAmong,
  type Topic,
  type WebhookEvent,
  webhooks,
  webhooksStream,
} from '../../domain/webhooks/webhooks.js';
import { type Position, START } from '../../record/store/event-store.js';
import { Chore } from '../platform/chore.js';
import { idNamed } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { Courier } from './courier.js';
import { Deliveries, type NewDelivery } from './deliveries.js';

const LONGEST_REST_MS = 1_000;
const RENEWALS_PER_LEASE = 4;
const PAGE = 2_000;

/** A webhook that exists at a position of the log. It hears of what follows it there, whatever the clocks say. */
interface Listener {
  readonly workspace: string;
  readonly webhookId: string;
  readonly topics: readonly Topic[];
}

function listeningAfter(listening: readonly Listener[], event: Recorded): readonly Listener[] {
  const { type, data, workspace } = event as Recorded<WebhookEvent>;
  if (type !== 'WebhookAdded' && type !== 'WebhookRemoved') return listening;
  const others = listening.filter(({ webhookId }) => webhookId !== data.webhookId);
  return type === 'WebhookAdded' ? [...others, { workspace, webhookId: data.webhookId, topics: data.topics }] : others;
}

function deliveriesOf(event: Recorded, listening: readonly Listener[]): NewDelivery[] {
  const { workspace, seq } = event;
  return topicsOf(event).flatMap((topic) =>
    listening
      .filter((listener) => listener.workspace === workspace && listener.topics.includes(topic))
      .map(({ webhookId }) => {
        const id = idNamed(workspace, `delivery ${webhookId} ${event.id} ${topic}`);
        return { id, workspace, webhookId, topic, subjectId: (runIdOf(event) ?? suiteIdOf(event))!, seq };
      }),
  );
}

/** Turns the log into deliveries, and sends them. Of all servers, only the one that holds the lease does. */
@Injectable()
export class WebhookSender implements OnModuleDestroy {
  private readonly id = randomUUID();
  private readonly shutdown = new AbortController();
  /** One for each webhook, so that a slow receiver holds up no other. */
  private readonly rounds = new Map<string, Chore>();
  private chore: Chore | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly deliveries: Deliveries,
    private readonly courier: Courier,
  ) {
    setMaxListeners(0, this.shutdown.signal);
  }

  /** For a server that has come up. */
  start(): void {
    const { config, feed } = this.platform;
    const chore = new Chore(() => this.work(), Math.min(LONGEST_REST_MS, config.leaseMs / RENEWALS_PER_LEASE));
    feed.onEvents((events) => events.some((event) => topicsOf(event).length > 0) && chore.wake());
    this.chore = chore;
    chore.wake();
  }

  async onModuleDestroy(): Promise<void> {
    if (!this.chore) return;
    this.shutdown.abort();
    await this.chore.stop();
    await Promise.all([...this.rounds.values()].map((round) => round.stop()));
    // If this fails, the lease lapses by itself.
    await this.deliveries
      .query('update webhook_sender set expires_at = now() where owner = $1', [this.id])
      .catch(() => undefined);
  }

  private async work(): Promise<void> {
    const [held] = await this.deliveries.query<{ position: string; listening: Listener[] | null }>(
      `insert into webhook_sender (owner, expires_at) values ($1, now() + $2 * interval '1 millisecond')
       on conflict (only_row) do update set owner = $1, expires_at = excluded.expires_at
       where webhook_sender.owner = $1 or webhook_sender.expires_at <= now() returning position, listening`,
      [this.id, this.platform.config.leaseMs],
    );
    if (!held) return;
    await this.follow(BigInt(held.position), held.listening);
    for (const webhookId of await this.deliveries.webhooksWithWork()) {
      if (!this.rounds.has(webhookId)) this.rounds.set(webhookId, new Chore(() => this.sendDue(webhookId), null));
      this.rounds.get(webhookId)!.wake();
    }
  }

  /** A sweep's runs and suites fail by design, and wait for nobody. A damaged stream is the courier's to tell of. */
  private async isOfSweep(event: Recorded): Promise<boolean> {
    const [first] = await this.platform.log
      .read(event, { limit: 1 })
      .catch((error: Error) => (isRefusal(error, 'RECORD_DAMAGED') ? [] : Promise.reject(error)));
    const { sweepId, request } = (first?.data ?? {}) as { sweepId?: string; request?: { sweepId?: string | null } };
    return Boolean(sweepId ?? request?.sweepId);
  }

  /** One page at a time, so that the lease is renewed in between. The position moves only after the deliveries are in. */
  private async follow(stored: Position, before: readonly Listener[] | null): Promise<void> {
    const { log } = this.platform;
    const head = await log.head();
    if (stored === head) return;
    let [position, listening] = [head, [] as readonly Listener[]];
    // With no webhook anywhere, the log need not be read.
    const { listeners, isComplete } = await this.listenersNow();
    if (listeners.length > 0 || !isComplete) {
      // A position past the log's end is of another store.
      const page = await log.readAll(stored > head ? START : stored, PAGE);
      [position, listening] = [page.position, stored > head ? [] : (before ?? listeners)];
      const due: NewDelivery[] = [];
      for (const event of page.events) {
        const deliveries = deliveriesOf(event, (listening = listeningAfter(listening, event)));
        if (deliveries.length > 0 && !(await this.isOfSweep(event))) due.push(...deliveries);
      }
      await this.deliveries.add(due);
    }
    await this.deliveries.query('update webhook_sender set position = $2, listening = $3 where owner = $1', [
      this.id,
      position,
      JSON.stringify(listening),
    ]);
    if (position !== stored && position < head) this.chore!.wake();
  }

  private async listenersNow(): Promise<{ listeners: Listener[]; isComplete: boolean }> {
    const { streams } = this.platform;
    const found = { listeners: [] as Listener[], isComplete: true };
    for (const { id: workspace } of await streams.state(workspaces, DEPLOYMENT_STREAM)) {
      try {
        const all = await streams.state(webhooks, webhooksStream(workspace));
        found.listeners.push(...activeAmong(all).map(({ id, topics }) => ({ workspace, webhookId: id, topics })));
      } catch (error) {
        // One workspace's damaged stream must not silence the others.
        if (!isRefusal(error, 'RECORD_DAMAGED')) throw error;
        found.isComplete = false;
      }
    }
    return found;
  }

  private async sendDue(webhookId: string): Promise<void> {
    const { signal } = this.shutdown;
    while (!signal.aborted) {
      const due = await this.deliveries.nextDue(webhookId, this.id);
      if (!due) return;
      await this.courier.attempt(due, signal);
    }
  }
}
