import { beforeAll } from '@jest/globals';
import { usePipeline } from '../pipeline/harness.js';
import { startWorker } from '../support/workers.js';
import { useDesktop } from './harness.js';

export const ON_DESKTOP = { device: 'DESKTOP', worker: 'desk', baseUrl: null };
export const IN_TEXT = { kind: 'click', x: 300, y: 300 };
export const SAVE = { kind: 'press', keys: ['Control', 's'] };
export const SAVED = (name) => `The window title contains "${name}"`;

/** A server, and a worker in a process of its own that offers a virtual desktop. */
export function useDesktopWorker() {
  const desktop = useDesktop();
  const world = usePipeline();
  beforeAll(() =>
    startWorker(world.deployment, world.server, 'desk', {
      terms: {},
      args: ['--device', 'desktop'],
      env: desktop.x.env,
    }),
  );
  return { desktop, world };
}
