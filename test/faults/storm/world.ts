import { execFileSync } from 'node:child_process';
import { expect } from '@jest/globals';
import { doing, mutate, SAVE } from '../../pipeline/harness.js';
import { startProvider } from '../../stand-ins/provider.js';
import { newDeployment, servePages } from '../../support/deployment.js';
import { eventually } from '../../support/eventually.js';
import { startWorker } from '../../support/workers.js';

export const LEASE_MS = 2_000;

// Each run brings its own name in the address, so the shop can count each one's payments.
const SHOP = `<button style="all: unset; position: absolute; left: 0; top: 0; width: 200px; height: 100px"
  onclick="fetch('/pay' + location.search, { method: 'POST' }).then(() => (out.textContent = 'Paid'))">Pay</button>
  <p id="out" style="position: absolute; top: 400px"></p>`;

/** Only root can mount a disk that is small enough to fill. */
function mountSmallDisk(folder) {
  try {
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=600m', 'tmpfs', folder], { stdio: 'ignore' });
    return () => execFileSync('umount', ['--lazy', folder]);
  } catch {
    return null;
  }
}

/** Two servers on one private cluster, a worker, a shop to test, and a provider whose agent always claims success. */
export async function startWorld() {
  const deployment = await newDeployment({
    TESTIMONY_LEASE_MS: String(LEASE_MS),
    TESTIMONY_STALL_MS: String(LEASE_MS / 2),
    TESTIMONY_WAIT_MS: '1000',
    TESTIMONY_OUTAGE_WAIT_MS: '200',
    TESTIMONY_WORKER_GRACE_MS: String(LEASE_MS),
    TESTIMONY_MAX_RUNS: '2',
  });
  const unmount = mountSmallDisk(deployment.folder);
  const shop = await servePages({ '/': SHOP, '/pay': '' });
  const unlessIll = (reply) => async (view) => (await world.illness?.()) ?? reply(view);
  const provider = await startProvider('anthropic', {
    act: unlessIll(doing([SAVE])),
    gate: unlessIll(() => ({})),
    plan: unlessIll(() => ({})),
    judge: unlessIll(({ instruction }) => ({ finding: instruction.includes('refund') ? 'notMet' : 'met' })),
  });
  const world = {
    deployment,
    shop,
    hasSmallDisk: unmount !== null,
    model: `storm:${provider.model}`,
    /** While it is set, it gives what the provider does in place of answering. */
    illness: null,
    nodes: [await deployment.serve(), await deployment.serve()],
    worker: null,
    async startWorker(options) {
      world.worker = await startWorker(deployment, world.nodes[0], 'storm', options);
    },
    async replace(index) {
      const { port } = new URL(world.nodes[index].url);
      world.nodes[index] = await eventually(() => deployment.serve({}, port), 60_000, 500);
    },
    paymentsOf: (name) => shop.visits.filter((visit) => visit === `POST /pay?run=${name}`).length,
    async close() {
      await Promise.all([...world.nodes, world.worker].map((started) => started.stop()));
      unmount?.();
      await Promise.all([deployment.close(), provider.close(), shop.close()]);
    },
  };
  await world.startWorker({ terms: {} });
  const connection = { name: 'storm', provider: 'ANTHROPIC', baseUrl: provider.url, apiKey: provider.key };
  expect(await mutate(world.nodes[0].admin, 'connectionSave', 'ConnectionInput', connection)).toEqual({
    __typename: 'Settings',
  });
  return world;
}
