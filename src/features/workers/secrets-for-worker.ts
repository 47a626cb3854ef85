import { In } from 'typeorm';
import { placesOf, SecretUseRow, secretUsesProjection } from '../../../projections/secret-uses.js';
import type { KnownSecret } from '../../domain/secrets/known-secret.js';
import { secretsNamedBy } from '../../domain/runs/named-secrets.js';
import { secretsStream } from '../../domain/secrets/secret-events.js';
import { secrets } from '../../domain/secrets/secrets.js';
import type { Platform } from '../platform/platform.js';
import type { RunPlace } from '../secrets/run-secrets.js';

/**
 * Of the secrets that a run must hide, those that its worker needs for masking: the ones that it names and, in a browser,
 * the ones that are bound to its application or that an earlier run named there. A desktop masks by place, not by value.
 */
export async function secretsForWorker(
  { projector, streams }: Platform,
  { workspace, setup }: RunPlace,
  hidden: readonly KnownSecret[],
): Promise<KnownSecret[]> {
  const needed = new Set(secretsNamedBy(setup));
  if (setup.device === 'browser' && hidden.some(({ name }) => !needed.has(name))) {
    const db = await projector.read(secretUsesProjection);
    for (const { name } of await db.findBy(SecretUseRow, { workspace, place: In(placesOf(setup)) })) needed.add(name);
    for (const { name, origins } of (await streams.state(secrets, secretsStream(workspace))).values())
      if (origins.length > 0) needed.add(name);
  }
  return hidden.filter(({ name }) => needed.has(name));
}
