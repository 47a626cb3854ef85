import { once } from 'node:events';
import sharp from 'sharp';
import { OfferedDevices } from '../../src/worker/offered-devices.js';
import { Worker } from '../../src/worker/worker.js';
import { credentialFor, PROFILE } from '../support/workers.js';

export async function screenOf(grey) {
  const size = { width: 16, height: 10 };
  const background = { r: grey, g: grey, b: grey };
  return {
    png: await sharp({ create: { ...size, channels: 3, background } })
      .png()
      .toBuffer(),
    ...size,
  };
}

/** A device with no guard of its own against an order that comes twice. `onAction` may hold an action up. */
export async function fakeDevice() {
  const device = {
    performed: [],
    glances: 0,
    sessions: 0,
    screen: await screenOf(0),
    onAction: async () => undefined,
    async open() {
      const seen = (outcome) => ({ outcome, screenshot: device.screen, url: null });
      if (device.isBroken) throw new Error('The display is gone.');
      device.sessions += 1;
      return {
        locate: async () => seen({ status: 'found', point: { x: 1, y: 1 }, description: 'button' }),
        check: async () => seen({ status: 'held', actual: 'It is so.' }),
        async perform(order, signal) {
          device.performed.push(order);
          await Promise.race([device.onAction(order), signal.aborted || once(signal, 'abort')]);
          return seen({ problem: signal.aborted ? { cause: 'unsupported', message: 'Stopped.' } : null });
        },
        glance: async () => ((device.glances += 1), device.screen),
        close: async () => void (device.sessions -= 1),
      };
    },
    close: async () => undefined,
  };
  return device;
}

/** The real worker, in this process, with a fake device. Resolves once it is connected. `ended` gives why it left. */
export async function fakeWorker(server, pairingKey, { name = 'fake', ...profile } = {}) {
  const device = await fakeDevice();
  const offered = new OfferedDevices({ browser: device, desktop: device }, { ...PROFILE, ...profile });
  const identity = {
    credential: credentialFor(pairingKey),
    pairingKey,
    keep: async () => (identity.pairingKey = null),
  };
  const stopping = new AbortController();
  let connected;
  const isConnected = new Promise((resolve) => (connected = resolve));
  const worker = new Worker({ server, identity, name }, offered, { connected, troubled() {} });
  const ended = worker.run(stopping.signal).catch((error) => error);
  await Promise.race([isConnected, ended]);
  return { device, offered, identity, ended, stop: () => (stopping.abort(), ended) };
}
