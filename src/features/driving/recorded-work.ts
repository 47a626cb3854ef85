import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { decode } from '../../devices/pixels.js';
import { isRefusal } from '../../domain/common/refusal.js';
import type { Effect } from '../../domain/orchestrator/next-move.js';
import { type PastRun, pastRun, recordingFor } from '../../domain/orchestrator/recordings.js';
import type { Changes, Recording } from '../../domain/runs/recording.js';
import { type Input, type RunEvent, runStream } from '../../domain/runs/run-events.js';
import type { RunSetup } from '../../domain/runs/run-setup.js';
import { compareScreens } from '../../engines/recorded/compare-screens.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';

type Comparing = Extract<Effect, { effect: 'compare' }>;

export type UseRecordings = (effect: Extract<Effect, { effect: 'recall' }> | Comparing) => Promise<Input>;

/** Finds the recordings and compares the screens that the orchestrator asks for, and turns that into events. */
@Injectable()
export class RecordedWork {
  constructor(
    private readonly platform: Platform,
    private readonly scrubber: Scrubber,
  ) {}

  forRun(workspace: string, setup: RunSetup): UseRecordings {
    const read = new Map<string, { run: PastRun; seq: number }>();
    const { log } = this.platform;
    // A stream that has grown has been reviewed or erased, even while this run goes on, and is read again.
    async function* past(): AsyncIterable<PastRun> {
      for (const id of setup.recordedIn!) {
        const [ref, known] = [runStream(workspace, id), read.get(id)];
        if (!known || (await log.read(ref, { after: known.seq, limit: 1 })).length > 0) {
          const events = await log.read<RunEvent>(ref);
          read.set(id, { run: pastRun(id, events, setup), seq: events.length });
        }
        yield read.get(id)!.run;
      }
    }
    return async (effect) => {
      const { step } = effect;
      if (effect.effect === 'recall') {
        return {
          type: 'RecordingRecalled',
          data: { step, recording: await this.recall(workspace, effect.assignment, past()) },
        };
      }
      const { frame, reference, aim } = effect;
      return {
        type: 'ScreenCompared',
        data: { step, frame, reference, aim, changes: await this.compare(workspace, setup, effect) },
      };
    };
  }

  private async recall(workspace: string, assignment: string, past: AsyncIterable<PastRun>): Promise<Recording | null> {
    const [recording, scrub] = await Promise.all([
      recordingFor(assignment, past).catch((error: unknown) => {
        if (isRefusal(error, 'RECORD_DAMAGED')) return null;
        throw error;
      }),
      this.scrubber.forWorkspace(workspace),
    ]);
    // What the model typed then may have been made a secret since.
    const said = recording?.moves.map(({ action, note }) => [action, note ?? '']);
    return said && isDeepStrictEqual(scrub(said), said) ? recording : null;
  }

  private async compare(
    workspace: string,
    { device }: RunSetup,
    { frame, reference, aim }: Comparing,
  ): Promise<Changes | null> {
    if (!frame) return null;
    const [recorded, current] = await Promise.all(
      [reference, frame].map(async ({ blob }) => {
        const png = await this.platform.blobs.get(workspace, blob);
        return png && decode(png);
      }),
    );
    return recorded && current ? compareScreens(recorded, current, aim, device) : null;
  }
}
