import { Injectable } from '@nestjs/common';
import { CommandHandler, QueryBus } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import type { Principal } from '../../domain/access/principal.js';
import { announceCases, change } from '../../domain/changes/change.js';
import { Refusal } from '../../domain/common/refusal.js';
import { runStream } from '../../domain/runs/run-events.js';
import {
  listingOf,
  noTestChosen,
  requireDistinctForChange,
  requireWholeForChange,
  testLeftOut,
} from '../../domain/suites/choosing.js';
import { stopSuite, testsToRerun } from '../../domain/suites/pacing.js';
import { type SuiteData, type SuiteEvent, suiteStream } from '../../domain/suites/suite-events.js';
import { type ChosenTest, type Suite, suiteState } from '../../domain/suites/suite.js';
import { runSummary, standingOf } from '../../domain/views/run-summary.js';
import { CallerCommand } from '../platform/caller-command.js';
import { contentHash, idNamed, newId } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { streamOfChange } from '../runs/announce-run.js';
import { Scrubber } from '../secrets/scrubber.js';
import { changeSuite } from './change-suite.js';
import { Conductors } from './conductors.js';
import { SuiteRuns } from './suite-runs.js';
import { requestFor, SuiteTests } from './suite-tests.js';
import type { SuiteExtendInput, SuiteRerunInput, SuiteStartInput } from './suite.inputs.js';
import { GetSuite } from './suite.queries.js';

const NO_FILTER = { tags: [], skipTags: [] };
const READ_AT_ONCE = 8;

type Opening = Omit<SuiteData<'SuiteStarted'>, 'conductor' | 'requestHash'> & { tests: ChosenTest[]; more: boolean };

export class StartSuite extends CallerCommand<SuiteStartInput, Suite> {}
export class ExtendSuite extends CallerCommand<SuiteExtendInput, Suite> {}
export class RerunSuite extends CallerCommand<SuiteRerunInput, Suite> {}
export class StopSuite extends CallerCommand<string, Suite> {}

@Injectable()
abstract class SuiteHandler {
  constructor(
    protected readonly platform: Platform,
    protected readonly queries: QueryBus,
    protected readonly scrubber: Scrubber,
    protected readonly tests: SuiteTests,
    protected readonly runs: SuiteRuns,
    private readonly conductors: Conductors,
  ) {}

  protected async open(
    caller: Principal,
    input: { idempotencyKey?: string | null },
    prepare: () => Promise<Opening>,
  ): Promise<Suite> {
    const { workspace, memberId } = caller;
    const id = newId(caller, 'suite', input.idempotencyKey);
    const decide = async (existing: Suite | null): Promise<SuiteEvent[]> => {
      if (existing && existing.requestHash === (await this.hashOf(caller, input))) return [];
      if (existing)
        throw new Refusal('CONFLICT', `That idempotency key started the suite ${id}, from another request.`);
      const { tests, more, ...started } = await prepare();
      // Only now, since preparing may make a secret of a password in a test.
      const requestHash = await this.hashOf(caller, input);
      if (!more) await this.announce(caller, started.request, tests);
      return [
        { type: 'SuiteStarted', data: { ...started, conductor: this.platform.kind, requestHash } },
        { type: 'SuiteTestsAdded', data: { ...listingOf(tests), complete: !more, requestHash } },
      ];
    };
    const ref = suiteStream(workspace, id);
    return (await this.conductors.admit(ref, () => this.platform.streams.decide(suiteState, ref, memberId, decide)))!;
  }

  /** Before any test can start, so that a change's gate never passes on the first few of them. */
  protected async announce(
    { workspace, memberId }: Principal,
    request: Opening['request'],
    tests: readonly ChosenTest[],
  ): Promise<void> {
    requireDistinctForChange(request.changes as string[], tests);
    const cases = tests.map((test) => test.case);
    for (const reference of request.changes as string[]) {
      await this.platform.streams.decide(change, streamOfChange(workspace, reference), memberId, (known) =>
        announceCases(known, reference, cases),
      );
    }
  }

  /** The rest of the request is recorded, so a secret's value in it could be guessed from its hash. */
  protected async hashOf({ workspace }: Principal, input: object): Promise<string> {
    return contentHash((await this.scrubber.forWorkspace(workspace))(input));
  }

  /** A placeholder cannot stand in an address, so one that holds a secret is refused before it is scrubbed. */
  protected async recordable(
    { workspace }: Principal,
    request: { baseUrl?: string | null },
  ): Promise<Opening['request']> {
    await this.scrubber.refuseIn(workspace, 'The base URL', [request.baseUrl ?? '']);
    return (await this.scrubber.forWording(workspace))(JSON.parse(JSON.stringify(request)) as Opening['request']);
  }

  protected requireRoomFor(tests: number): void {
    const { testsPerSuite } = this.platform.config.limits;
    if (tests > testsPerSuite) throw new Refusal('TOO_LARGE', `A suite can have ${testsPerSuite} tests. Split it.`);
  }
}

