import { Inject } from '@nestjs/common';
import { Args, Context, Mutation, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { PipelineLayer } from '../../domain/settings/settings-events.js';
import {
  changeBudget,
  changeIndependentReview,
  changeLimits,
  changePipeline,
  changePrice,
  type Knowledge,
  removeConnection,
  saveKnowledge,
} from '../../domain/settings/settings.js';
import { canUseComputer, knownModels } from '../../engines/catalogue.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page, PageArgs, pageOfList } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller, type RequestContext } from '../api/request-context.js';
import { Budget } from '../models/budget.js';
import { chooseModels, chooseParser, modelForLayer, modelNamed, priceOf } from '../models/choose-models.js';
import { usableConnections } from '../models/connections.js';
import { givenLimits, RunLimitsInput } from './limits.types.js';
import { ChangeSettings, GetSettings, SaveConnection, TestConnection } from './settings.handlers.js';
import { BudgetInput, ConnectionInput, PipelineInput, priceFrom, PriceInput } from './settings.inputs.js';
import {
  ConnectionTestType,
  KnowledgeType,
  ModelType,
  modelTypeOf,
  PipelineType,
  pipelineTypeOf,
  SettingsType,
  settingsTypeOf,
} from './settings.types.js';

const SettingsResult = orRefusal('Settings', SettingsType);
const ConnectionTestResult = orRefusal('ConnectionTest', ConnectionTestType);
const KnowledgeConnection = connectionOf('Knowledge', KnowledgeType);

/** It goes into every model call of every run. */
const KNOWLEDGE_LENGTH = 50_000;

@Resolver(() => SettingsType)
export class SettingsResolver extends UsesBuses {
  @Inject() private readonly budget!: Budget;

  @Query(() => SettingsType, { description: 'The settings of the workspace.' })
  @Needs('read runs')
  async settings(@Caller() caller: Principal): Promise<SettingsType> {
    return settingsTypeOf(await this.queries.execute(new GetSettings(caller.workspace)));
  }

  @ResolveField(() => String, {
    description: 'US dollars spent in this calendar month in UTC, on calls that had a price.',
  })
  spentThisMonthUsd(@Context() { principal }: RequestContext): Promise<string> {
    return this.budget.spentThisMonth(principal.workspace);
  }

  @ResolveField(() => PipelineType, {
    description: 'The pipeline with its gaps filled: the models that a run or a parse gets if it names none.',
  })
  async pipelineInUse(@Context() { principal }: RequestContext): Promise<PipelineType> {
    const state = await this.queries.execute(new GetSettings(principal.workspace));
    const models = {
      ...state.pipeline.models,
      ...(await chooseModels(state, () => null)),
      textParser: await chooseParser(state, 'textParser', null),
      videoParser: await chooseParser(state, 'videoParser', null),
    };
    return pipelineTypeOf({ ...state.pipeline, models });
  }

  @Query(() => [ModelType], { description: 'The well-known models of each connection. Others can be named too.' })
  @Needs('read runs')
  async models(
    @Caller() caller: Principal,
    @Args('forExecution', {
      type: () => Boolean,
      defaultValue: false,
      description: 'Only those that can use a computer.',
    })
    forExecution: boolean,
  ): Promise<ModelType[]> {
    const state = await this.queries.execute(new GetSettings(caller.workspace));
    const choices = usableConnections(state).flatMap(({ name, provider }) =>
      knownModels(provider)
        .filter((model) => !forExecution || canUseComputer(provider, model))
        .map((model) => ({ connection: name, model })),
    );
    return Promise.all(choices.map(async (choice) => modelTypeOf({ ...choice, price: await priceOf(state, choice) })));
  }

  @Query(() => KnowledgeConnection, { description: "Every version of the workspace's knowledge, oldest first." })
  @Needs('read runs')
  async knowledgeVersions(@Caller() caller: Principal, @Args() page: PageArgs): Promise<Page<Knowledge>> {
    return pageOfList(
      (await this.queries.execute(new GetSettings(caller.workspace))).knowledge,
      page,
      this.limits.listPage,
    );
  }

  @Mutation(() => SettingsResult, {
    description: 'Stores a connection to a model provider, or changes the one of that name.',
  })
  @Needs('manage the workspace')
  async connectionSave(@Caller() caller: Principal, @Args('input') input: ConnectionInput): Promise<SettingsType> {
    return settingsTypeOf(await this.commands.execute(new SaveConnection(caller, input)));
  }

  @Mutation(() => SettingsResult, { description: 'Removes a stored connection and its key.' })
  @Needs('manage the workspace')
  connectionRemove(@Caller() caller: Principal, @Args('name') name: string): Promise<SettingsType> {
    return this.change(caller, (state) => removeConnection(state, name.toLowerCase()));
  }

  @Mutation(() => ConnectionTestResult, {
    description: 'Tries a connection: lists its models, or asks one for a few tokens.',
  })
  @Needs('manage the workspace')
  connectionTest(
    @Caller() caller: Principal,
    @Args('name') name: string,
    @Args('model', { type: () => String, nullable: true }) model: string | null,
  ): Promise<ConnectionTestType> {
    return this.commands.execute(new TestConnection(caller.workspace, name, model));
  }

  @Mutation(() => SettingsResult, { description: 'Chooses the models that runs use unless they name others.' })
  @Needs('manage the workspace')
  pipelineSet(@Caller() caller: Principal, @Args('input') input: PipelineInput): Promise<SettingsType> {
    return this.change(caller, (state) => {
      const given = PipelineLayer.options.filter((layer) => input[layer] !== undefined);
      const models = given.map(
        (layer) => [layer, input[layer] ? modelForLayer(state, layer, input[layer]) : null] as const,
      );
      return changePipeline(state, Object.fromEntries(models), input.everyStepToModel);
    });
  }

  @Mutation(() => SettingsResult, { description: 'Changes the limits of runs that start from now on.' })
  @Needs('manage the workspace')
  limitsSet(@Caller() caller: Principal, @Args('input') input: RunLimitsInput): Promise<SettingsType> {
    return this.change(caller, (state) => changeLimits(state, givenLimits(input)));
  }

  @Mutation(() => SettingsResult, { description: 'Changes the budget, also for the runs under way.' })
  @Needs('manage the workspace')
  budgetSet(@Caller() caller: Principal, @Args('input') input: BudgetInput): Promise<SettingsType> {
    return this.change(caller, (state) => changeBudget(state, input.monthlyUsd ?? null));
  }

  @Mutation(() => SettingsResult, {
    description: 'Says whether nobody may sign off a run that they started. Gates apply it to earlier sign-offs too.',
  })
  @Needs('manage the workspace')
  independentReviewSet(@Caller() caller: Principal, @Args('required') required: boolean): Promise<SettingsType> {
    return this.change(caller, (state) => changeIndependentReview(state, required));
  }

  @Mutation(() => SettingsResult, {
    description: "Sets the workspace's own price for `CONNECTION:MODEL`, or with none removes it.",
  })
  @Needs('manage the workspace')
  priceSet(
    @Caller() caller: Principal,
    @Args('model') model: string,
    @Args('price', { type: () => PriceInput, nullable: true }) price?: PriceInput,
  ): Promise<SettingsType> {
    return this.change(caller, (state) =>
      changePrice(state, modelNamed(state, model), price ? priceFrom(price) : null),
    );
  }

  @Mutation(() => SettingsResult, {
    description: "Saves a new version of what the models are told of the workspace's applications.",
  })
  @Needs('manage the workspace')
  knowledgeSave(@Caller() caller: Principal, @Args('text') text: string): Promise<SettingsType> {
    if (text.length > KNOWLEDGE_LENGTH)
      throw new Refusal('TOO_LARGE', `Knowledge may be ${KNOWLEDGE_LENGTH} characters long. Shorten it.`);
    return this.change(caller, (state) => saveKnowledge(state, text));
  }

  private async change(caller: Principal, change: ChangeSettings['change']): Promise<SettingsType> {
    return settingsTypeOf(await this.commands.execute(new ChangeSettings(caller, change)));
  }
}
