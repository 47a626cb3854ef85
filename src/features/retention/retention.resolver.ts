import { Args, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { Principal } from '../../domain/access/principal.js';
import { placeHold, releaseHold, setPeriod } from '../../domain/retention/retention.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page, PageArgs, pageOfList } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller } from '../api/request-context.js';
import { newId } from '../platform/ids.js';
import { GetRun } from '../runs/run.queries.js';
import { RunType } from '../runs/run.types.js';
import { ApplyRetention, ChangeRetention, EraseRun, GetRetention } from './retention.handlers.js';
import {
  ErasureType,
  LegalHoldPlaceInput,
  LegalHoldReleaseInput,
  LegalHoldType,
  RetentionSetInput,
  RetentionType,
  RunEraseInput,
  ErasedBlobsType,
} from './retention.types.js';

const LegalHoldConnection = connectionOf('LegalHold', LegalHoldType);
const LegalHoldResult = orRefusal('LegalHold', LegalHoldType);
const RetentionResult = orRefusal('Retention', RetentionType);
const ErasedBlobsResult = orRefusal('ErasedBlobs', ErasedBlobsType);

@Resolver(() => RunType)
export class RetentionResolver extends UsesBuses {
  @ResolveField(() => ErasureType, {
    nullable: true,
    description: 'Set once its frames and raw model replies are erased.',
  })
  erasure(@Parent() run: RunType): ErasureType | null {
    return run.summary.erasure;
  }

  @Query(() => RetentionType, { description: 'How long the workspace keeps blobs.' })
  @Needs('read the administration')
  retention(@Caller() { workspace }: Principal): Promise<RetentionType> {
    return this.queries.execute(new GetRetention(workspace));
  }

  @Query(() => LegalHoldConnection, { description: 'Every legal hold, released ones too, oldest first.' })
  @Needs('read the administration')
  async legalHolds(@Caller() { workspace }: Principal, @Args() page: PageArgs): Promise<Page<LegalHoldType>> {
    return pageOfList((await this.queries.execute(new GetRetention(workspace))).holds, page, this.limits.listPage);
  }

  @Mutation(() => RetentionResult, {
    description: 'Sets how long blobs are kept, for old runs too. A server applies it each minute.',
  })
  @Needs('manage the workspace')
  retentionSet(@Caller() caller: Principal, @Args('input') { days }: RetentionSetInput): Promise<RetentionType> {
    return this.commands.execute(new ChangeRetention(caller, (rules) => setPeriod(rules, days ?? null)));
  }

  @Mutation(() => ErasedBlobsResult, {
    description: 'Erases now what has outlived the period, and removes blobs that were pending.',
  })
  @Needs('manage the workspace')
  retentionApply(@Caller() { workspace }: Principal): Promise<ErasedBlobsType> {
    return this.commands.execute(new ApplyRetention(workspace));
  }

  @Mutation(() => ErasedBlobsResult, {
    description: "Erases a run's frames and raw model replies for good, and records that in the run.",
  })
  @Needs('manage the workspace')
  runErase(@Caller() caller: Principal, @Args('input') { runId, reason }: RunEraseInput): Promise<ErasedBlobsType> {
    return this.commands.execute(new EraseRun(caller, { runId, reason }));
  }

  @Mutation(() => LegalHoldResult, { description: 'Bars the erasure of a run, or of every run, until it is released.' })
  @Needs('manage the workspace')
  async legalHoldPlace(@Caller() caller: Principal, @Args('input') input: LegalHoldPlaceInput): Promise<LegalHoldType> {
    const id = newId(caller, 'legal hold', input.idempotencyKey);
    const runId =
      input.runId == null ? null : (await this.queries.execute(new GetRun(caller.workspace, input.runId))).id;
    const { holds } = await this.commands.execute(
      new ChangeRetention(caller, (rules) => placeHold(rules, id, runId, input.reason)),
    );
    return holds.find((hold) => hold.id === id)!;
  }

  @Mutation(() => LegalHoldResult, {
    description: 'Releases a legal hold. What has outlived the period can then be erased.',
  })
  @Needs('manage the workspace')
  async legalHoldRelease(
    @Caller() caller: Principal,
    @Args('input') { id, reason }: LegalHoldReleaseInput,
  ): Promise<LegalHoldType> {
    const { holds } = await this.commands.execute(
      new ChangeRetention(caller, (rules) => releaseHold(rules, id, reason)),
    );
    return holds.find((hold) => hold.id === id)!;
  }
}
