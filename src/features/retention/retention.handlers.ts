import { Inject } from '@nestjs/common';
import { Command, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { Principal } from '../../domain/access/principal.js';
import {
  erase,
  type Retention,
  retention,
  type RetentionEvent,
  retentionStream,
} from '../../domain/retention/retention.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { Eraser, type ErasedBlobs } from './eraser.js';
import type { RunEraseInput } from './retention.types.js';

export class GetRetention extends Query<Retention> {
  constructor(readonly workspace: string) {
    super();
  }
}

@QueryHandler(GetRetention)
class GetRetentionHandler extends UsesPlatform {
  execute({ workspace }: GetRetention): Promise<Retention> {
    return this.platform.streams.state(retention, retentionStream(workspace));
  }
}

export class ChangeRetention extends Command<Retention> {
  constructor(
    readonly caller: Principal,
    readonly decide: (rules: Retention) => RetentionEvent[],
  ) {
    super();
  }
}

@CommandHandler(ChangeRetention)
class ChangeRetentionHandler extends UsesPlatform {
  @Inject() private readonly eraser!: Eraser;

  execute({ caller: { workspace, memberId }, decide }: ChangeRetention): Promise<Retention> {
    return this.eraser.turns.take(() =>
      this.platform.streams.decide(retention, retentionStream(workspace), memberId, decide),
    );
  }
}

export class EraseRun extends Command<ErasedBlobs> {
  constructor(
    readonly caller: Principal,
    readonly input: RunEraseInput,
  ) {
    super();
  }
}

@CommandHandler(EraseRun)
class EraseRunHandler {
  constructor(private readonly eraser: Eraser) {}

  execute({ caller, input: { runId, reason } }: EraseRun): Promise<ErasedBlobs> {
    return this.eraser.erase(caller.workspace, caller.memberId, runId, (run, rules) =>
      erase(run, rules, { cause: 'REQUEST', reason }),
    );
  }
}

export class ApplyRetention extends Command<ErasedBlobs> {
  constructor(readonly workspace: string) {
    super();
  }
}

@CommandHandler(ApplyRetention)
class ApplyRetentionHandler {
  constructor(private readonly eraser: Eraser) {}

  execute({ workspace }: ApplyRetention): Promise<ErasedBlobs> {
    return this.eraser.applyPeriod(workspace);
  }
}

export const RETENTION_HANDLERS = [GetRetentionHandler, ChangeRetentionHandler, EraseRunHandler, ApplyRetentionHandler];
