import { Refusal } from '../../domain/common/refusal.js';
import { Layer } from '../../domain/runs/run-setup.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Sweep } from '../../domain/sweeps/sweep.js';
import { canUseComputer, defaultModels } from '../../engines/catalogue.js';
import { chooseModels, nameOfModel, runModelNamed } from '../models/choose-models.js';
import { usableConnections } from '../models/connections.js';
import type { SweepStartInput } from './sweep.inputs.js';

/** Each slot's current model, and the candidates that can serve in it. */
export async function slotsOf(settings: Settings, input: SweepStartInput): Promise<Sweep['slots']> {
  const isPipeline = input.subject === 'PIPELINE';
  const usual = usableConnections(settings).flatMap(({ name, provider }) =>
    Layer.options.flatMap((layer) => (defaultModels(provider) ? `${name}:${defaultModels(provider)![layer]}` : [])),
  );
  const named = input.candidates.length > 0 ? input.candidates : usual;
  if (named.length === 0)
    throw new Refusal('NOT_SET_UP', 'There are no models to compare. Name each candidate, as CONNECTION:MODEL.');
  const candidates = await Promise.all(named.map((text) => runModelNamed(settings, text)));
  const layers = await chooseModels(settings, (layer) => input.pipeline?.[layer] ?? input.model);
  const slots = await Promise.all(
    input.slots.map(async ({ name, model }) => {
      const layer = isPipeline ? Layer.safeParse(name).data : 'execution';
      if (!layer) throw new Refusal('INVALID_INPUT', `${name} is no layer. There are ${Layer.options.join(', ')}.`);
      const able = candidates.filter(
        (one) => name !== 'execution' || !isPipeline || canUseComputer(one.provider, one.model),
      );
      const current = model ? await runModelNamed(settings, model) : (layers?.[layer] ?? null);
      if (!current && able.length === 0)
        throw new Refusal('INVALID_INPUT', 'No candidate can use a computer, as the execution model must.');
      return { name, current, able };
    }),
  );
  const unpriced = [
    ...candidates,
    ...Object.values(layers ?? {}),
    ...slots.flatMap(({ current }) => current ?? []),
  ].find(({ price }) => !price);
  if (unpriced) {
    const advice = 'Give it one with "testimony settings price".';
    throw new Refusal(
      'NOT_SET_UP',
      `${nameOfModel(unpriced)} has no price, so neither could costs be compared nor the cap be kept. ${advice}`,
    );
  }
  return slots.map(({ name, current, able }) => ({
    name,
    current: current && nameOfModel(current),
    candidates: [...new Set(able.map(nameOfModel))],
  }));
}
