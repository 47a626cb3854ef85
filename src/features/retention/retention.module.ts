import { Module } from '@nestjs/common';
import { Eraser } from './eraser.js';
import { RETENTION_HANDLERS } from './retention.handlers.js';
import { RetentionResolver } from './retention.resolver.js';

@Module({ providers: [Eraser, RetentionResolver, ...RETENTION_HANDLERS], exports: [Eraser] })
export class RetentionModule {}
