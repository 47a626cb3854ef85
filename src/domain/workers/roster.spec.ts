import { describe, expect, it } from '@jest/globals';
import { createKey, labelWorker, pair, revokeKey, revokeWorker, roster, workerCalled } from './roster.js';

const NOW = '2027-01-01T12:00:00.000Z';
const after = (state, events) => events.reduce((sum, event) => roster.evolve(sum, { ...event, time: NOW }), state);
const withKey = (state, keyId, terms = {}) =>
  after(state, createKey(state, { keyId, secretHash: keyId, name: null, labels: [], expiresAt: null, ...terms }, NOW));
const paired = (state, keyId, name, now = NOW) =>
  after(state, pair(state, { secretHash: keyId, credentialHash: `of ${keyId}`, name, workerId: `id-${keyId}` }, now));
const LAB = paired(withKey(roster.initial, 'first', { labels: ['windows', 'Windows'] }), 'first', 'lab');

describe('the roster', () => {
  it('takes a key until the hour is up', () => {
    const state = withKey(LAB, 'key');
    expect(paired(state, 'key', 'new', '2027-01-01T12:59:59.999Z').workers.size).toBe(2);
    expect(() => paired(state, 'key', 'new', '2027-01-01T13:00:00.000Z')).toThrow('has expired');
  });

  it.each([NOW, '2027-01-31T12:00:00.001Z'])('makes no key that expires at %s', (expiresAt) => {
    expect(() => withKey(LAB, 'key', { expiresAt })).toThrow('within the next 30 days');
  });

  it("gives a worker the key's name and labels, whatever it calls itself", () => {
    const state = paired(withKey(LAB, 'key', { name: 'vm-1', labels: ['windows'] }), 'key', 'production');
    expect(workerCalled(state, 'VM-1')).toMatchObject({ name: 'vm-1', labels: ['windows'] });
    expect(workerCalled(state, 'lab').labels).toEqual(['windows']);
  });

  it.each(['LAB', 'windows'])("lets no worker call itself %s, which would draw another's runs", (name) => {
    expect(() => paired(withKey(LAB, 'key'), 'key', name)).toThrow('lab already answers to');
  });

  it("gives no worker another's name as a label", () => {
    expect(() => labelWorker(paired(withKey(LAB, 'key'), 'key', 'vm'), 'vm', ['Lab'])).toThrow('already answers');
  });

  it.each(['', 'none', 'two words', '-dash', 'a\nb', 'x'.repeat(101)])('refuses the name %j', (name) => {
    expect(() => paired(withKey(LAB, 'key'), 'key', name)).toThrow('up to 100 letters');
  });

  it('frees the name of a revoked worker', () => {
    const state = paired(withKey(after(LAB, revokeWorker(LAB, 'lab')), 'key'), 'key', 'lab');
    expect(workerCalled(state, 'lab')).toMatchObject({ id: 'id-key', revoked: false });
  });

  it('says that revoking a used key would not cut its worker off', () => {
    expect(() => revokeKey(LAB, 'first')).toThrow('Revoke its worker');
  });
});
