import { type DynamicModule, Module } from '@nestjs/common';
import { APP_GUARD, APP_INTERCEPTOR, APP_PIPE } from '@nestjs/core';
import { CqrsModule } from '@nestjs/cqrs';
import { AccessModule } from '../access/access.module.js';
import { PermissionGuard } from '../api/permission.guard.js';
import { RefusalsAsResults } from '../api/refusals.js';
import { inputValidation } from '../api/validation.js';
import { AuditModule } from '../audit/audit.module.js';
import { CasesModule } from '../cases/cases.module.js';
import { ChangesModule } from '../changes/changes.module.js';
import { DownloadsModule } from '../downloads/downloads.module.js';
import { EnvironmentsModule } from '../environments/environments.module.js';
import { ExportsModule } from '../exports/exports.module.js';
import { GovernanceModule } from '../governance/governance.module.js';
import { ModelsModule } from '../models/models.module.js';
import { OperationsModule } from '../operations/operations.module.js';
import { ParsesModule } from '../parses/parses.module.js';
import { Platform } from '../platform/platform.js';
import { ReportsModule } from '../reports/reports.module.js';
import { ReportedModule } from '../reported/reported.module.js';
import { RetentionModule } from '../retention/retention.module.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { RunsModule } from '../runs/runs.module.js';
import { SealingModule } from '../sealing/sealing.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { SuitesModule } from '../suites/suites.module.js';
import { SweepsModule } from '../sweeps/sweeps.module.js';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { WorkersModule } from '../workers/workers.module.js';
import { WorkflowsModule } from '../workflows/workflows.module.js';

export const FEATURES = [
  DownloadsModule,
  AccessModule,
  SessionsModule,
  SecretsModule,
  ModelsModule,
  SettingsModule,
  EnvironmentsModule,
  CasesModule,
  ParsesModule,
  RunsModule,
  WorkersModule,
  ReviewsModule,
  SuitesModule,
  WorkflowsModule,
  SweepsModule,
  ReportsModule,
  ReportedModule,
  SealingModule,
  ExportsModule,
  ChangesModule,
  WebhooksModule,
  AuditModule,
  RetentionModule,
  GovernanceModule,
  OperationsModule,
];

/** The features, the same under a server and under a command. */
@Module({})
export class AppModule {
  static with(platform: Platform, graphql: DynamicModule): DynamicModule {
    return {
      module: AppModule,
      global: true,
      imports: [CqrsModule.forRoot(), ...FEATURES, graphql],
      providers: [
        { provide: Platform, useValue: platform },
        { provide: APP_GUARD, useClass: PermissionGuard },
        { provide: APP_INTERCEPTOR, useClass: RefusalsAsResults },
        { provide: APP_PIPE, useFactory: inputValidation },
      ],
      exports: [Platform],
    };
  }
}
