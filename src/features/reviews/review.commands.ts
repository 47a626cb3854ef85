import { Command, CommandHandler } from '@nestjs/cqrs';
import type { Principal } from '../../domain/access/principal.js';
import { approve, override, requireIndependence } from '../../domain/reviews/review.js';
import { settingsStream } from '../../domain/settings/settings-events.js';
import { settings } from '../../domain/settings/settings.js';
import { type RunSummary, runSummary } from '../../domain/views/run-summary.js';
import { Platform } from '../platform/platform.js';
import { changeRun } from '../runs/change-run.js';
import type { RunApproveInput, RunOverrideInput } from './review.inputs.js';

export class ReviewRun extends Command<RunSummary> {
  constructor(
    readonly caller: Principal,
    readonly input: RunApproveInput | RunOverrideInput,
  ) {
    super();
  }
}

@CommandHandler(ReviewRun)
export class ReviewRunHandler {
  constructor(private readonly platform: Platform) {}

  async execute({ caller, input }: ReviewRun): Promise<RunSummary> {
    const review = { recordHash: input.recordHash, notes: input.notes ?? null, authentication: caller.authentication };
    const { streams } = this.platform;
    const { independentReview } = await streams.state(settings, settingsStream(caller.workspace));
    return changeRun(streams, runSummary, caller, input.runId, (run) => {
      if (independentReview) requireIndependence(run, caller.memberId);
      return 'reason' in input
        ? override(run, {
            ...review,
            reason: input.reason,
            verdict: input.verdict ?? null,
            failureType: input.failureType ?? null,
          })
        : approve(run, review);
    });
  }
}
