import { CommandHandler } from '@nestjs/cqrs';
import { Injectable } from '@nestjs/common';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import {
  requireActive,
  requireRoom,
  Topic,
  type Webhook,
  webhookAmong,
  type WebhookEvent,
  webhooks,
  webhooksStream,
} from '../../domain/webhooks/webhooks.js';
import { CallerCommand } from '../platform/caller-command.js';
import { checkedId, newId, notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { reportFault } from '../platform/report-fault.js';
import { Deliveries, type Delivery } from './deliveries.js';
import { Endpoints, newEndpoint } from './endpoints.js';
import type { WebhookCreateInput, WebhookSecretType } from './webhook.types.js';

export class CreateWebhook extends CallerCommand<WebhookCreateInput, WebhookSecretType> {}
export class RotateWebhookSecret extends CallerCommand<string, WebhookSecretType> {}
export class RemoveWebhook extends CallerCommand<string, Webhook> {}
export class Redeliver extends CallerCommand<string, Delivery> {}

@Injectable()
abstract class WebhookHandler {
  constructor(
    protected readonly platform: Platform,
    protected readonly endpoints: Endpoints,
    protected readonly deliveries: Deliveries,
  ) {}

  /** Afterwards the vault holds nothing of the webhook but what its events still refer to. */
  protected async change(
    { workspace, memberId }: Principal,
    id: string,
    decide: (all: readonly Webhook[]) => WebhookEvent[] | Promise<WebhookEvent[]>,
  ): Promise<Webhook> {
    const { streams, vault } = this.platform;
    const references = new Set<string>();
    const after = await streams.decide(webhooks, webhooksStream(workspace), memberId, async (all) => {
      const events = await decide(all);
      const before = all.filter((webhook) => webhook.id === id.toLowerCase());
      for (const named of [...before, ...events.map(({ data }) => data)])
        if ('reference' in named) references.add(named.reference);
      return events;
    });
    const webhook = webhookAmong(after, id);
    if (!webhook.removedAt) references.delete(webhook.reference);
    for (const reference of references) await vault.remove(workspace, reference).catch(reportFault);
    return webhook;
  }

  protected async withSecret({ workspace }: Principal, webhook: Webhook): Promise<WebhookSecretType> {
    return { webhook, secret: (await this.endpoints.get(workspace, webhook.reference)).secret };
  }
}

@CommandHandler(CreateWebhook)
class CreateWebhookHandler extends WebhookHandler {
  async execute({ caller, input }: CreateWebhook): Promise<WebhookSecretType> {
    if (!URL.canParse(input.url)) throw new Refusal('INVALID_INPUT', 'url must be an http or https address.');
    const url = new URL(input.url);
    await this.platform.guard.admit(url);
    const webhookId = newId(caller, 'webhook', input.idempotencyKey);
    const name = input.name ?? null;
    const topics = Topic.options.filter((topic) => input.topics.includes(topic));
    const webhook = await this.change(caller, webhookId, async (all) => {
      const earlier = all.find(({ id }) => id === webhookId);
      if (earlier) {
        requireActive(earlier);
        const endpoint = await this.endpoints.get(caller.workspace, earlier.reference);
        if (endpoint.url === url.href && earlier.topics.join() === topics.join()) return [];
        throw new Refusal('CONFLICT', `That idempotency key made the webhook ${webhookId}, from another request.`);
      }
      requireRoom(all);
      const reference = await this.endpoints.put(caller.workspace, newEndpoint(url.href));
      return [{ type: 'WebhookAdded', data: { webhookId, name, origin: url.origin, topics, reference } }];
    });
    return this.withSecret(caller, webhook);
  }
}

@CommandHandler(RotateWebhookSecret)
class RotateWebhookSecretHandler extends WebhookHandler {
  async execute({ caller, input: id }: RotateWebhookSecret): Promise<WebhookSecretType> {
    const rotated = await this.change(caller, id, async (all) => {
      const webhook = webhookAmong(all, id);
      requireActive(webhook);
      const before = await this.endpoints.get(caller.workspace, webhook.reference);
      const reference = await this.endpoints.put(caller.workspace, newEndpoint(before.url, before));
      return [{ type: 'WebhookSecretRotated', data: { webhookId: webhook.id, reference } }];
    });
    return this.withSecret(caller, rotated);
  }
}

@CommandHandler(RemoveWebhook)
class RemoveWebhookHandler extends WebhookHandler {
  execute({ caller, input: id }: RemoveWebhook): Promise<Webhook> {
    return this.change(caller, id, (all) => {
      const webhook = webhookAmong(all, id);
      return webhook.removedAt ? [] : [{ type: 'WebhookRemoved', data: { webhookId: webhook.id } }];
    });
  }
}

@CommandHandler(Redeliver)
class RedeliverHandler extends WebhookHandler {
  async execute({ caller: { workspace }, input: id }: Redeliver): Promise<Delivery> {
    const delivery = await this.deliveries.find(workspace, checkedId('delivery', id));
    if (!delivery) throw notFound('delivery', id);
    const all = await this.platform.streams.state(webhooks, webhooksStream(workspace));
    requireActive(webhookAmong(all, delivery.webhookId));
    return this.deliveries.makeDue(delivery.id);
  }
}

export const WEBHOOK_COMMAND_HANDLERS = [
  CreateWebhookHandler,
  RotateWebhookSecretHandler,
  RemoveWebhookHandler,
  RedeliverHandler,
];
