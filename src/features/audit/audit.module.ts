import { Module } from '@nestjs/common';
import { SealingModule } from '../sealing/sealing.module.js';
import { AuditResolver } from './audit.resolver.js';
import { GetRunAtHandler, ReplayRunHandler } from './run-history.js';
import { VerifyRunHandler } from './verify-run.js';
import { VerifyStoreHandler } from './verify-store.js';

@Module({
  imports: [SealingModule],
  providers: [AuditResolver, GetRunAtHandler, ReplayRunHandler, VerifyRunHandler, VerifyStoreHandler],
})
export class AuditModule {}
