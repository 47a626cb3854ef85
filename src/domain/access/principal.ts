import { z } from 'zod';
import { Refusal } from '../common/refusal.js';
import { type Permission, PERMISSIONS, type Role, rolesThatMay } from './roles.js';

export const MemberKind = z.enum(['PERSON', 'SERVICE']);
export type MemberKind = z.infer<typeof MemberKind>;

export const Authentication = z.object({
  method: z.enum(['API_TOKEN', 'LOCAL_OPERATOR', 'SINGLE_SIGN_ON']),
  /** The id of the token, where there was one. */
  credential: z.string().nullable(),
  /** What the identity provider said: `methods` are its `amr` values, such as `mfa`. */
  signOn: z
    .object({ issuer: z.string(), methods: z.array(z.string()), authenticatedAt: z.string().nullable() })
    .optional(),
});
export type Authentication = z.infer<typeof Authentication>;

/** Who is asking. */
export interface Principal {
  readonly workspace: string;
  readonly inFirstWorkspace: boolean;
  readonly memberId: string;
  readonly kind: MemberKind;
  /** An API token acts in one role, and a sign-on in all that its member has. */
  readonly roles: readonly Role[];
  readonly authentication: Authentication;
  readonly expiresAt?: string;
}

function either(roles: readonly Role[]): string {
  return roles.join(' or ').toLowerCase();
}

function objectionTo({ roles, kind, inFirstWorkspace }: Principal, permission: Permission): string | null {
  const allowed = rolesThatMay(permission);
  if (!roles.some((role) => allowed.includes(role))) {
    return `The ${either(roles)} role may not ${permission}. That takes ${either(allowed)}.`;
  }
  if (permission.endsWith('the deployment') && !inFirstWorkspace) {
    return `Only an ${either(allowed)} of the first workspace may ${permission}.`;
  }
  if (kind === 'SERVICE' && (permission === 'sign off runs' || permission === 'answer the agent')) {
    return `Only a person may ${permission}, and this token belongs to a service.`;
  }
  return null;
}

export function authorize(principal: Principal, permission: Permission): void {
  const objection = objectionTo(principal, permission);
  if (objection) throw new Refusal('FORBIDDEN', objection);
}

export function permissionsOf(principal: Principal): Permission[] {
  return PERMISSIONS.filter((permission) => !objectionTo(principal, permission));
}
