import { sameLabel } from '../changes/labels.js';
import { Refusal } from '../common/refusal.js';
import type { Aggregate } from '../log/aggregate.js';
import { NO_WORKER } from '../runs/placement.js';
import type { RosterEvent } from './worker-events.js';

export const PAIRING_KEY_STATES = ['OPEN', 'USED', 'EXPIRED', 'REVOKED'] as const;
const USUAL_LIFE_MS = 3_600_000;
const LONGEST_LIFE_DAYS = 30;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u;

type KeyTerms = Extract<RosterEvent, { type: 'PairingKeyCreated' }>['data'];

export interface PairingKey extends KeyTerms {
  readonly createdAt: string;
  readonly workerId: string | null;
  readonly revoked: boolean;
}

export interface PairedWorker {
  readonly id: string;
  readonly name: string;
  readonly labels: readonly string[];
  readonly credentialHash: string;
  readonly revoked: boolean;
}

export interface Roster {
  readonly keys: ReadonlyMap<string, PairingKey>;
  readonly workers: ReadonlyMap<string, PairedWorker>;
}

function changed<Item>(items: ReadonlyMap<string, Item>, id: string, change: Partial<Item>): Map<string, Item> {
  return new Map(items).set(id, { ...items.get(id)!, ...change });
}

export const roster: Aggregate<Roster, RosterEvent> = {
  initial: { keys: new Map(), workers: new Map() },
  longLived: true,
  evolve({ keys, workers }, { type, data, time }) {
    switch (type) {
      case 'PairingKeyCreated':
        return {
          workers,
          keys: changed(keys, data.keyId, { ...data, createdAt: time, workerId: null, revoked: false }),
        };
      case 'PairingKeyRevoked':
        return { workers, keys: changed(keys, data.keyId, { revoked: true }) };
      case 'WorkerPaired': {
        const { workerId, keyId, ...worker } = data;
        return {
          keys: changed(keys, keyId, { workerId }),
          workers: changed(workers, workerId, { ...worker, id: workerId, revoked: false }),
        };
      }
      case 'WorkerLabelled':
        return { keys, workers: changed(workers, data.workerId, { labels: data.labels }) };
      case 'WorkerRevoked':
        return { keys, workers: changed(workers, data.workerId, { revoked: true }) };
    }
  },
};

export function stateOfKey(key: PairingKey, now: string): (typeof PAIRING_KEY_STATES)[number] {
  if (key.workerId) return 'USED';
  if (key.revoked) return 'REVOKED';
  return key.expiresAt <= now ? 'EXPIRED' : 'OPEN';
}

export function answersTo({ name, labels }: Pick<PairedWorker, 'name' | 'labels'>, wanted: string): boolean {
  return [name, ...labels].some((known) => sameLabel(known, wanted));
}

function checkedName(given: string): string {
  const name = given.trim().normalize();
  if (NAME.test(name) && !sameLabel(name, NO_WORKER)) return name;
  throw new Refusal(
    'INVALID_INPUT',
    `A worker's name or label has up to 100 letters, digits and . _ -, begins with a letter or digit, and is not "${NO_WORKER}".`,
  );
}

/** Runs ask for a name or a label alike, so a name that was also another's label would draw that one's runs. */
function checkedLabels({ workers }: Roster, name: string | null, given: readonly string[], self?: string): string[] {
  const labels = given.map(checkedName);
  for (const other of workers.values()) {
    if (other.revoked || other.id === self) continue;
    const clash = name && answersTo(other, name) ? name : labels.find((label) => sameLabel(label, other.name));
    if (clash)
      throw new Refusal(
        'CONFLICT',
        `The worker ${other.name} already answers to "${clash}". Choose another name, or revoke that worker.`,
      );
  }
  return labels.filter((label, index) => labels.findIndex((other) => sameLabel(other, label)) === index);
}

