import { Module } from '@nestjs/common';
import { Command, CommandHandler } from '@nestjs/cqrs';
import { Mutation, ObjectType, Resolver } from '@nestjs/graphql';
import { UsesBuses } from '../api/buses.js';
import { Has } from '../api/fields.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { ListSystemErrorsHandler, SystemErrorsResolver } from './system-errors.js';

@ObjectType('Rebuild', { description: 'Read models that were built again from the log.' })
class RebuildType {
  @Has(() => [String], 'Their names.') projections!: string[];
}
const RebuildResult = orRefusal('Rebuild', RebuildType);

class RebuildProjections extends Command<RebuildType> {}

@CommandHandler(RebuildProjections)
class RebuildProjectionsHandler extends UsesPlatform {
  async execute(): Promise<RebuildType> {
    const { projector } = this.platform;
    await projector.rebuild();
    return { projections: projector.projections.map(({ name }) => name) };
  }
}

@Resolver()
class OperationsResolver extends UsesBuses {
  @Mutation(() => RebuildResult, {
    description: 'Builds every read model again from the log. Queries go on meanwhile.',
  })
  @Needs('manage the deployment')
  projectionsRebuild(): Promise<RebuildType> {
    return this.commands.execute(new RebuildProjections());
  }
}

@Module({ providers: [OperationsResolver, RebuildProjectionsHandler, SystemErrorsResolver, ListSystemErrorsHandler] })
export class OperationsModule {}
