import { Args, ID, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { Principal } from '../../domain/access/principal.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page, PageArgs, pageOfList } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller } from '../api/request-context.js';
import { CreateWebhook, Redeliver, RemoveWebhook, RotateWebhookSecret } from './webhook.commands.js';
import { ListDeliveries, ListWebhooks } from './webhook.queries.js';
import {
  DeliveryListArgs,
  DeliveryType,
  deliveryTypeOf,
  WebhookCreateInput,
  WebhookSecretType,
  WebhookType,
} from './webhook.types.js';

const WebhookConnection = connectionOf('Webhook', WebhookType);
const DeliveryConnection = connectionOf('Delivery', DeliveryType);
const WebhookResult = orRefusal('Webhook', WebhookType);
const SecretResult = orRefusal('WebhookSecret', WebhookSecretType);
const DeliveryResult = orRefusal('Delivery', DeliveryType);

@Resolver()
export class WebhookResolver extends UsesBuses {
  @Query(() => WebhookConnection, { description: 'The webhooks of the workspace, removed ones too, oldest first.' })
  @Needs('read the administration')
  async webhooks(@Caller() { workspace }: Principal, @Args() page: PageArgs): Promise<Page<WebhookType>> {
    return pageOfList(await this.queries.execute(new ListWebhooks(workspace)), page, this.limits.listPage);
  }

  @Query(() => DeliveryConnection, { description: 'What a webhook was sent, or is still to be, newest first.' })
  @Needs('read the administration')
  async webhookDeliveries(
    @Caller() { workspace }: Principal,
    @Args() args: DeliveryListArgs,
  ): Promise<Page<DeliveryType>> {
    return (await this.queries.execute(new ListDeliveries(workspace, args))).map(deliveryTypeOf);
  }

  @Mutation(() => SecretResult, { description: 'Adds a webhook. A server sends it all that happens from now on.' })
  @Needs('manage the workspace')
  webhookCreate(@Caller() caller: Principal, @Args('input') input: WebhookCreateInput): Promise<WebhookSecretType> {
    return this.commands.execute(new CreateWebhook(caller, input));
  }

  @Mutation(() => SecretResult, { description: 'Makes a new signing secret. The old one signs beside it for a day.' })
  @Needs('manage the workspace')
  webhookRotateSecret(
    @Caller() caller: Principal,
    @Args('id', { type: () => ID }) id: string,
  ): Promise<WebhookSecretType> {
    return this.commands.execute(new RotateWebhookSecret(caller, id));
  }

  @Mutation(() => WebhookResult, { description: 'Removes a webhook, with its address and secret. Its history stays.' })
  @Needs('manage the workspace')
  webhookRemove(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<WebhookType> {
    return this.commands.execute(new RemoveWebhook(caller, id));
  }

  @Mutation(() => DeliveryResult, { description: 'Has a delivery tried again now, with the same id and body.' })
  @Needs('manage the workspace')
  async webhookRedeliver(
    @Caller() caller: Principal,
    @Args('deliveryId', { type: () => ID }) id: string,
  ): Promise<DeliveryType> {
    return deliveryTypeOf(await this.commands.execute(new Redeliver(caller, id)));
  }
}
