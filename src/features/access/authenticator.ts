import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type AccessEvent, accessStream, DEPLOYMENT_STREAM } from '../../domain/access/access-events.js';
import { type Access, access, type Token } from '../../domain/access/members.js';
import type { Identity } from '../../domain/access/identity.js';
import { localOperatorOf } from '../../domain/access/membership.js';
import type { Principal } from '../../domain/access/principal.js';
import { rolesOfGroups, rolesSignedOn, signOn } from '../../domain/access/sign-on.js';
import { findWorkspace, type Workspace, workspaces } from '../../domain/access/workspaces.js';
import { Refusal } from '../../domain/common/refusal.js';
import { SYSTEM_ACTOR } from '../../domain/log/event.js';
import { credentialOf, shapeOf } from '../../domain/secrets/own-credentials.js';
import { sha256 } from '../../record/log/envelope.js';
import { idNamed } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { LONGEST_TIMER_MS } from '../platform/timers.js';

const TOKEN = shapeOf('token');

export function mintToken(workspace: string): { secret: string; secretHash: string } {
  const secret = credentialOf('token', workspace, randomBytes(32).toString('base64url'));
  return { secret, secretHash: sha256(secret) };
}

/** API tokens are revoked along with their role or their member. */
function takesFrom({ memberId, authentication }: Principal, { type, data }: AccessEvent): boolean {
  if (authentication.method === 'API_TOKEN')
    return type === 'TokenRevoked' && data.tokenId === authentication.credential;
  return (type === 'RoleRevoked' || type === 'MemberDeactivated') && data.memberId === memberId;
}

@Injectable()
export class Authenticator extends UsesPlatform {
  private firstWorkspace: string | undefined;

  byToken(secret: string): Promise<Principal> {
    const secretHash = sha256(secret);
    return this.byTokenThat(TOKEN.exec(secret)?.[1], (token) => token.secretHash === secretHash);
  }

  /** For a session, which was opened with the token. */
  byTokenId(workspace: string, id: string): Promise<Principal> {
    return this.byTokenThat(workspace, (token) => token.id === id);
  }

  /** The local operator of the first workspace, for as long as nobody has made a token there. */
  async firstVisitor(): Promise<Principal | null> {
    const operator = await this.localOperator(undefined);
    return (await this.accessIn(operator.workspace)).tokens.size === 0 ? operator : null;
  }

  private async byTokenThat(workspace: string | undefined, isIt: (token: Token) => boolean): Promise<Principal> {
    const { tokens, members } = workspace ? await this.accessIn(workspace) : access.initial;
    const token = [...tokens.values()].find(isIt);
    if (!workspace || !token || token.revokedAt)
      throw new Refusal('UNAUTHENTICATED', 'That token is not known, or has been revoked.');
    const { id, memberId, role, expiresAt } = token;
    if (expiresAt && Date.parse(expiresAt) <= Date.now())
      throw new Refusal('UNAUTHENTICATED', `That token expired at ${expiresAt}. Ask an admin for a new one.`);
    return {
      workspace,
      inFirstWorkspace: workspace === (await this.firstId()),
      memberId,
      kind: members.get(memberId)!.kind,
      roles: [role],
      authentication: { method: 'API_TOKEN', credential: id },
      expiresAt,
    };
  }

  /** Records what is new about the member, their groups and their roles before they can act on it. */
  async bySignOn(identity: Identity, workspaceName: string | undefined): Promise<Principal> {
    const { issuer, subject, kind, authentication, expiresAt } = identity;
    const first = await this.firstId();
    const workspace = workspaceName ? findWorkspace(await this.allWorkspaces(), workspaceName)?.id : first;
    if (!workspace) throw await this.noRole(identity);
    const memberId = idNamed(workspace, JSON.stringify(['member', issuer, kind, subject]));
    const state = await this.platform.streams.decide(access, accessStream(workspace), SYSTEM_ACTOR, (known) =>
      signOn(known, memberId, identity),
    );
    const member = state.members.get(memberId);
    if (member?.active === false)
      throw new Refusal('FORBIDDEN', `${member.name} has been deactivated in this workspace. Ask one of its admins.`);
    const roles = member ? rolesSignedOn(state, member, identity) : [];
    if (roles.length === 0) throw await this.noRole(identity);
    return { workspace, inFirstWorkspace: workspace === first, memberId, kind, roles, authentication, expiresAt };
  }

  /** Whoever can open the data folder holds its keys already, so a command needs no token. */
  async localOperator(workspaceName: string | undefined): Promise<Principal> {
    const all = await this.allWorkspaces();
    const workspace = findWorkspace(all, workspaceName);
    if (!workspace) {
      throw new Refusal(
        'NOT_FOUND',
        `There is no workspace ${workspaceName}. There is: ${all.map(({ name }) => name).join(', ')}.`,
      );
    }
    return {
      workspace: workspace.id,
      inFirstWorkspace: workspace === all[0],
      memberId: localOperatorOf(await this.accessIn(workspace.id))!.id,
      kind: 'PERSON',
      roles: ['ADMIN'],
      authentication: { method: 'LOCAL_OPERATOR', credential: null },
    };
  }

  /** Calls back when the principal's token expires, or any node takes anything from it, until the result is called. */
  onLapse(principal: Principal, lapsed: (why: string) => void): () => void {
    const { stream } = accessStream(principal.workspace);
    const unlisten = this.platform.feed.onEvents((events) => {
      if (events.some((event) => event.stream === stream && takesFrom(principal, event as unknown as AccessEvent)))
        lapsed('The token or one of its roles has been revoked.');
    });
    let timer: NodeJS.Timeout | undefined;
    const awaitExpiry = (): void => {
      const left = Date.parse(principal.expiresAt!) - Date.now();
      if (left <= 0) lapsed('The token has expired.');
      else timer = setTimeout(awaitExpiry, Math.min(left, LONGEST_TIMER_MS));
    };
    if (principal.expiresAt) awaitExpiry();
    return () => {
      unlisten();
      clearTimeout(timer);
    };
  }

  /** The same whether or not the workspace exists, and names only those that the caller may enter. */
  private async noRole({ name, groups, groupsLeftOut }: Identity): Promise<Refusal> {
    const open: string[] = [];
    for (const workspace of await this.allWorkspaces())
      if (rolesOfGroups(await this.accessIn(workspace.id), groups).length > 0) open.push(workspace.name);
    const advice = groupsLeftOut
      ? 'The identity provider left the groups out of the token, as there are too many. Have it send app roles instead.'
      : open.length > 0
        ? `Their groups have a role in: ${open.join(', ')}. Name one as the workspace. A program does so in the Testimony-Workspace header.`
        : `An admin can give a role to one of the token's groups (${groups.join(', ') || 'it has none'}) with "testimony group map".`;
    return new Refusal('FORBIDDEN', `${name} has no role in this workspace. ${advice}`);
  }

  private accessIn(workspace: string): Promise<Access> {
    return this.platform.streams.state(access, accessStream(workspace));
  }

  private allWorkspaces(): Promise<readonly Workspace[]> {
    return this.platform.streams.state(workspaces, DEPLOYMENT_STREAM);
  }

  private async firstId(): Promise<string | undefined> {
    return (this.firstWorkspace ??= (await this.allWorkspaces())[0]?.id);
  }
}
