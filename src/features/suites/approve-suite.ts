import { Command, CommandHandler, QueryBus } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { approve, requireIndependence } from '../../domain/reviews/review.js';
import { type Intervention, runStream } from '../../domain/runs/run-events.js';
import { settingsStream } from '../../domain/settings/settings-events.js';
import { settings } from '../../domain/settings/settings.js';
import type { SignedRun } from '../../domain/suites/suite-events.js';
import { runOf, type Suite } from '../../domain/suites/suite.js';
import { type RunSummary, runSummary } from '../../domain/views/run-summary.js';
import { contentHash, idNamed } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { changeRun } from '../runs/change-run.js';
import { changeSuite } from './change-suite.js';
import type { SuiteApproveInput } from './suite.inputs.js';
import { GetSuite } from './suite.queries.js';

const RUNS_AT_ONCE = 8;

export class ApproveSuite extends Command<Suite> {
  constructor(
    readonly caller: Principal,
    readonly input: SuiteApproveInput,
  ) {
    super();
  }
}

function runsNamed({ tests }: Suite, { runs }: SuiteApproveInput): SignedRun[] {
  const unnamed = new Set(tests.map(runOf));
  return runs.map(({ runId, recordHash }) => {
    if (unnamed.delete(runId.toLowerCase())) return { runId: runId.toLowerCase(), recordHash };
    throw new Refusal('INVALID_INPUT', `${JSON.stringify(runId)} is not a run of this suite, or is named twice.`);
  });
}

/**
 * There is no transaction across streams. So every run is checked before any is signed, and the suite is told last, of
 * those that were: the record never says more than is so, and the same request again finishes what a crash broke off.
 */
@CommandHandler(ApproveSuite)
export class ApproveSuiteHandler {
  constructor(
    private readonly platform: Platform,
    private readonly queries: QueryBus,
  ) {}

  async execute({ caller, input }: ApproveSuite): Promise<Suite> {
    const { workspace, memberId, authentication } = caller;
    const { streams } = this.platform;
    const suite = await this.queries.execute(new GetSuite(workspace, input.suiteId));
    const runs = runsNamed(suite, input);
    const notes = input.notes ?? null;
    const batch = { id: idNamed(workspace, `batch ${memberId} ${contentHash({ runs, notes })}`), suiteId: suite.id };
    const { independentReview } = await streams.state(settings, settingsStream(workspace));
    const signOff = (run: RunSummary, { recordHash }: SignedRun): Intervention[] => {
      if (run.reviews.some((review) => review.batch?.id === batch.id)) return [];
      if (independentReview) requireIndependence(run, memberId);
      return approve(run, { recordHash, notes, authentication, batch });
    };

    const [objection] = await this.refusalsOf(runs, async (signed) =>
      signOff((await streams.state(runSummary, runStream(workspace, signed.runId)))!, signed),
    );
    if (objection) throw explained(objection, 'No run was approved.');
    const overtaken = await this.refusalsOf(runs, (signed) =>
      changeRun(streams, runSummary, caller, signed.runId, (run) => signOff(run, signed)),
    );
    const outage = overtaken.find(([, { code }]) => code === 'UNAVAILABLE');
    const approved = runs.filter((signed) => !overtaken.some(([refused]) => refused === signed));
    const progress = `${approved.length} of the ${runs.length} runs were approved.`;
    const broken = ({ code, message }: Refusal): Refusal =>
      new Refusal(code, `${message} ${progress} Approve the suite again to finish.`);
    const after = await changeSuite(streams, caller, suite.id, ({ approvals }) => {
      const told = new Set(
        approvals.flatMap((one) => (one.batchId === batch.id ? one.runs : [])).map(({ runId }) => runId),
      );
      const untold = approved.filter(({ runId }) => !told.has(runId));
      return untold.length > 0
        ? [{ type: 'SuiteApproved', data: { batchId: batch.id, runs: untold, notes, authentication } }]
        : [];
    }).catch((error: Error) => Promise.reject(error instanceof Refusal ? broken(error) : error));
    if (outage) throw broken(outage[1]);
    if (overtaken[0]) throw explained(overtaken[0], progress);
    return after;
  }

  private async refusalsOf(
    runs: readonly SignedRun[],
    act: (run: SignedRun) => Promise<unknown>,
  ): Promise<[SignedRun, Refusal][]> {
    const outcomes = await pLimit(RUNS_AT_ONCE).map(runs, (run) =>
      act(run).then(
        () => [],
        (error: Error) => (error instanceof Refusal ? [[run, error] as [SignedRun, Refusal]] : Promise.reject(error)),
      ),
    );
    return outcomes.flat();
  }
}

function explained([{ runId }, { code, message }]: [SignedRun, Refusal], outcome: string): Refusal {
  return new Refusal(code, `Run ${runId}: ${message} ${outcome}`);
}
