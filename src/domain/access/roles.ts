import { z } from 'zod';

export const Role = z.enum(['ADMIN', 'TESTER', 'REVIEWER', 'AUDITOR', 'INTEGRATOR']);
export type Role = z.infer<typeof Role>;

/** Each permission, with the roles that hold it. */
const HOLDERS = {
  'read runs': Role.options,
  'start runs': ['ADMIN', 'TESTER', 'INTEGRATOR'],
  'steer runs': ['ADMIN', 'TESTER', 'INTEGRATOR'],
  'report runs': ['ADMIN', 'TESTER', 'INTEGRATOR'],
  'link changes': ['ADMIN', 'TESTER', 'INTEGRATOR'],
  'answer the agent': ['ADMIN', 'TESTER'],
  'sign off runs': ['ADMIN', 'REVIEWER'],
  'edit cases': ['ADMIN', 'TESTER'],
  'export evidence': ['ADMIN', 'REVIEWER', 'AUDITOR', 'INTEGRATOR'],
  'read the administration': ['ADMIN', 'AUDITOR'],
  'manage the workspace': ['ADMIN'],
  // Held only in the first workspace.
  'monitor the deployment': ['ADMIN', 'AUDITOR'],
  'manage the deployment': ['ADMIN'],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof HOLDERS;

export const PERMISSIONS = Object.keys(HOLDERS) as Permission[];

export function rolesThatMay(permission: Permission): readonly Role[] {
  return HOLDERS[permission];
}

/** Each once, an admin's first. */
export function inOrder(roles: readonly Role[]): Role[] {
  return Role.options.filter((role) => roles.includes(role));
}
