import { Inject } from '@nestjs/common';
import { Args, ID, Mutation, Query, Resolver, Subscription } from '@nestjs/graphql';
import type { Principal } from '../../domain/access/principal.js';
import { type SuiteEvent, suiteStream } from '../../domain/suites/suite-events.js';
import { type Suite, suiteState } from '../../domain/suites/suite.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, countOf, foreignCursor, type Page } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { Caller } from '../api/request-context.js';
import { untilUnsubscribed } from '../api/until-unsubscribed.js';
import { Platform } from '../platform/platform.js';
import { ApproveSuite } from './approve-suite.js';
import { ExtendSuite, RerunSuite, StartSuite, StopSuite } from './suite.commands.js';
import {
  SuiteApproveInput,
  SuiteExtendInput,
  SuiteListArgs,
  SuiteRerunInput,
  SuiteStartInput,
} from './suite.inputs.js';
import { GetSuite, ListSuites } from './suite.queries.js';
import { SuiteResult, suiteTestTypeOf, SuiteType, suiteTypeOf, SuiteUpdateType } from './suite.types.js';

const SuiteConnection = connectionOf('Suite', SuiteType);

@Resolver()
export class SuiteResolver extends UsesBuses {
  @Inject() private readonly platform!: Platform;

  @Query(() => SuiteType, { description: 'A suite.' })
  @Needs('read runs')
  async suite(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<SuiteType> {
    return suiteTypeOf(await this.queries.execute(new GetSuite(caller.workspace, id)));
  }

  @Query(() => SuiteConnection, { description: 'The suites of the workspace, newest first.' })
  @Needs('read runs')
  async suites(@Caller() caller: Principal, @Args() args: SuiteListArgs): Promise<Page<SuiteType>> {
    return (await this.queries.execute(new ListSuites(caller.workspace, args))).map(suiteTypeOf);
  }

  @Mutation(() => SuiteResult, { description: 'Starts a suite, and returns at once. Follow it with `suiteUpdated`.' })
  @Needs('start runs')
  async suiteStart(@Caller() caller: Principal, @Args('input') input: SuiteStartInput): Promise<SuiteType> {
    return suiteTypeOf(await this.commands.execute(new StartSuite(caller, input)));
  }

  @Mutation(() => SuiteResult, { description: 'Adds tests to a suite that was started with `more`.' })
  @Needs('start runs')
  async suiteExtend(@Caller() caller: Principal, @Args('input') input: SuiteExtendInput): Promise<SuiteType> {
    return suiteTypeOf(await this.commands.execute(new ExtendSuite(caller, input)));
  }

  @Mutation(() => SuiteResult, {
    description: 'Starts a new suite of the tests whose verdict that stands is no pass, and those that they wait for.',
  })
  @Needs('start runs')
  async suiteRerun(@Caller() caller: Principal, @Args('input') input: SuiteRerunInput): Promise<SuiteType> {
    return suiteTypeOf(await this.commands.execute(new RerunSuite(caller, input)));
  }

  @Mutation(() => SuiteResult, {
    description: 'Stops the runs under way, and starts no other. A second stop skips their teardowns.',
  })
  @Needs('steer runs')
  async suiteStop(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<SuiteType> {
    return suiteTypeOf(await this.commands.execute(new StopSuite(caller, id)));
  }

  @Mutation(() => SuiteResult, { description: 'Signs runs of a suite off in one act, with the verdicts that stand.' })
  @Needs('sign off runs')
  async suiteApprove(@Caller() caller: Principal, @Args('input') input: SuiteApproveInput): Promise<SuiteType> {
    return suiteTypeOf(await this.commands.execute(new ApproveSuite(caller, input)));
  }

  @Subscription(() => SuiteUpdateType, {
    description:
      'A suite and its tests after a cursor, or from its start. It stays open after the ending, for approvals.',
    resolve: (update: unknown) => update,
  })
  @Needs('read runs')
  async suiteUpdated(
    @Caller() { workspace }: Principal,
    @Args('id', { type: () => ID }) id: string,
    @Args('after', { type: () => String, nullable: true }) cursor: string | null,
  ): Promise<AsyncIterable<SuiteUpdateType>> {
    const after = countOf(cursor);
    const seen = await this.queries.execute(new GetSuite(workspace, id, Math.max(after, 1)));
    if (seen.seq < after) throw foreignCursor();
    return untilUnsubscribed((signal) => this.updates(seen, signal));
  }

  private async *updates(seen: Suite, signal: AbortSignal): AsyncGenerator<SuiteUpdateType> {
    let suite = seen;
    for await (const events of this.platform.feed.tail<SuiteEvent>(
      suiteStream(seen.workspace, seen.id),
      seen.seq,
      signal,
    )) {
      const before = suite.tests;
      suite = events.reduce((state, event) => suiteState.evolve(state, event)!, suite);
      const tests = suite.tests.filter((test, index) => test !== before[index]).map(suiteTestTypeOf);
      yield { cursor: String(suite.seq), tests, suite: suiteTypeOf(suite) };
    }
  }
}
