import { WorkersDocument, type WorkersQuery } from '../api/generated.js';
import { type Pages, usePages } from '../api/hooks.js';
import { words } from '../ui/format.js';

export type Worker = WorkersQuery['workers']['nodes'][number];

const HEALTH_MS = 3_000;

export function useWorkers(): Pages<Worker> {
  return usePages(WorkersDocument, {}, ({ workers }) => workers, { everyMs: HEALTH_MS });
}

export function describeWorker({ os, machine, devices }: Worker): string {
  return [os, machine === 'AZURE_VM' && 'Azure VM', machine === 'PHYSICAL' && 'Physical', ...devices.map(words)]
    .filter(Boolean)
    .join(' · ');
}
