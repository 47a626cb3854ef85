import { Args, ID, Int, Query, Resolver } from '@nestjs/graphql';
import type { Principal } from '../../domain/access/principal.js';
import { UsesBuses } from '../api/buses.js';
import { Needs } from '../api/permission.guard.js';
import { Caller } from '../api/request-context.js';
import { RunType, runTypeOf } from '../runs/run.types.js';
import { ReplayType, RunVerificationType, StoreVerificationType } from './audit.types.js';
import { GetRunAt, ReplayRun } from './run-history.js';
import { VerifyRun } from './verify-run.js';
import { VerifyStore } from './verify-store.js';

@Resolver()
export class AuditResolver extends UsesBuses {
  @Query(() => RunType, { description: 'A run as it stood just after one of its entries, from its events.' })
  @Needs('read runs')
  async runAt(
    @Caller() { workspace }: Principal,
    @Args('id', { type: () => ID }) id: string,
    @Args('seq', { type: () => Int }) seq: number,
  ): Promise<RunType> {
    return runTypeOf(await this.queries.execute(new GetRunAt(workspace, id, seq)));
  }

  @Query(() => ReplayType, {
    description: "Derives a run's decisions again, with no model and no device, and compares them.",
  })
  @Needs('read runs')
  runReplay(@Caller() { workspace }: Principal, @Args('id', { type: () => ID }) id: string): Promise<ReplayType> {
    return this.queries.execute(new ReplayRun(workspace, id));
  }

  @Query(() => RunVerificationType, { description: "Checks a run's chain of events, its seal and its blobs." })
  @Needs('read runs')
  runVerification(
    @Caller() { workspace }: Principal,
    @Args('id', { type: () => ID }) id: string,
  ): Promise<RunVerificationType> {
    return this.queries.execute(new VerifyRun(workspace, id));
  }

  @Query(() => StoreVerificationType, {
    description:
      "Reads and checks all of the workspace's record; for an admin of the first workspace, the whole deployment's.",
  })
  @Needs('read the administration')
  storeVerification(@Caller() { workspace, roles, inFirstWorkspace }: Principal): Promise<StoreVerificationType> {
    return this.queries.execute(new VerifyStore(roles.includes('ADMIN') && inFirstWorkspace ? null : workspace));
  }
}
