import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { accessStream } from '../../domain/access/access-events.js';
import { access } from '../../domain/access/members.js';
import type { Principal } from '../../domain/access/principal.js';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { runState } from '../../domain/orchestrator/evolve.js';
import type { RunState } from '../../domain/orchestrator/run-state.js';
import { stop } from '../../domain/orchestrator/steering.js';
import { runStream } from '../../domain/runs/run-events.js';
import { valuesFor } from '../../domain/suites/pacing.js';
import type { SuiteEvent } from '../../domain/suites/suite-events.js';
import { isCutShort } from '../../domain/suites/suite-summary.js';
import { cutShortReason, type Suite, type TestView } from '../../domain/suites/suite.js';
import { explainQueryError } from '../../record/projections/query-errors.js';
import { Platform } from '../platform/platform.js';
import { StartRun, SteerRun } from '../runs/run.commands.js';
import { requestFor } from './suite-tests.js';

function endingOf({ number, runId, gives }: TestView, { ending, variables }: RunState): SuiteEvent[] {
  if (!ending) return [];
  const { status, verdict, costUsd } = ending;
  const values = Object.entries(variables)
    .map(([name, value]) => [name.toLowerCase(), value] as const)
    .filter(([name]) => gives.values.includes(name));
  const data = { number, runId: runId!, status, verdict, costUsd, values: Object.fromEntries(values) };
  return [{ type: 'SuiteRunEnded', data }];
}

/** What a suite does to its runs. Each act can be done again after a crash, and then changes nothing. */
@Injectable()
export class SuiteRuns {
  constructor(
    private readonly platform: Platform,
    private readonly commands: CommandBus,
  ) {}

  /** Starts the run of a test that is due, or says why it has none. */
  async start(suite: Suite, test: TestView): Promise<SuiteEvent> {
    const { number, folder } = test;
    const runId = test.runId!;
    const started = { type: 'SuiteRunStarted', data: { number, runId } } as const;
    if ((await this.platform.log.read(runStream(suite.workspace, runId), { limit: 1 })).length > 0) return started;
    if (isCutShort(suite)) return { type: 'SuiteTestDropped', data: { number, reason: cutShortReason(suite) } };
    try {
      const { starter, active } = await this.starterOf(suite);
      if (!active) throw new Refusal('FORBIDDEN', 'The member who started the suite has been deactivated.');
      const place = { runId, folder, suite: { id: suite.id, number, values: valuesFor(suite, test) } };
      await this.commands.execute(new StartRun(starter, requestFor(suite.request, test), place));
      return started;
    } catch (error) {
      if (!(error instanceof Refusal) || isRefusal(explainQueryError(error), 'UNAVAILABLE')) throw error;
      return { type: 'SuiteTestDropped', data: { number, reason: error.message } };
    }
  }

  /** Nothing while the run goes on. One whose record is damaged will never end, and must not hold the others up. */
  async ending({ workspace }: Suite, test: TestView): Promise<SuiteEvent[]> {
    try {
      return endingOf(test, (await this.platform.streams.state(runState, runStream(workspace, test.runId!)))!);
    } catch (error) {
      if (!isRefusal(error, 'RECORD_DAMAGED')) throw error;
      const broken = { status: 'BROKEN', verdict: 'FAIL', costUsd: null, values: {} } as const;
      return [{ type: 'SuiteRunEnded', data: { number: test.number, runId: test.runId!, ...broken } }];
    }
  }

  /** Sees to it that each run under way has been stopped as often as its suite, so a second stop skips teardowns. */
  async passOnStops(suite: Suite): Promise<void> {
    const running = suite.tests.filter(({ state }) => state === 'RUNNING');
    for (const [earlier, memberId] of suite.stoppers.entries()) {
      const stopper = { ...(await this.starterOf(suite)).starter, memberId };
      for (const { runId } of running) {
        await this.commands
          .execute(new SteerRun(stopper, runId!, (run) => (run.ending || run.stops > earlier ? [] : stop(run))))
          .catch((error: Error) => (isRefusal(error, 'RECORD_DAMAGED') ? undefined : Promise.reject(error)));
      }
    }
  }

  /** Their permission was checked when they asked, so this names who acts and holds no role. */
  private async starterOf({ workspace, startedBy }: Suite): Promise<{ starter: Principal; active: boolean }> {
    const { members } = await this.platform.streams.state(access, accessStream(workspace));
    const { kind, active } = members.get(startedBy)!;
    const authentication = { method: 'API_TOKEN', credential: null } as const;
    return {
      starter: { workspace, inFirstWorkspace: false, memberId: startedBy, kind, roles: [], authentication },
      active,
    };
  }
}
