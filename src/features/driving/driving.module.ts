import { Module } from '@nestjs/common';
import { HttpRequests } from './http-requests.js';
import { Leases } from './leases.js';
import { LiveScreens } from './live-screens.js';
import { ModelWork } from './model-work.js';
import { RecordedWork } from './recorded-work.js';
import { Supervisor } from './supervisor.js';
import { WorkerDirectory } from './worker-directory.js';

@Module({
  providers: [HttpRequests, Leases, LiveScreens, ModelWork, RecordedWork, Supervisor, WorkerDirectory],
  exports: [HttpRequests, Leases, LiveScreens, Supervisor, WorkerDirectory],
})
export class DrivingModule {}