@CommandHandler(StartSuite)
class StartSuiteHandler extends SuiteHandler {
  execute({ caller, input }: StartSuite): Promise<Suite> {
    const { idempotencyKey, title, tests: given, caseIds, leftOut, tags, skipTags, parallel, more, ...shared } = input;
    const filter = { tags, skipTags };
    const isFiltered = tags.length + skipTags.length > 0;
    const named = given.length + caseIds.length;
    if (named + tags.length === 0) throw new Refusal('INVALID_INPUT', 'Give tests, caseIds or tags.');
    if (more && isFiltered) throw new Refusal('INVALID_INPUT', 'A suite that is sent in parts takes no tags.');
    requireWholeForChange(shared.changes, leftOut);
    this.requireRoomFor(named + leftOut.length);
    return this.open(caller, input, async () => {
      const found = await this.tests.given(caller, given, filter);
      if (named === 0 || caseIds.length > 0)
        found.push(...(await this.tests.fromLibrary(caller, named === 0 ? null : caseIds, filter)));
      if (found.length === 0) throw noTestChosen(filter);
      this.requireRoomFor(found.length + leftOut.length);
      const request = await this.recordable(caller, {
        ...shared,
        attended: shared.attended ?? caller.kind === 'PERSON',
      } as typeof shared);
      const tests = await this.tests.admit(caller, request, found);
      const usual = tags.length > 0 ? `Tagged ${tags.join(' or ')}` : tests[0]!.case.title.slice(0, 150);
      const others = tags.length === 0 && tests.length > 1 ? ` and ${more ? '' : `${tests.length - 1} `}more` : '';
      const scrub = await this.scrubber.forWorkspace(caller.workspace);
      const notRun = (await this.scrubber.forQuotations(caller.workspace))(leftOut).map((one) =>
        testLeftOut(idNamed(caller.workspace, `left out ${one.title}`), one),
      );
      return {
        title: scrub(title ?? usual + others),
        parallel,
        request,
        rerunOf: null,
        tests: [...notRun, ...tests],
        more,
      };
    });
  }
}

@CommandHandler(ExtendSuite)
class ExtendSuiteHandler extends SuiteHandler {
  async execute({ caller, input }: ExtendSuite): Promise<Suite> {
    return changeSuite(this.platform.streams, caller, input.suiteId, async (suite) => {
      if (suite.additions.includes(await this.hashOf(caller, input))) return [];
      if (suite.complete || suite.endedAt) throw new Refusal('CONFLICT', 'The suite takes no more tests.');
      // Its runs are recorded as its starter's.
      if (suite.startedBy !== caller.memberId)
        throw new Refusal('FORBIDDEN', 'Only the one who started a suite may add tests to it.');
      const { total } = suite.counts;
      if (input.offset !== total) throw new Refusal('CONFLICT', `The suite has ${total} tests. Go on from there.`);
      this.requireRoomFor(total + input.tests.length);
      const tests = await this.tests.admit(
        caller,
        suite.request,
        await this.tests.given(caller, input.tests, NO_FILTER),
      );
      if (!input.more) await this.announce(caller, suite.request, [...suite.tests, ...tests]);
      const requestHash = await this.hashOf(caller, input);
      return [{ type: 'SuiteTestsAdded', data: { ...listingOf(tests), complete: !input.more, requestHash } }];
    });
  }
}

@CommandHandler(RerunSuite)
class RerunSuiteHandler extends SuiteHandler {
  async execute({ caller, input }: RerunSuite): Promise<Suite> {
    const { workspace, kind } = caller;
    const earlier = await this.queries.execute(new GetSuite(workspace, input.suiteId));
    return this.open(caller, input, async () => {
      const passed = await pLimit(READ_AT_ONCE).map(earlier.tests, async ({ state, runId }) => {
        const run = state === 'ENDED' && (await this.platform.streams.state(runSummary, runStream(workspace, runId!)));
        return run ? standingOf(run).verdict === 'PASS' : false;
      });
      const tests = testsToRerun(earlier, ({ number }) => passed[number - 1]!);
      const { baseUrl, build } = input;
      const changed = {
        ...(baseUrl && { baseUrl }),
        ...(build && { build }),
        ...(input.fresh != null && { fresh: input.fresh }),
        attended: input.attended ?? kind === 'PERSON',
      };
      const request = { ...earlier.request, ...(await this.recordable(caller, changed)) };
      await this.tests.checkRequest(caller, requestFor(request, tests.at(-1)!));
      const { id: rerunOf, title, parallel } = earlier;
      return { title, parallel: input.parallel ?? parallel, request, rerunOf, tests, more: false };
    });
  }
}

@CommandHandler(StopSuite)
class StopSuiteHandler extends SuiteHandler {
  async execute({ caller, input: id }: StopSuite): Promise<Suite> {
    const suite = await changeSuite(this.platform.streams, caller, id, stopSuite);
    // Its conductor would do this too, but the caller is to hear back only when the runs have been told.
    await this.runs.passOnStops(suite);
    return suite;
  }
}

export const SUITE_COMMAND_HANDLERS = [StartSuiteHandler, ExtendSuiteHandler, RerunSuiteHandler, StopSuiteHandler];
