import { Args, Context, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { Member } from '../../domain/access/members.js';
import type { Principal } from '../../domain/access/principal.js';
import { MemberType } from '../access/access.types.js';
import { loadMember } from '../access/member-loader.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page, PageArgs, pageOfList } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller, type RequestContext } from '../api/request-context.js';
import { DeleteSecret, FindSecretIn, ListSecrets, SetSecret } from './secret.handlers.js';
import { SecretInput, SecretType } from './secret.types.js';

const SecretConnection = connectionOf('Secret', SecretType);
const SecretResult = orRefusal('Secret', SecretType);

@Resolver(() => SecretType)
export class SecretResolver extends UsesBuses {
  @Query(() => SecretConnection, { description: 'The secrets of the workspace, by name.' })
  @Needs('read runs')
  async secrets(@Caller() caller: Principal, @Args() page: PageArgs): Promise<Page<SecretType>> {
    return pageOfList(await this.queries.execute(new ListSecrets(caller.workspace)), page, this.limits.listPage);
  }

  @Query(() => String, {
    nullable: true,
    description: 'The name of a secret whose whole value is in a text, for which an upload of it would be refused.',
  })
  @Needs('start runs')
  secretIn(@Caller() caller: Principal, @Args('text') text: string): Promise<string | null> {
    return this.queries.execute(new FindSecretIn(caller.workspace, text));
  }

  @ResolveField(() => [String], { description: 'The desktop programs that it may be typed into.' })
  programs(@Parent() secret: SecretType): string[] {
    return secret.programs ?? [];
  }

  @ResolveField(() => MemberType, {
    nullable: true,
    description: 'Who last set it. Null for a sign-in that a run saved.',
  })
  setBy(@Parent() secret: SecretType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, secret.setBy);
  }

  @Mutation(() => SecretResult, { description: 'Stores a secret, or replaces its value.' })
  @Needs('manage the workspace')
  secretSet(@Caller() caller: Principal, @Args('input') input: SecretInput): Promise<SecretType> {
    return this.commands.execute(new SetSecret(caller, input));
  }

  @Mutation(() => SecretResult, { description: 'Deletes a secret, and removes its value from the vault.' })
  @Needs('manage the workspace')
  secretDelete(@Caller() caller: Principal, @Args('name') name: string): Promise<SecretType> {
    return this.commands.execute(new DeleteSecret(caller, name));
  }
}
