import { ArgsType, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { ArrayMinSize, IsOptional, MaxLength } from 'class-validator';
import { Topic } from '../../domain/webhooks/webhooks.js';
import { PageArgs } from '../api/connection.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { CreatingInput, IsText, IsWebAddress } from '../api/validation.js';
import { type Delivery, DELIVERY_STATES } from './deliveries.js';

const TopicEnum = enumOf('WebhookTopic', 'What a webhook can hear of.', Topic.options, {
  REVIEW_NEEDED: 'A run has ended, and waits for a sign-off.',
  OPERATOR_NEEDED: 'The agent has asked a person a question.',
});
const DeliveryStateEnum = enumOf('DeliveryState', 'Where a delivery stands.', DELIVERY_STATES, {
  FAILED: 'It is tried no more, unless someone asks for that.',
});

@InputType({ description: 'An address to tell of runs from now on.' })
export class WebhookCreateInput extends CreatingInput {
  @Has(() => String, 'A public https address, or one that the operator allows.')
  @IsWebAddress()
  @MaxLength(2_000)
  url!: string;
  @MayHave(() => String, 'What it is for.') @IsOptional() @IsText(200) name?: string | null;
  @Has(() => [TopicEnum], 'What it hears of.', Topic.options) @ArrayMinSize(1) topics!: Topic[];
}

@ArgsType()
export class DeliveryListArgs extends PageArgs {
  @Has(() => ID, 'The webhook.') webhookId!: string;
  @MayHave(() => DeliveryStateEnum, 'Only those in this state.') state?: string | null;
}

@ObjectType('Webhook', { description: 'An address that is told of runs, as Standard Webhooks describes.' })
export class WebhookType {
  @Has(() => ID, 'Its id.') id!: string;
  @MayHave(() => String, 'What it is for.') name!: string | null;
  @Has(() => String, 'The scheme, host and port of its address. The rest is kept like a secret.') origin!: string;
  @Has(() => [TopicEnum], 'What it hears of.') topics!: Topic[];
  @Has(() => DateTime, 'When it was added.') createdAt!: string;
  @MayHave(() => DateTime, 'When it was removed.') removedAt!: string | null;
}

@ObjectType('WebhookSecret', { description: 'A webhook with its new signing secret.' })
export class WebhookSecretType {
  @Has(() => WebhookType, 'The webhook.') webhook!: WebhookType;
  @Has(() => String, 'For the receiver, to check signatures with. No query shows it again.') secret!: string;
}

@ObjectType('DeliveryAttempt', { description: 'One try at a delivery.' })
class AttemptType {
  @Has(() => DateTime, 'When it began.') time!: string;
  @MayHave(() => Int, 'The HTTP status of the reply, if one came.') status!: number | null;
  @MayHave(() => String, 'Why it failed.') problem!: string | null;
  @Has(() => Int, 'How long it took.') durationMs!: number;
}

@ObjectType('Delivery', { description: 'One message to one webhook.' })
export class DeliveryType {
  @Has(() => ID, 'Its `webhook-id`, the same in every attempt.') id!: string;
  @Has(() => TopicEnum, 'What it tells of.') topic!: string;
  @MayHave(() => ID, "The run, unless the topic is a suite's.") runId!: string | null;
  @MayHave(() => ID, 'The suite, if it is.') suiteId!: string | null;
  @Has(() => Int, "The entry of the run's or the suite's log that brought it about.") seq!: number;
  @Has(() => DateTime, 'When it was queued.') createdAt!: Date;
  @Has(() => DeliveryStateEnum, 'Where it stands.') state!: string;
  @MayHave(() => DateTime, 'When it is tried next.') nextAttemptAt!: Date | null;
  @Has(() => [AttemptType], 'Its attempts, oldest first.') attempts!: readonly AttemptType[];
}

export function deliveryTypeOf({ subjectId, ...delivery }: Delivery): DeliveryType {
  const isSuite = delivery.topic === 'SUITE_FINISHED';
  return { ...delivery, runId: isSuite ? null : subjectId, suiteId: isSuite ? subjectId : null };
}
