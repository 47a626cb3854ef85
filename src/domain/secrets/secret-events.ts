import { z } from 'zod';
import type { EventOf, StreamRef } from '../log/event.js';

/** `TOTP` is typed as its current one-time code. A `SIGN_IN` is a browser's cookies and storage, and is never typed. */
export const SecretKind = z.enum(['TEXT', 'TOTP', 'SIGN_IN']);
export type SecretKind = z.infer<typeof SecretKind>;

export const SECRET_EVENTS = {
  SecretSet: z.object({
    /** In lower case. */
    name: z.string(),
    kind: SecretKind,
    /** Where the vault keeps the value. */
    reference: z.string(),
    /** Where it may be used. With none, that is wherever the run's application and its sign-in live. */
    origins: z.array(z.string()),
    /** The desktop programs that it may be typed into. With some, it has only the origins that it names. */
    programs: z.array(z.string()).optional(),
    /** The run that saved a sign-in. */
    runId: z.string().nullable(),
  }),
  SecretDeleted: z.object({ name: z.string() }),
};
export type SecretEvent = EventOf<typeof SECRET_EVENTS>;

export function secretsStream(workspace: string): StreamRef {
  return { workspace, stream: `secrets-${workspace}` };
}
