import { Module } from '@nestjs/common';
import { SWEEP_HANDLERS } from './sweep.handlers.js';
import { SweepApprovalResolver, SweepResolver } from './sweep.resolver.js';

@Module({ providers: [SweepResolver, SweepApprovalResolver, ...SWEEP_HANDLERS] })
export class SweepsModule {}
