import { Args, Context, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { Member, Token } from '../../domain/access/members.js';
import { permissionsOf, type Principal } from '../../domain/access/principal.js';
import { revokeToken } from '../../domain/access/tokens.js';
import type { Workspace } from '../../domain/access/workspaces.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page, PageArgs, pageOfList } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller, type RequestContext } from '../api/request-context.js';
import {
  ChangeAccess,
  CreateToken,
  CreateWorkspace,
  GetAccess,
  ListWorkspaces,
  RenameWorkspace,
} from './access.handlers.js';
import {
  MemberType,
  nameOfPermission,
  NewTokenType,
  NewWorkspaceType,
  TokenCreateInput,
  TokenType,
  ViewerType,
  WorkspaceCreateInput,
  WorkspaceRenameInput,
  WorkspaceType,
} from './access.types.js';
import { loadMember } from './member-loader.js';

const TokenConnection = connectionOf('Token', TokenType);
const WorkspaceConnection = connectionOf('Workspace', WorkspaceType);
const NewTokenResult = orRefusal('NewToken', NewTokenType);
const TokenResult = orRefusal('Token', TokenType);
const WorkspaceResult = orRefusal('Workspace', WorkspaceType);
const NewWorkspaceResult = orRefusal('NewWorkspace', NewWorkspaceType);

@Resolver(() => TokenType)
export class AccessResolver extends UsesBuses {
  @Query(() => ViewerType, { description: 'Whose token this is.' })
  @Needs('read runs')
  async viewer(@Caller() caller: Principal): Promise<ViewerType> {
    const { workspace, memberId, roles, expiresAt } = caller;
    const { members } = await this.queries.execute(new GetAccess(workspace));
    const all = await this.queries.execute(new ListWorkspaces());
    return {
      member: members.get(memberId)!,
      role: roles[0]!,
      roles,
      permissions: permissionsOf(caller).map(nameOfPermission),
      expiresAt,
      workspace: all.find(({ id }) => id === workspace)!,
    };
  }

  @Query(() => TokenConnection, { description: 'The tokens of the workspace, revoked ones too, oldest first.' })
  @Needs('read the administration')
  async tokens(@Caller() caller: Principal, @Args() page: PageArgs): Promise<Page<Token>> {
    const { tokens } = await this.queries.execute(new GetAccess(caller.workspace));
    return pageOfList([...tokens.values()], page, this.limits.listPage);
  }

  @Query(() => WorkspaceConnection, { description: 'The workspaces of the deployment, oldest first.' })
  @Needs('manage the deployment')
  async workspaces(@Args() page: PageArgs): Promise<Page<Workspace>> {
    return pageOfList(await this.queries.execute(new ListWorkspaces()), page, this.limits.listPage);
  }

  @ResolveField(() => MemberType, { description: 'Whose it is.' })
  member(@Parent() token: Token, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, token.memberId);
  }

  @Mutation(() => NewTokenResult, { description: 'Makes an API token.' })
  @Needs('manage the workspace')
  tokenCreate(@Caller() caller: Principal, @Args('input') input: TokenCreateInput): Promise<NewTokenType> {
    return this.commands.execute(new CreateToken(caller, input));
  }

  @Mutation(() => TokenResult, { description: 'Revokes a token, and ends its subscriptions.' })
  @Needs('manage the workspace')
  async tokenRevoke(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<Token> {
    const { tokens } = await this.commands.execute(new ChangeAccess(caller, (state) => revokeToken(state, id)));
    return tokens.get(id)!;
  }

  @Mutation(() => NewWorkspaceResult, { description: 'Makes a workspace and its first admin.' })
  @Needs('manage the deployment')
  workspaceCreate(@Caller() caller: Principal, @Args('input') input: WorkspaceCreateInput): Promise<NewWorkspaceType> {
    return this.commands.execute(new CreateWorkspace(caller, input));
  }

  @Mutation(() => WorkspaceResult, { description: 'Gives a workspace another name.' })
  @Needs('manage the deployment')
  workspaceRename(@Caller() caller: Principal, @Args('input') { id, name }: WorkspaceRenameInput): Promise<Workspace> {
    return this.commands.execute(new RenameWorkspace(caller, { id, name: name.trim() }));
  }
}
