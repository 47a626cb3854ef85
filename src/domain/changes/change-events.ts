import { z } from 'zod';
import type { EventOf, StreamRef } from '../log/event.js';

export const RequiredCase = z.object({ id: z.string(), title: z.string() });
export type RequiredCase = z.infer<typeof RequiredCase>;

export const ChangeDefinition = z.object({
  title: z.string().nullable(),
  cases: z.array(RequiredCase),
  build: z.string().nullable(),
  environment: z.string().nullable(),
});
export type ChangeDefinition = z.infer<typeof ChangeDefinition>;

export const CHANGE_EVENTS = {
  ChangeDefined: z.object({ reference: z.string(), before: ChangeDefinition, after: ChangeDefinition }),
  /** The run is about to be started for the change, or linked to it. Its own stream says whether it was. */
  RunAnnounced: z.object({ reference: z.string(), runId: z.string() }),
  /** A suite is about to run these for the change. They are required from now on, whether or not it gets to them. */
  CasesAnnounced: z.object({ reference: z.string(), cases: z.array(RequiredCase) }),
};
export type ChangeEvent = EventOf<typeof CHANGE_EVENTS>;

const STREAM_PREFIX = 'change-';

export function changeStream(workspace: string, changeId: string): StreamRef {
  return { workspace, stream: STREAM_PREFIX + changeId };
}

export function changeIdOf({ stream }: StreamRef): string | null {
  return stream.startsWith(STREAM_PREFIX) ? stream.slice(STREAM_PREFIX.length) : null;
}
