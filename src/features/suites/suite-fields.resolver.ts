import { Args, Context, Int, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { Member } from '../../domain/access/members.js';
import type { Verdict } from '../../domain/runs/failure.js';
import { finalVerdictOf, type SignOffCounts } from '../../domain/suites/suite-summary.js';
import type { Suite } from '../../domain/suites/suite.js';
import { MemberType } from '../access/access.types.js';
import { loadMember } from '../access/member-loader.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, countOf, Page, pageSize } from '../api/connection.js';
import type { RequestContext } from '../api/request-context.js';
import { VerdictEnum } from '../runs/run.enums.js';
import { RunType, runTypeOf } from '../runs/run.types.js';
import { SuiteTestsArgs } from './suite.inputs.js';
import { CountSignOffs, GetRunsOfSuites, GetSuite, GetSuiteSummaries } from './suite.queries.js';
import { SuiteApprovalType, SuiteTestType, suiteTestTypeOf, SuiteType, suiteTypeOf } from './suite.types.js';

const SuiteTestConnection = connectionOf('SuiteTest', SuiteTestType);

@Resolver(() => SuiteType)
class SuiteFieldsResolver extends UsesBuses {
  @ResolveField(() => SuiteTestConnection, { description: 'Its tests, in order, as of its `cursor`.' })
  async tests(@Parent() suite: SuiteType, @Args() args: SuiteTestsArgs): Promise<Page<SuiteTestType>> {
    const size = pageSize(args, this.limits.listPage);
    const after = countOf(args.after);
    const wanted = (await this.whole(suite)).tests.filter(({ state }) => args.state?.includes(state) ?? true);
    const rest = wanted.filter(({ number }) => number > after);
    const edges = rest.slice(0, size).map((test) => ({ cursor: String(test.number), node: suiteTestTypeOf(test) }));
    return new Page(edges, rest.length > size, () => wanted.length);
  }

  @ResolveField(() => [SuiteApprovalType], { description: 'The acts that approved its runs, oldest first.' })
  async approvals(@Parent() suite: SuiteType): Promise<SuiteApprovalType[]> {
    return (await this.whole(suite)).approvals.map((approval) => ({ ...approval, reviewerId: approval.reviewer }));
  }

  @ResolveField(() => MemberType, { description: 'Who started it.' })
  startedBy(@Parent() suite: SuiteType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, suite.summary.startedBy);
  }

  @ResolveField(() => Int, { description: 'How many of its runs a person has signed off.' })
  async signedOff(@Parent() suite: SuiteType, @Context() context: RequestContext): Promise<number> {
    return (await this.signOffs(suite, context)).signedOff;
  }

  @ResolveField(() => VerdictEnum, {
    nullable: true,
    description: 'Null until it has ended and each of its runs is signed off. Then PASS if every test finally passed.',
  })
  async finalVerdict(@Parent() suite: SuiteType, @Context() context: RequestContext): Promise<Verdict | null> {
    return finalVerdictOf(suite.summary, await this.signOffs(suite, context));
  }

  private async whole({ summary }: SuiteType): Promise<Suite> {
    return 'tests' in summary
      ? summary
      : this.queries.execute(new GetSuite(summary.workspace, summary.id, summary.seq));
  }

  private signOffs({ id }: SuiteType, context: RequestContext): Promise<SignOffCounts> {
    return context.batch('suite sign-offs', id, async (ids) => {
      const counts = await this.queries.execute(new CountSignOffs(ids));
      return (suiteId) => counts.get(suiteId) ?? { signedOff: 0, signedAsPass: 0 };
    });
  }
}

@Resolver(() => SuiteTestType)
class SuiteTestResolver extends UsesBuses {
  @ResolveField(() => RunType, { nullable: true, description: 'Its run as it stands now, once it has one.' })
  async run(@Parent() { runId }: SuiteTestType, @Context() context: RequestContext): Promise<RunType | null> {
    if (runId === null) return null;
    return context.batch('runs of suites', runId, async (ids) => {
      const rows = await this.queries.execute(new GetRunsOfSuites(ids));
      return (id) => (rows.has(id) ? runTypeOf(rows.get(id)!) : null);
    });
  }
}

@Resolver(() => SuiteApprovalType)
class SuiteApprovalResolver extends UsesBuses {
  @ResolveField(() => MemberType, { description: 'Who signed.' })
  reviewer(@Parent() approval: SuiteApprovalType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, approval.reviewerId);
  }
}

@Resolver(() => RunType)
class SuiteOfRunResolver extends UsesBuses {
  @ResolveField(() => SuiteType, { nullable: true, description: 'The suite that it is part of.' })
  async suite(@Parent() run: RunType, @Context() context: RequestContext): Promise<SuiteType | null> {
    const { suite } = run.summary.setup;
    if (!suite) return null;
    return context.batch('suites', suite.id, async (ids) => {
      const summaries = await this.queries.execute(new GetSuiteSummaries(ids));
      return (id) => (summaries.has(id) ? suiteTypeOf(summaries.get(id)!) : null);
    });
  }
}

export const SUITE_FIELD_RESOLVERS = [
  SuiteFieldsResolver,
  SuiteTestResolver,
  SuiteApprovalResolver,
  SuiteOfRunResolver,
];
