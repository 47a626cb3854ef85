import { ID, InputType, ObjectType } from '@nestjs/graphql';
import { MemberKind } from '../../domain/access/principal.js';
import { type Permission, PERMISSIONS, Role } from '../../domain/access/roles.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { CreatingInput, IsText } from '../api/validation.js';

export const RoleEnum = enumOf('Role', 'What a token may do.', Role.options, {
  ADMIN: 'Everything in the workspace.',
  TESTER: 'Keeps cases, and starts and steers runs.',
  REVIEWER: 'Signs runs off.',
  AUDITOR: 'Reads and exports everything, and changes nothing.',
  INTEGRATOR: 'Starts runs and exports them, for a pipeline or another system.',
});

export function nameOfPermission(permission: Permission): string {
  return permission.toUpperCase().replaceAll(' ', '_');
}

const PermissionEnum = enumOf('Permission', 'Something that a role allows.', PERMISSIONS.map(nameOfPermission));
const MemberKindEnum = enumOf('MemberKind', 'Only a person can sign a run off.', MemberKind.options);

@ObjectType('Workspace', { description: "A team's cases, runs, people and settings. No workspace sees another's." })
export class WorkspaceType {
  @Has(() => ID, 'Its id.') id!: string;
  @Has(() => String, 'Its name.') name!: string;
}

@ObjectType('Identity', { description: 'Who a member is at the identity provider.' })
class IdentityType {
  @Has(() => String, 'The provider.') issuer!: string;
  @Has(() => String, "The provider's lasting id for the member.") subject!: string;
}

@ObjectType('GroupMapping', { description: 'Gives a role to whoever signs on as a member of a group.' })
export class GroupMappingType {
  @Has(() => String, 'The group, as access tokens name it.') group!: string;
  @Has(() => RoleEnum, 'The role.') role!: string;
}

@ObjectType('Member', { description: 'A person or a service in a workspace.' })
export class MemberType {
  @Has(() => ID, 'The opaque id that stands for this member in events.') id!: string;
  @Has(() => String, 'The name, unique in the workspace.') name!: string;
  @Has(() => MemberKindEnum, 'Whether it is a person or a service.') kind!: string;
  @Has(() => Boolean, 'False once deactivated. Its name stays on all that it did.') active!: boolean;
  @Has(() => Boolean, 'It stands for whoever holds the data folder, is always an admin, and cannot be changed.')
  localOperator!: boolean;
  @Has(() => [RoleEnum], 'The roles that its groups gave it when it last signed on.') groupRoles!: readonly string[];
  @MayHave(() => IdentityType, 'For a member who uses single sign-on.') identity?: IdentityType;
}

@ObjectType('Token', { description: 'An API token. Only its hash is stored.' })
export class TokenType {
  @Has(() => ID, 'Its id, which is not a secret.') id!: string;
  @Has(() => RoleEnum, 'The role that it acts in.') role!: string;
  @Has(() => DateTime, 'When it was made.') createdAt!: string;
  @MayHave(() => DateTime, 'When it stops working, if ever.') expiresAt?: string;
  @MayHave(() => DateTime, 'When it was revoked.') revokedAt!: string | null;
}

@ObjectType('NewToken', { description: 'A token that has just been made.' })
export class NewTokenType {
  @Has(() => TokenType, 'The token.') token!: TokenType;
  @Has(() => String, 'Send it as `Authorization: Bearer`. It is shown only this once.') secret!: string;
}

@ObjectType('NewWorkspace', { description: 'A workspace that has just been made.' })
export class NewWorkspaceType {
  @Has(() => WorkspaceType, 'The workspace.') workspace!: WorkspaceType;
  @Has(() => String, "Its admin's token. It is shown only this once.") adminToken!: string;
}

@ObjectType('Viewer', { description: 'Whoever is asking.' })
export class ViewerType {
  @Has(() => MemberType, 'The person or service.') member!: MemberType;
  @Has(() => RoleEnum, 'The first of `roles`.') role!: string;
  @Has(() => [RoleEnum], "The one role of an API token, or all of a sign-on's.") roles!: readonly string[];
  @Has(() => [PermissionEnum], 'What it may do, so that a client can offer only that.') permissions!: string[];
  @MayHave(() => DateTime, 'When the token stops working, if ever.') expiresAt?: string;
  @Has(() => WorkspaceType, 'The workspace of the token.') workspace!: WorkspaceType;
}

@InputType({ description: 'A token to make.' })
export class TokenCreateInput extends CreatingInput {
  @Has(() => String, 'Whose it is. A new name adds a member.') @IsText(200) name!: string;
  @Has(() => RoleEnum, 'The role that it acts in, which its member is granted.') role!: Role;
  @MayHave(() => MemberKindEnum, 'For a new member: by default a service for an integrator, else a person.')
  kind?: MemberKind | null;
  @MayHave(() => DateTime, 'When it is to stop working. By default, never.') expiresAt?: string | null;
}

@InputType({ description: 'A workspace to make.' })
export class WorkspaceCreateInput extends CreatingInput {
  @Has(() => String, 'Its name.') @IsText(200) name!: string;
  @Has(() => String, 'The name of its first admin.') @IsText(200) adminName!: string;
}

@InputType({ description: "A workspace's new name." })
export class WorkspaceRenameInput {
  @Has(() => ID, 'The workspace.') id!: string;
  @Has(() => String, 'The name.') @IsText(200) name!: string;
}

@InputType({ description: 'A role of a member.' })
export class MemberRoleInput {
  @Has(() => ID, 'The member.') memberId!: string;
  @Has(() => RoleEnum, 'The role.') role!: Role;
}

@InputType({ description: 'A role for a group of the identity provider.' })
export class GroupMappingInput {
  @Has(() => String, 'A group or an app role, exactly as access tokens name it, or `client:ID` for one service.')
  @IsText(500)
  group!: string;
  @Has(() => RoleEnum, 'The role.') role!: Role;
}
