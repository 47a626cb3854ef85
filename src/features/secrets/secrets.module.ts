import { Global, Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { InputGuard } from './input-guard.js';
import { OneTimeCodes } from './one-time-codes.js';
import { RunSecrets } from './run-secrets.js';
import { Scrubber } from './scrubber.js';
import { SecretStore } from './secret-store.js';
import { SECRET_HANDLERS } from './secret.handlers.js';
import { SecretResolver } from './secret.resolver.js';

@Global()
@Module({
  providers: [
    SecretStore,
    Scrubber,
    OneTimeCodes,
    RunSecrets,
    SecretResolver,
    ...SECRET_HANDLERS,
    { provide: APP_INTERCEPTOR, useClass: InputGuard },
  ],
  exports: [SecretStore, OneTimeCodes, Scrubber, RunSecrets],
})
export class SecretsModule {}