export function createKey(
  state: Roster,
  terms: Omit<KeyTerms, 'expiresAt'> & { readonly expiresAt: string | null },
  now: string,
): RosterEvent[] {
  const after = (ms: number): string => new Date(Date.parse(now) + ms).toISOString();
  const expiresAt = terms.expiresAt ?? after(USUAL_LIFE_MS);
  if (state.keys.has(terms.keyId))
    throw new Refusal(
      'CONFLICT',
      `This idempotency key already made the pairing key ${terms.keyId}, which is shown only once. Use a new one.`,
    );
  if (expiresAt <= now || expiresAt > after(LONGEST_LIFE_DAYS * 86_400_000))
    throw new Refusal('INVALID_INPUT', `A pairing key must expire within the next ${LONGEST_LIFE_DAYS} days.`);
  const name = terms.name === null ? null : checkedName(terms.name);
  const labels = checkedLabels(state, name, terms.labels);
  return [{ type: 'PairingKeyCreated', data: { ...terms, name, labels, expiresAt } }];
}

export function revokeKey({ keys }: Roster, keyId: string): RosterEvent[] {
  const key = keys.get(keyId);
  if (!key) throw new Refusal('NOT_FOUND', `This workspace has no pairing key ${JSON.stringify(keyId)}.`);
  if (key.workerId) throw new Refusal('CONFLICT', `That key has been used. Revoke its worker, ${key.workerId}.`);
  return key.revoked ? [] : [{ type: 'PairingKeyRevoked', data: { keyId } }];
}

export interface Pairing {
  readonly secretHash: string;
  readonly credentialHash: string;
  /** Used unless the key gives a name. */
  readonly name: string;
  readonly workerId: string;
}

const UNUSABLE = { USED: 'has already been used', EXPIRED: 'has expired', REVOKED: 'has been revoked' };
const NEW_KEY = 'An admin makes a new one with "testimony worker pair".';

function holderOf({ workers }: Roster, credentialHash: string): PairedWorker | undefined {
  return [...workers.values()].find((worker) => worker.credentialHash === credentialHash);
}

/** The worker makes its own credential, so it can ask again when the answer was lost. */
export function pair(state: Roster, pairing: Pairing, now: string): RosterEvent[] {
  const { secretHash, credentialHash, workerId } = pairing;
  if (holderOf(state, credentialHash)) return [];
  const key = [...state.keys.values()].find((candidate) => candidate.secretHash === secretHash);
  const keyState = key && stateOfKey(key, now);
  if (!key || keyState !== 'OPEN')
    throw new Refusal(
      'UNAUTHENTICATED',
      `That pairing key ${keyState && keyState !== 'OPEN' ? UNUSABLE[keyState] : 'is not known'}. ${NEW_KEY}`,
    );
  const name = key.name ?? checkedName(pairing.name);
  const labels = checkedLabels(state, name, key.labels);
  return [{ type: 'WorkerPaired', data: { workerId, keyId: key.keyId, name, labels, credentialHash } }];
}

export function notAdmitted(why: string): Refusal {
  return new Refusal(
    'UNAUTHENTICATED',
    `This worker ${why}. To pair it again, run "testimony worker --pair KEY". ${NEW_KEY}`,
  );
}

export function workerHolding(state: Roster, credentialHash: string): PairedWorker {
  const worker = holderOf(state, credentialHash);
  if (worker && !worker.revoked) return worker;
  throw notAdmitted(worker ? 'has been revoked' : 'is not known to that server');
}

/** By id, or by name. A name that has been used again means its latest holder. */
export function workerCalled({ workers }: Roster, called: string): PairedWorker {
  const worker =
    workers.get(called.toLowerCase()) ?? [...workers.values()].findLast(({ name }) => sameLabel(name, called));
  if (worker) return worker;
  throw new Refusal('NOT_FOUND', `This workspace has no worker ${JSON.stringify(called)}.`);
}

export function labelWorker(state: Roster, called: string, given: readonly string[]): RosterEvent[] {
  const { id, name, revoked, labels: before } = workerCalled(state, called);
  if (revoked) throw new Refusal('CONFLICT', `The worker ${name} has been revoked.`);
  const labels = checkedLabels(state, null, given, id);
  return labels.join() === before.join() ? [] : [{ type: 'WorkerLabelled', data: { workerId: id, name, labels } }];
}

export function revokeWorker(state: Roster, called: string): RosterEvent[] {
  const { id, name, revoked } = workerCalled(state, called);
  return revoked ? [] : [{ type: 'WorkerRevoked', data: { workerId: id, name } }];
}
