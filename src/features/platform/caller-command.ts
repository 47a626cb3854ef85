import { Command } from '@nestjs/cqrs';
import type { Principal } from '../../domain/access/principal.js';

export class CallerCommand<Input, Result> extends Command<Result> {
  constructor(
    readonly caller: Principal,
    readonly input: Input,
  ) {
    super();
  }
}
