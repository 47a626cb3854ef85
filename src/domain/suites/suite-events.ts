import { z } from 'zod';
import { Authentication } from '../access/principal.js';
import { type EventOf, Sha256, type StreamRef } from '../log/event.js';
import { Usd } from '../models/cost.js';
import { Status, Verdict } from '../runs/failure.js';

const Int = z.number().int();
/** A test's place in its suite, from 1. */
const number = Int;
const runId = z.string();

export const CaseRef = z.object({ id: z.string(), version: Int });
export type CaseRef = z.infer<typeof CaseRef>;

/** What a folder puts around each of its tests. */
export const Folder = z.object({ setups: z.array(CaseRef), teardowns: z.array(CaseRef), rules: z.string() });
export type Folder = z.infer<typeof Folder>;

/** The names of the values and sign-ins that a test leaves for later ones, or wants from earlier ones. */
const Names = z.object({ values: z.array(z.string()), signIns: z.array(z.string()) });

export const SuiteTest = z.object({
  case: CaseRef.extend({ title: z.string() }),
  /** Which of the `folders` that were added with it. */
  folder: Int,
  parameters: z.array(z.object({ name: z.string(), value: z.string() })),
  gives: Names,
  needs: Names,
  /** An app's panel, which waits for all earlier tests that are not panels. */
  isPanel: z.literal(true).optional(),
  /** Why it can have no run. Its case is then not in the library, and has the version 0. */
  notRun: z.string().optional(),
});
export type SuiteTest = z.infer<typeof SuiteTest>;

export const SignedRun = z.object({ runId, recordHash: Sha256 });
export type SignedRun = z.infer<typeof SignedRun>;

export const SUITE_EVENTS = {
  SuiteStarted: z.object({
    title: z.string(),
    /** How many of its runs may be under way at once. */
    parallel: Int,
    /** The fields of the request that each of its runs is started with. */
    request: z.record(z.string(), z.json()),
    /** A command's suite is the command's alone to carry out. */
    conductor: z.enum(['server', 'command']),
    rerunOf: z.string().nullable(),
    requestHash: z.string(),
  }),
  /** No run starts until the list is `complete`. */
  SuiteTestsAdded: z.object({
    folders: z.array(Folder),
    tests: z.array(SuiteTest),
    complete: z.boolean(),
    requestHash: z.string(),
  }),
  /** Comes before the run's own first event, so that a crash cannot leave a run that its suite does not know. */
  SuiteTestDue: z.object({ number, runId }),
  SuiteRunStarted: z.object({ number, runId }),
  SuiteRunEnded: z.object({
    number,
    runId,
    status: Status,
    verdict: Verdict,
    costUsd: Usd.nullable(),
    /** What the run remembered, for later tests. */
    values: z.record(z.string(), z.string()),
  }),
  SuiteTestDropped: z.object({ number, reason: z.string() }),
  SuiteStopRequested: z.object({}),
  /** The command that conducted it has gone. */
  SuiteInterrupted: z.object({}),
  SuiteEnded: z.object({ verdict: Verdict }),
  /** One act of a reviewer. Each run's own stream has its sign-off, which names `batchId`. */
  SuiteApproved: z.object({
    batchId: z.string(),
    runs: z.array(SignedRun),
    notes: z.string().nullable(),
    authentication: Authentication,
  }),
};
export type SuiteEvent = EventOf<typeof SUITE_EVENTS>;
export type SuiteData<Type extends SuiteEvent['type']> = Extract<SuiteEvent, { type: Type }>['data'];

const STREAM_PREFIX = 'suite-';

export function suiteStream(workspace: string, suiteId: string): StreamRef {
  return { workspace, stream: STREAM_PREFIX + suiteId };
}

export function suiteIdOf({ stream }: StreamRef): string | null {
  return stream.startsWith(STREAM_PREFIX) ? stream.slice(STREAM_PREFIX.length) : null;
}
