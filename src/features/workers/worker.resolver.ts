import { Inject } from '@nestjs/common';
import { Args, ID, Mutation, Query, Resolver, Subscription } from '@nestjs/graphql';
import { In } from 'typeorm';
import type { Principal } from '../../domain/access/principal.js';
import {
  labelWorker,
  revokeKey,
  revokeWorker,
  type Roster,
  roster,
  workerCalled,
} from '../../domain/workers/roster.js';
import { rosterStream, workerIdOf } from '../../domain/workers/worker-events.js';
import { Wakeup } from '../../record/log/wakeup.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page, PageArgs, pageOfList } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller } from '../api/request-context.js';
import { untilUnsubscribed } from '../api/until-unsubscribed.js';
import { WorkerDirectory } from '../driving/worker-directory.js';
import { Platform } from '../platform/platform.js';
import { ChangeRoster, CreatePairingKey } from './worker.commands.js';
import {
  keyTypeOf,
  NewPairingKeyType,
  PairingKeyCreateInput,
  PairingKeyType,
  WorkerLabelInput,
  WorkerListArgs,
  WorkerType,
  workerTypeOf,
} from './worker.types.js';

const WorkerConnection = connectionOf('Worker', WorkerType);
const WorkerResult = orRefusal('Worker', WorkerType);
const PairingKeyConnection = connectionOf('PairingKey', PairingKeyType);
const PairingKeyResult = orRefusal('PairingKey', PairingKeyType);
const NewPairingKeyResult = orRefusal('NewPairingKey', NewPairingKeyType);
const ID_OR_NAME = { type: () => ID, description: 'Its id or name.' };

@Resolver()
export class WorkerResolver extends UsesBuses {
  @Inject() private readonly directory!: WorkerDirectory;
  @Inject() private readonly platform!: Platform;

  @Query(() => WorkerConnection, { description: 'The workers of the workspace, oldest first.' })
  @Needs('read runs')
  async workers(@Caller() { workspace }: Principal, @Args() args: WorkerListArgs): Promise<Page<WorkerType>> {
    const listed = (await this.directory.find({ workspace })).filter((view) => args.includeRevoked || !view.revokedAt);
    return pageOfList(listed, args, this.limits.listPage).map(workerTypeOf);
  }

  @Query(() => WorkerType, { description: 'A worker.' })
  @Needs('read runs')
  async worker(@Caller() caller: Principal, @Args('id', ID_OR_NAME) id: string): Promise<WorkerType> {
    return this.called(await this.rosterOf(caller), id);
  }

  @Subscription(() => WorkerType, {
    description: 'Each worker as it is now, then each one that changes. Changes in quick succession arrive as one.',
    resolve: (worker: unknown) => worker,
  })
  @Needs('read runs')
  workersChanged(@Caller() { workspace }: Principal): AsyncIterable<WorkerType> {
    return untilUnsubscribed((signal) => this.changes(workspace, signal));
  }

  @Mutation(() => WorkerResult, { description: "Replaces a worker's labels." })
  @Needs('manage the workspace')
  async workerLabel(@Caller() caller: Principal, @Args('input') { id, labels }: WorkerLabelInput): Promise<WorkerType> {
    return this.called(
      await this.commands.execute(new ChangeRoster(caller, (now) => labelWorker(now, id, labels))),
      id,
    );
  }

  @Mutation(() => WorkerResult, { description: 'Cuts a worker off for good. Its runs lose their device.' })
  @Needs('manage the workspace')
  async workerRevoke(@Caller() caller: Principal, @Args('id', ID_OR_NAME) id: string): Promise<WorkerType> {
    return this.called(await this.commands.execute(new ChangeRoster(caller, (now) => revokeWorker(now, id))), id);
  }

  @Query(() => PairingKeyConnection, { description: 'The pairing keys of the workspace, oldest first.' })
  @Needs('read the administration')
  async pairingKeys(@Caller() caller: Principal, @Args() page: PageArgs): Promise<Page<PairingKeyType>> {
    return pageOfList([...(await this.rosterOf(caller)).keys.values()], page, this.limits.listPage).map(keyTypeOf);
  }

  @Mutation(() => NewPairingKeyResult, { description: 'Makes a key with which one machine can become a worker.' })
  @Needs('manage the workspace')
  async pairingKeyCreate(
    @Caller() caller: Principal,
    @Args('input') input: PairingKeyCreateInput,
  ): Promise<NewPairingKeyType> {
    const { secret, key } = await this.commands.execute(new CreatePairingKey(caller, input));
    return { secret, key: keyTypeOf(key) };
  }

  @Mutation(() => PairingKeyResult, { description: 'Revokes a pairing key that has not been used.' })
  @Needs('manage the workspace')
  async pairingKeyRevoke(
    @Caller() caller: Principal,
    @Args('id', { type: () => ID }) id: string,
  ): Promise<PairingKeyType> {
    const { keys } = await this.commands.execute(new ChangeRoster(caller, (now) => revokeKey(now, id)));
    return keyTypeOf(keys.get(id)!);
  }

  private rosterOf({ workspace }: Principal): Promise<Roster> {
    return this.platform.streams.state(roster, rosterStream(workspace));
  }

  private async called(state: Roster, idOrName: string): Promise<WorkerType> {
    const [view] = await this.directory.find({ id: workerCalled(state, idOrName).id });
    return workerTypeOf(view!);
  }

  private async *changes(workspace: string, signal: AbortSignal): AsyncGenerator<WorkerType> {
    const wakeup = new Wakeup();
    const changed = new Set<string | null>();
    const unlisten = this.platform.feed.onEvents((events) => {
      for (const event of events) if (event.workspace === workspace) changed.add(workerIdOf(event));
      changed.delete(null);
      if (changed.size > 0) wakeup.ring();
    });
    signal.addEventListener('abort', () => wakeup.ring());
    try {
      for (const view of await this.directory.find({ workspace })) if (!view.revokedAt) yield workerTypeOf(view);
      for (await wakeup.wait(); !signal.aborted; await wakeup.wait()) {
        const ids = [...changed];
        changed.clear();
        yield* (await this.directory.find({ id: In(ids) })).map(workerTypeOf);
      }
    } finally {
      unlisten();
    }
  }
}
