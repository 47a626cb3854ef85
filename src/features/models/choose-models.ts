import { Refusal } from '../../domain/common/refusal.js';
import type { Price } from '../../domain/models/cost.js';
import { Layer, type RunModel } from '../../domain/runs/run-setup.js';
import type { ModelChoice, PipelineLayer } from '../../domain/settings/settings-events.js';
import { overriddenPrice, type Settings } from '../../domain/settings/settings.js';
import { canUseComputer, defaultModels } from '../../engines/catalogue.js';
import { publishedPrice } from '../../engines/prices.js';
import { usableConnection, usableConnections } from './connections.js';

/** In place of a model's name, `none` leaves the work to what needs no model. */
export function asksForNoModel(asked: string | null | undefined): boolean {
  return asked?.toLowerCase() === 'none';
}

export function nameOfModel({ connection, model }: ModelChoice): string {
  return `${connection}:${model}`;
}

/** Reads `CONNECTION:MODEL`. A local model's own name may hold further colons. */
export function modelNamed(state: Settings, text: string): ModelChoice {
  const [, name, model] = /^([^:\s]+):(\S+)$/.exec(text.trim()) ?? [];
  if (!name || !model) {
    throw new Refusal(
      'INVALID_INPUT',
      `Name a model as PROVIDER:NAME, such as anthropic:${defaultModels('anthropic')!.execution}.`,
    );
  }
  return { connection: usableConnection(state, name).name, model };
}

export function modelForLayer(state: Settings, layer: PipelineLayer, text: string): ModelChoice {
  const choice = modelNamed(state, text);
  if (layer === 'execution' && !canUseComputer(usableConnection(state, choice.connection).provider, choice.model)) {
    throw new Refusal('INVALID_INPUT', `${choice.model} cannot use a computer, so it cannot be the execution model.`);
  }
  return choice;
}

export async function priceOf(state: Settings, choice: ModelChoice): Promise<Price | null> {
  const { provider } = usableConnection(state, choice.connection);
  return overriddenPrice(state, choice) ?? publishedPrice(provider, choice.model, new Date());
}

async function priced(state: Settings, choice: ModelChoice): Promise<RunModel> {
  const { provider } = usableConnection(state, choice.connection);
  return { ...choice, provider, price: await priceOf(state, choice) };
}

export function runModelNamed(state: Settings, text: string): Promise<RunModel> {
  return priced(state, modelNamed(state, text));
}

function usualModel(state: Settings, layer: Layer): ModelChoice | null {
  const connection = usableConnections(state).find(({ provider }) => defaultModels(provider));
  return connection ? { connection: connection.name, model: defaultModels(connection.provider)![layer] } : null;
}

/**
 * Each layer takes the run's choice, else the workspace's, else the execution model where someone chose that, else the
 * usual model of the first connection. Null when there is no execution model, which leaves the direct engine.
 */
export async function chooseModels(
  state: Settings,
  asked: (layer: Layer) => string | null | undefined,
): Promise<Record<Layer, RunModel> | null> {
  const chosen = (layer: Layer): ModelChoice | null => {
    const text = asked(layer);
    return text ? modelForLayer(state, layer, text) : state.pipeline.models[layer];
  };
  const choices = Layer.options.map((layer) => chosen(layer) ?? chosen('execution') ?? usualModel(state, layer));
  if (choices.includes(null)) return null;
  const models = await Promise.all((choices as ModelChoice[]).map((choice) => priced(state, choice)));
  return Object.fromEntries(Layer.options.map((layer, index) => [layer, models[index]])) as Record<Layer, RunModel>;
}

/** The request's choice, else the workspace's, else the model that the planner would have. */
export async function chooseParser(
  state: Settings,
  layer: 'textParser' | 'videoParser',
  asked: string | null | undefined,
): Promise<RunModel | null> {
  if (asksForNoModel(asked)) return null;
  const { models } = state.pipeline;
  const choice = asked
    ? modelNamed(state, asked)
    : (models[layer] ?? models.orchestrator ?? models.execution ?? usualModel(state, 'orchestrator'));
  return choice && priced(state, choice);
}
