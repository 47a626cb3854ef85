import { DEFAULT_INPUT_LIMITS } from '../../domain/common/input-limits.js';
import type { Subject, Withheld } from '../../domain/evidence/export-events.js';
import { GateInputs } from '../attestation/statements.js';
import type { DisclosedEvent } from '../bundle/disclosed-event.js';
import { BLOB_FOLDER, FILES, SOURCE_FOLDER } from '../bundle/format.js';
import type { RunOutline } from '../bundle/run-outline.js';
import { readKeptCheckpoint } from '../notes/checkpoint.js';
import { VerifierKey } from '../notes/note-keys.js';
import { checkChange, type CheckedGate } from './check-change.js';
import { type CheckedRun, EventChecker } from './check-events.js';
import { checkConsistency, checkInclusions, checkSpan } from './check-proofs.js';
import { checking, Flaw, insist } from './flaw.js';
import { SignedBundle } from './signed-bundle.js';
import { ZipReader } from './zip-reader.js';

export interface VerifyOptions {
  /** The verifier keys that you trust, as `testimony key` prints them. */
  readonly key?: string | readonly string[];
  /** The text of a checkpoint that you kept, which the bundle must prove its log to have grown from. */
  readonly since?: string;
  /** How many bytes larger than the zip its contents may be. */
  readonly unpackedBytes?: number;
}

export interface Evidence {
  readonly workspace: string;
  readonly subject: Subject;
  readonly completeAsOf: string;
  readonly signedBy: string;
  readonly checkpoint: { readonly origin: string; readonly size: number; readonly root: string };
  /** The size of the checkpoint given as `since`. */
  readonly continues: number | null;
  readonly runs: readonly RunOutline[];
  /** Of a change. */
  readonly gate: CheckedGate | null;
  readonly events: number;
  /** Of a period: how many envelopes show that nothing was left out. */
  readonly envelopes: number | null;
  readonly blobs: { readonly intact: number; readonly erased: number; readonly withheld: number };
  readonly withheld: Withheld;
}

export type Verification =
  | ({ readonly verified: true; readonly problem: null } & Evidence)
  | { readonly verified: false; readonly problem: string };

const NO_KEY =
  'No key was given. The bundle agrees with itself, but anyone could have made it. Get the verifier key from someone you trust, not from the bundle.';

function checkBlobs({ manifest }: SignedBundle, runs: readonly CheckedRun[]): Promise<Evidence['blobs']> {
  const blobsOf = (some: readonly CheckedRun[]): Set<string> => new Set(some.flatMap(({ blobs }) => [...blobs]));
  const [named, needed] = [blobsOf(runs), blobsOf(runs.filter(({ outline }) => !outline.erasure))];
  const withheld = new Set(manifest.withheld.blobs);
  const counts = { intact: 0, erased: named.size - needed.size, withheld: 0 };
  let name = '';
  return checking(
    () => name,
    () => {
      for (const hash of needed) {
        name = BLOB_FOLDER + hash;
        insist(withheld.has(hash) || name in manifest.files, 'it is missing, and was neither erased nor withheld');
        counts[withheld.has(hash) ? 'withheld' : 'intact'] += 1;
      }
      for (name of Object.keys(manifest.files).filter((file) => file.startsWith(BLOB_FOLDER))) {
        insist(BLOB_FOLDER + manifest.files[name] === name, 'it was tampered with, and is not what its name says');
        insist(needed.has(manifest.files[name]!), 'no event names it');
      }
      for (name of Object.keys(manifest.files).filter((file) => file.startsWith(SOURCE_FOLDER)))
        insist(SOURCE_FOLDER + manifest.files[name] === name, 'it is not what its name says');
      return counts;
    },
  );
}

/** Throws a `Flaw` for the first thing that is wrong. Without a key, passing says nothing of who made the bundle. */
export async function examineBundle(
  source: string | Uint8Array,
  options: VerifyOptions,
  hear?: (event: DisclosedEvent) => void,
): Promise<Evidence> {
  const keys = [options.key ?? []].flat().map((key) => VerifierKey.parse(key.trim()));
  const since = options.since === undefined ? null : readKeptCheckpoint(options.since);
  const zip = await checking('The zip', () =>
    ZipReader.open(source, options.unpackedBytes ?? DEFAULT_INPUT_LIMITS.unpackedBytes),
  );
  try {
    const bundle = await SignedBundle.open(zip, keys);
    const { workspace, subject, completeAsOf, withheld } = bundle.manifest;
    await checkConsistency(bundle, since);
    const span = subject.kind === 'period' ? await checkSpan(bundle, subject) : null;
    const [proven, gateInputs] = [await checkInclusions(bundle), new GateInputs()];
    const runs = await new EventChecker(bundle, proven).check(span, (event) => {
      if (subject.kind === 'change') gateInputs.take(event);
      hear?.(event);
    });
    const outlines = runs.map(({ outline }) => outline);
    await checking(FILES.events, () =>
      insist(subject.kind !== 'run' || outlines[0]?.id === subject.runId, 'it is of another run'),
    );
    await checking(FILES.reviews, async () => {
      const recorded = JSON.stringify(outlines.flatMap(({ reviews }) => reviews));
      insist(
        JSON.stringify(await bundle.json(FILES.reviews)) === recorded,
        'it does not list the reviews that the events hold',
      );
    });
    const gate = subject.kind === 'change' ? await checkChange(bundle, subject, proven, gateInputs, outlines) : null;
    const blobs = await checkBlobs(bundle, runs);
    await bundle.checkFiles();
    const { origin, size, root } = bundle.checkpoint;
    return {
      workspace,
      subject,
      completeAsOf,
      signedBy: String(bundle.signer),
      checkpoint: { origin, size, root: root.toString('base64') },
      continues: since?.size ?? null,
      runs: outlines,
      gate,
      events: runs.reduce((sum, { events }) => sum + events, 0),
      envelopes: span?.envelopes ?? null,
      blobs,
      withheld,
    };
  } finally {
    zip.close();
  }
}

/**
 * Checks a bundle, given as a path or as bytes, with no server, database or network. Whatever is wrong with the
 * evidence is a result. It throws a `Refusal` only when it cannot look: no such file, a malformed key, a zip past the limit.
 */
export async function verify(bundle: string | Uint8Array, options: VerifyOptions = {}): Promise<Verification> {
  try {
    const evidence = await examineBundle(bundle, options);
    return options.key?.length ? { verified: true, problem: null, ...evidence } : { verified: false, problem: NO_KEY };
  } catch (error) {
    if (error instanceof Flaw) return { verified: false, problem: error.message };
    throw error;
  }
}
