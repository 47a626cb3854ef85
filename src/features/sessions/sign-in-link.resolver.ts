import { Context, Mutation, ObjectType, Resolver } from '@nestjs/graphql';
import { DateTime, Has } from '../api/fields.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import type { RequestContext } from '../api/request-context.js';
import { SignInLinks } from './sign-in-links.js';

@ObjectType('SignInLink', { description: 'A link that signs one browser in to the console.' })
class SignInLinkType {
  @Has(() => String, 'Whoever opens it first acts as its maker.') url!: string;
  @Has(() => DateTime, 'When it stops working, if nobody has used it.') expiresAt!: string;
}

const SignInLinkResult = orRefusal('SignInLink', SignInLinkType);

@Resolver()
export class SignInLinkResolver {
  constructor(private readonly links: SignInLinks) {}

  @Mutation(() => SignInLinkResult, { description: 'Makes a one-time link that opens the console as the caller.' })
  @Needs('read runs')
  signInLinkCreate(@Context() { principal, origin }: RequestContext): Promise<SignInLinkType> {
    return this.links.create(principal, origin);
  }
}
