import type { z } from 'zod';
import { type CaseSaved, caseIdOf } from '../../domain/cases/case-events.js';
import { emptyHead, type StreamHead } from '../../domain/log/event.js';
import { RUN_EVENTS, runIdOf } from '../../domain/runs/run-events.js';
import { follows, hashEnvelope, opensCommitment } from '../../record/log/envelope.js';
import { type DisclosedEvent, opened } from '../bundle/disclosed-event.js';
import { EventLine, FILES, NEVER_WITHHELD, placeKey } from '../bundle/format.js';
import { extendOutline, type Names, namesIn, type RunOutline } from '../bundle/run-outline.js';
import type { Span } from './check-proofs.js';
import { checking, insist } from './flaw.js';
import type { SignedBundle } from './signed-bundle.js';

interface RunSoFar {
  head: StreamHead;
  outline: RunOutline | null;
  readonly blobs: Set<string>;
}

export interface CheckedRun {
  readonly outline: RunOutline;
  readonly events: number;
  readonly blobs: ReadonlySet<string>;
}

/** Checks each event against its envelope, its chain, the tree and what the manifest says of it. */
export class EventChecker {
  private readonly unseenWithheld: Set<string>;

  constructor(
    private readonly bundle: SignedBundle,
    private readonly proven: ReadonlySet<string>,
  ) {
    this.unseenWithheld = new Set(bundle.manifest.withheld.payloads.map(placeKey));
  }

  /** `hear` is given each event of each run, in order, before the bundle as a whole is known to be sound. */
  async check(span: Span | null, hear?: (event: DisclosedEvent) => void): Promise<CheckedRun[]> {
    const cases = await this.excerpts(FILES.cases, 'CaseVersionSaved');
    const names = namesIn(await this.excerpts(FILES.members, 'MemberAdded'));
    const runs = await this.runs(names, span, hear);
    const versions = new Set(
      await checking(FILES.cases, () =>
        cases.map((event) => `${caseIdOf(event.envelope)} ${opened<CaseSaved>(event)?.data.version ?? 'withheld'}`),
      ),
    );
    for (const { outline } of runs) {
      const ran = outline.origin === 'REPORTED' ? null : outline.case;
      const hasCase = !ran || versions.has(`${ran.id} ${ran.version}`) || versions.has(`${ran.id} withheld`);
      await checking(FILES.cases, () => insist(hasCase, `the case of run ${outline.id} is missing`));
      await checking(FILES.members, () => {
        for (const { signer } of outline.reviews) insist(signer.name !== null, `the signer ${signer.id} is missing`);
      });
    }
    const [unseen] = this.unseenWithheld;
    await checking(FILES.manifest, () => insist(!unseen, `it lists ${unseen} as withheld, which it is not`));
    return runs;
  }

  private disclose({ envelope, salt, payload }: z.infer<typeof EventLine>): DisclosedEvent {
    if (envelope.workspace !== this.bundle.manifest.workspace)
      throw new Error(`${placeKey(envelope)} is of another workspace`);
    if (payload === null) {
      insist(
        !NEVER_WITHHELD.includes(envelope.type),
        `${placeKey(envelope)} is a ${envelope.type}, which may not be withheld`,
      );
      insist(
        this.unseenWithheld.delete(placeKey(envelope)),
        `${placeKey(envelope)} has no payload, and is not listed as withheld`,
      );
    } else if (!opensCommitment(envelope, salt ?? '', payload)) {
      throw new Error(`the payload of ${placeKey(envelope)} was altered`);
    }
    return { envelope, hash: hashEnvelope(envelope), salt, payload };
  }

  private async excerpts(file: string, type: string): Promise<DisclosedEvent[]> {
    const events: DisclosedEvent[] = [];
    await this.bundle.eachLine(file, EventLine, (line) => {
      const event = this.disclose(line);
      insist(
        event.envelope.type === type && this.proven.has(event.hash),
        `${placeKey(line.envelope)} is not the ${type} that was sealed`,
      );
      insist(opened(event)?.data !== null, 'its payload is empty');
      events.push(event);
    });
    return events;
  }

  private async runs(names: Names, span: Span | null, hear?: (event: DisclosedEvent) => void): Promise<CheckedRun[]> {
    const { manifest } = this.bundle;
    const runs = new Map<string, RunSoFar>(
      manifest.runs.map(({ stream }) => [
        stream,
        { head: emptyHead({ workspace: manifest.workspace, stream }), outline: null, blobs: new Set() },
      ]),
    );
    const leftOut = new Map(span?.runs);
    await this.bundle.eachLine(FILES.events, EventLine, (line) => {
      const event = this.disclose(line);
      const { envelope, hash, payload } = event;
      const { workspace, stream, seq, type } = envelope;
      const run = runs.get(stream);
      if (!run || runIdOf(envelope) === null) throw new Error(`${stream} is not a run that the manifest lists`);
      if (!follows(run.head, envelope)) throw new Error(describeBreak(run.head, seq));
      if (type === 'RunEnded' || type === 'ReportEnded' || type === 'RunReviewed')
        RUN_EVENTS[type].parse(JSON.parse(payload!));
      if (leftOut.get(stream)?.hash === hash) leftOut.delete(stream);
      run.head = { workspace, stream, seq, hash };
      run.outline = extendOutline(run.outline, event, names);
      for (const blob of envelope.blobs) run.blobs.add(blob);
      hear?.(event);
    });
    return checking(FILES.events, () => {
      const checked = manifest.runs.map(({ stream, seq }) => {
        const { head, outline, blobs } = runs.get(stream)!;
        insist(outline && head.seq === seq, `${stream} has ${head.seq} events, and the manifest says ${seq}`);
        insist(this.proven.has(head.hash!), `${placeKey(head)} is not an event that was sealed`);
        return { outline, events: seq, blobs };
      });
      const [missing] = leftOut.values();
      insist(!missing, `${missing && placeKey(missing)} belongs to the period, and was left out`);
      return checked;
    });
  }
}

function describeBreak(head: StreamHead, seq: number): string {
  return seq === head.seq + 1
    ? `${placeKey({ ...head, seq })} does not chain to the one before it, so one of the two was altered`
    : `${placeKey({ ...head, seq })} stands where event ${head.seq + 1} should`;
}
