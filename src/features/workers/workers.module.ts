import { Module } from '@nestjs/common';
import { DrivingModule } from '../driving/driving.module.js';
import { Dispatcher } from './dispatcher.js';
import { WorkerDoor } from './worker-door.js';
import { WorkerHub } from './worker-hub.js';
import { WORKER_COMMAND_HANDLERS } from './worker.commands.js';
import { WorkerResolver } from './worker.resolver.js';

@Module({
  imports: [DrivingModule],
  providers: [WorkerResolver, WorkerHub, WorkerDoor, Dispatcher, ...WORKER_COMMAND_HANDLERS],
})
export class WorkersModule {}
