import { z } from 'zod';
import { Refusal } from '../common/refusal.js';
import type { Aggregate } from '../log/aggregate.js';
import type { EventOf, StreamRef } from '../log/event.js';

export const Topic = z.enum(['RUN_FINISHED', 'REVIEW_NEEDED', 'OPERATOR_NEEDED', 'RUN_REVIEWED', 'SUITE_FINISHED']);
export type Topic = z.infer<typeof Topic>;

const webhookId = z.string();

export const WEBHOOK_EVENTS = {
  /** The path of a URL is often a credential. So the vault keeps the URL, with the signing secret, under `reference`. */
  WebhookAdded: z.object({
    webhookId,
    name: z.string().nullable(),
    origin: z.string(),
    topics: z.array(Topic),
    reference: z.string(),
  }),
  WebhookSecretRotated: z.object({ webhookId, reference: z.string() }),
  WebhookRemoved: z.object({ webhookId }),
};
export type WebhookEvent = EventOf<typeof WEBHOOK_EVENTS>;
type Added = z.infer<typeof WEBHOOK_EVENTS.WebhookAdded>;

export function webhooksStream(workspace: string): StreamRef {
  return { workspace, stream: `webhooks-${workspace}` };
}

export interface Webhook extends Omit<Added, 'webhookId'> {
  readonly id: string;
  readonly createdAt: string;
  readonly removedAt: string | null;
}

export const webhooks: Aggregate<readonly Webhook[], WebhookEvent> = {
  initial: [],
  longLived: true,
  evolve(all, { type, data, time }) {
    if (type === 'WebhookAdded') {
      const { webhookId: id, ...added } = data;
      return [...all, { id, ...added, createdAt: time, removedAt: null }];
    }
    const changed = type === 'WebhookRemoved' ? { removedAt: time } : { reference: data.reference };
    return all.map((webhook) => (webhook.id === data.webhookId ? { ...webhook, ...changed } : webhook));
  },
};

const MOST_WEBHOOKS = 20;

export function activeAmong(all: readonly Webhook[]): Webhook[] {
  return all.filter(({ removedAt }) => !removedAt);
}

export function requireRoom(all: readonly Webhook[]): void {
  if (activeAmong(all).length >= MOST_WEBHOOKS)
    throw new Refusal('TOO_LARGE', `A workspace can have ${MOST_WEBHOOKS} webhooks. Remove one first.`);
}

export function webhookAmong(all: readonly Webhook[], id: string): Webhook {
  const found = all.find((webhook) => webhook.id === id.toLowerCase());
  if (!found) throw new Refusal('NOT_FOUND', `This workspace has no webhook ${JSON.stringify(id)}.`);
  return found;
}

export function requireActive({ removedAt }: Webhook): void {
  if (removedAt) throw new Refusal('CONFLICT', `That webhook was removed at ${removedAt}.`);
}
