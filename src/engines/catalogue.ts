import type { Provider } from '../domain/models/model.js';
import { ANTHROPIC_MODELS, computerToolOf } from './anthropic/models.js';
import { hasComputerTool, OPENAI_MODELS } from './openai/models.js';

export interface DefaultModels {
  readonly execution: string;
  readonly orchestrator: string;
  readonly gate: string;
}

interface Offer {
  readonly known: readonly string[];
  /** Each has a published price, so that a run's cost limit holds. */
  readonly defaults: DefaultModels | null;
  readonly canUseComputer: (model: string) => boolean;
}

const OFFERS: Record<Provider, Offer> = {
  anthropic: {
    known: ANTHROPIC_MODELS,
    defaults: { execution: 'claude-sonnet-5-5', orchestrator: 'claude-sonnet-5-5', gate: 'claude-haiku-5-5' },
    canUseComputer: (model) => computerToolOf(model) !== null,
  },
  openai: {
    known: OPENAI_MODELS,
    defaults: { execution: 'gpt-6.1-sol', orchestrator: 'gpt-6.1-sol', gate: 'gpt-6-luna' },
    canUseComputer: hasComputerTool,
  },
  chat: { known: [], defaults: null, canUseComputer: () => true },
};

/** The SDKs' own variables. Any one of a provider's gives every workspace a connection of that provider's name. */
export const PROVIDER_VARIABLES: Record<Provider, readonly string[]> = {
  anthropic: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  openai: ['OPENAI_API_KEY'],
  chat: ['OPENAI_BASE_URL'],
};

export const KEY_VARIABLES = [...PROVIDER_VARIABLES.anthropic, ...PROVIDER_VARIABLES.openai];

export function canUseComputer(provider: Provider, model: string): boolean {
  return OFFERS[provider].canUseComputer(model);
}

export function knownModels(provider: Provider): string[] {
  return [...OFFERS[provider].known];
}

export function defaultModels(provider: Provider): DefaultModels | null {
  return OFFERS[provider].defaults;
}
