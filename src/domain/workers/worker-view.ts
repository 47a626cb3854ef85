import { Refusal } from '../common/refusal.js';
import type { DeviceKind } from '../devices/device.js';
import type { Recorded } from '../log/event.js';
import { answersTo } from './roster.js';
import type { WorkerProfile } from '../devices/worker-profile.js';
import type { Health, RosterEvent, WorkerEvent } from './worker-events.js';

export interface WorkerView {
  readonly id: string;
  readonly workspace: string;
  readonly name: string;
  readonly labels: readonly string[];
  readonly pairedAt: string;
  readonly revokedAt: string | null;
  readonly profile: WorkerProfile | null;
  readonly health: Health;
  readonly problem: string | null;
  readonly healthSince: string;
  /** How many events its own stream has. */
  readonly seq: number;
}

export function viewAfter(view: WorkerView | null, event: Recorded<RosterEvent | WorkerEvent>): WorkerView | null {
  const { type, data, time, seq, workspace } = event;
  if (type === 'WorkerPaired') {
    const unheardOf = { profile: null, health: 'OFFLINE', problem: null, healthSince: time, seq: 0 } as const;
    const { workerId: id, name, labels } = data;
    return { id, workspace, name, labels, pairedAt: time, revokedAt: null, ...unheardOf };
  }
  if (!view) return null;
  switch (type) {
    case 'WorkerLabelled':
      return { ...view, labels: data.labels };
    case 'WorkerRevoked':
      return { ...view, revokedAt: time };
    case 'WorkerDescribed':
      return { ...view, profile: data, seq };
    case 'WorkerHealthChanged':
      return { ...view, ...data, healthSince: time, seq };
    default:
      return view;
  }
}

export interface Demand {
  /** A worker's name or label. */
  readonly worker: string;
  readonly device: DeviceKind;
}

export function isHealthy({ health }: Pick<WorkerView, 'health'>): boolean {
  return health === 'ONLINE' || health === 'BUSY';
}

export function canServe(view: WorkerView, { worker, device }: Demand): boolean {
  return !view.revokedAt && isHealthy(view) && answersTo(view, worker) && view.profile!.devices.includes(device);
}

const NAMES_TOLD = 10;

/** Why none of a workspace's workers can take such a run, even after waiting its turn. Null if one can. */
export function whyUnserved(all: readonly WorkerView[], demand: Demand): Refusal | null {
  if (all.some((view) => canServe(view, demand))) return null;
  const paired = all.filter(({ revokedAt }) => !revokedAt);
  const meant = paired.filter((view) => answersTo(view, demand.worker));
  const wanted = JSON.stringify(demand.worker);
  if (meant.length === 0) {
    const known = [...new Set(paired.flatMap(({ name, labels }) => [name, ...labels]))].slice(0, NAMES_TOLD);
    const advice = known.length > 0 ? `There is: ${known.join(', ')}.` : 'Pair one with "testimony worker pair".';
    return new Refusal('NOT_FOUND', `No worker has the name or label ${wanted}. ${advice}`);
  }
  const equipped = meant.filter(({ profile }) => profile?.devices.includes(demand.device) ?? true);
  if (equipped.length === 0)
    return new Refusal(
      'NOT_SET_UP',
      `No worker called ${wanted} offers the ${demand.device}. Start the worker as "testimony worker --device ${demand.device}", or choose the ${meant[0]!.profile!.devices[0]} as the run's device.`,
    );
  const states = equipped
    .slice(0, NAMES_TOLD)
    .map(({ name, health, problem }) => `${name} is ${health.toLowerCase()}${problem ? ` (${problem})` : ''}`);
  return new Refusal('UNAVAILABLE', `No healthy worker is called ${wanted}: ${states.join('; ')}.`);
}
