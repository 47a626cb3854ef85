import { changing, type Tellers } from './decisions.js';

export const WORKER_TELLERS: Tellers = {
  PairingKeyCreated: ({ data: { keyId, name, labels, expiresAt } }) =>
    changing('ACCESS', keyId, 'Made a pairing key for a worker.', { keyId, name, labels, expiresAt }),
  PairingKeyRevoked: ({ data }) => changing('ACCESS', data.keyId, 'Revoked a pairing key.', null),
  WorkerPaired: ({ data: { workerId, keyId, name, labels } }) =>
    changing('ACCESS', workerId, `Paired the worker ${name}, with the key ${keyId}.`, { workerId, name, labels }),
  WorkerLabelled: ({ data }) => changing('ACCESS', data.workerId, `Set the labels of the worker ${data.name}.`, data),
  WorkerRevoked: ({ data }) => changing('ACCESS', data.workerId, `Revoked the worker ${data.name}.`, null),
};
